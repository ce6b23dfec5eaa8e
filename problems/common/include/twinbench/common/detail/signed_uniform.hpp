// Uniforms from random words. It is part of uniform.hpp, for kernels that can do without <random>.
#pragma once

#include <twinbench/common/real_lanes.hpp>

namespace twinbench {

/// A uniform u on (0, 1), given as u if that is below a half and as u - 1 if not, so that both
/// tails keep their precision. It is never 0. `word` is 32 random bits taken as a signed integer.
template <class Real, class Integer>
TWINBENCH_INLINE Real signed_uniform(Integer word) {
  return multiply_add(convert<Real>(word), splat<Real>(0x1p-32F), splat<Real>(0x1p-33F));
}

/// The same in double, from 53 of the bits of two words.
template <class Real, class Integer>
TWINBENCH_INLINE Real signed_uniform(Integer high, Integer low) {
  constexpr int low_bits = 0x1FFFFF;
  const Real fine =
      multiply_add(convert<Real>(low & low_bits), splat<Real>(0x1p-53), splat<Real>(0x1p-54));
  return multiply_add(convert<Real>(high), splat<Real>(0x1p-32), fine);
}

}  // namespace twinbench

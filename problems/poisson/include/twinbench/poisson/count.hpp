// Poisson draws by counting the events of a unit-rate process, whose gaps are exponential.
#pragma once

#include <twinbench/common/uniform.hpp>
#include <twinbench/poisson/rate.hpp>

#include <cstdint>

namespace twinbench::poisson {

/// Its cost grows with the rate. Unlike a product of uniforms, the sum cannot underflow.
template <class Real, class Source>
TWINBENCH_INLINE std::int32_t draw_by_counting(Real rate, Source&& source) {
  static_assert(std::is_floating_point_v<Real>, "a rate is a float or a double");
  if (!(rate >= 0 && rate <= largest_rate<Real, Method::count>)) {
    return invalid_count;
  }
  // Random bits get this far with probability below 1e-100.
  const std::int32_t absurd = 2 * static_cast<std::int32_t>(rate) + 400;
  Real time_left = rate;
  for (std::int32_t count = 0; count < absurd; ++count) {
    time_left -= draw_exponential<Real>(source);
    if (time_left < 0) {
      return count;
    }
  }
  return invalid_count;
}

}  // namespace twinbench::poisson

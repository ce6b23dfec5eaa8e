// One Poisson draw, for host and device. These headers need no library, and allocate nothing.
//
// `rate` is a float or a double, and in float no double is used. <twinbench/common/uniform.hpp>
// says what a source of bits may be, <twinbench/poisson/rate.hpp> which rates each method takes,
// and docs/poisson.md how large its error is.
#pragma once

#include <twinbench/common/philox.hpp>
#include <twinbench/poisson/ahrens_dieter.hpp>
#include <twinbench/poisson/count.hpp>
#include <twinbench/poisson/inversion.hpp>

namespace twinbench::poisson {

template <Method method = Method::inversion, class Real, class Source>
TWINBENCH_INLINE std::int32_t draw(Real rate, Source&& source) {
  if constexpr (method == Method::inversion) {
    return draw_by_inversion(rate, source);
  } else if constexpr (method == Method::ahrens_dieter) {
    return draw_by_ahrens_dieter(rate, source);
  } else {
    return draw_by_counting(rate, source);
  }
}

}  // namespace twinbench::poisson

// Counting parts and lanes, on every device.
#pragma once

#include <twinbench/common/portable.hpp>

#include <type_traits>

namespace twinbench::detail {

/// How many parts of `size` hold `count`. The type must have room for their sum.
template <class Count>
TWINBENCH_INLINE constexpr Count divide_up(Count count, std::type_identity_t<Count> size) {
  return (count + size - 1) / size;
}

template <class Count>
TWINBENCH_INLINE constexpr Count round_up(Count count, std::type_identity_t<Count> multiple) {
  return divide_up(count, multiple) * multiple;
}

/// 0, 1, 2 and so on. A scalar is lane 0.
template <class Lanes>
TWINBENCH_INLINE Lanes lane_numbers() {
  Lanes numbers{};
  if constexpr (!std::is_arithmetic_v<Lanes>) {
    TWINBENCH_UNROLL
    for (unsigned lane = 0; lane < sizeof numbers / sizeof numbers[0]; ++lane) {
      numbers[lane] = lane;
    }
  }
  return numbers;
}

}  // namespace twinbench::detail

// The CPU's kernel for an integrand, which twinbench_add_model builds for each instruction set.
#pragma once

#include <twinbench/common/detail/compile_model.hpp>
#include <twinbench/cubature/detail/solver.hpp>

namespace twinbench::cubature::detail {

/// The argument of a vectorised integrand: a point in each lane.
template <class Lanes>
struct LanePoint {
  using Real = Lanes;

  const double* first;
  Count stride;
  int dimensions;

  [[nodiscard]] TWINBENCH_INLINE int size() const { return dimensions; }
  TWINBENCH_INLINE Real operator[](int axis) const {
    return simd::load<Real>(first + axis * stride);
  }
};

template <class Integrand, class Lanes>
concept WrittenOver = std::is_same_v<
    typename Shape<std::invoke_result_t<const Integrand&, const LanePoint<Lanes>&>>::Element,
    Lanes>;

template <class Integrand>
static void evaluate_plainly(const void* integrand, const Block& block) {
  for (int point = 0; point < block.count; ++point) {
    const auto result =
        value_at(*static_cast<const Integrand*>(integrand),
                 StridedPoint{block.points + point, block.point_stride, block.dimensions});
    for (int component = 0; component < components_of<Integrand>; ++component) {
      block.values[component * block.value_stride + point] =
          ShapeOf<Integrand>::get(result, component);
    }
  }
}

template <class Integrand>
static void evaluate_in_lanes(const void* integrand, const Block& given) {
  const Integrand& function = *static_cast<const Integrand*>(integrand);
  const Block block = given;  // a copy, which the stores below cannot alias
  for (int point = 0; point < block.count; point += simd::width / 2) {
    const auto result = function(
        LanePoint<simd::Doubles>{block.points + point, block.point_stride, block.dimensions});
    for (int component = 0; component < components_of<Integrand>; ++component) {
      simd::store(block.values + component * block.value_stride + point,
                  Shape<std::remove_const_t<decltype(result)>>::get(result, component));
    }
  }
}

template <class Integrand>
static Kernels::Cpu make_kernels() {
  using Lanes = simd::ModelLanes<double, WrittenOver<Integrand, simd::Doubles>>;
  if constexpr (std::is_arithmetic_v<Lanes>) {
    return {evaluate_plainly<Integrand>, evaluate_plainly<Integrand>};
  } else {
    return {evaluate_plainly<Integrand>, evaluate_in_lanes<Integrand>};
  }
}

}  // namespace twinbench::cubature::detail

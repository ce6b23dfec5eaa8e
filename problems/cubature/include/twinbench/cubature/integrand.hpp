// What an integrand is.
//
// It is a plain struct that can be copied as bytes, with a const call operator in one of two forms:
//
//     template <class Point>  // vectorised; `Point::Real` is double or lanes of it
//     TWINBENCH_INLINE auto operator()(const Point& x) const;  // has x[axis] and x.size()
//
//     TWINBENCH_INLINE double operator()(std::span<const double> x) const;  // a point at a time
//
// It returns one value, or a `std::array` of up to `max_components`. It is called from many threads
// at once, and must not throw. Compile its kernels with twinbench_add_model.
#pragma once

#include <twinbench/common/portable.hpp>
#include <twinbench/cubature/detail/geometry.hpp>

#include <array>
#include <cstddef>
#include <span>
#include <type_traits>

namespace twinbench::cubature {
namespace detail {

/// Calls either form with a point of doubles.
template <class Integrand, class Point>
TWINBENCH_INLINE auto value_at(const Integrand& integrand, const Point& x) {
  if constexpr (std::is_invocable_v<const Integrand&, const Point&>) {
    return integrand(x);
  } else {
    static_assert(std::is_invocable_v<const Integrand&, std::span<const double>>,
                  "an integrand's operator() is const, and takes any Point or a span of doubles");
    double coordinates[max_dimensions];
    for (int axis = 0; axis < x.size(); ++axis) {
      coordinates[axis] = x[axis];
    }
    return integrand(std::span<const double>(coordinates, static_cast<std::size_t>(x.size())));
  }
}

template <class Value>
struct Shape {
  using Element = Value;
  static constexpr int components = 1;

  TWINBENCH_INLINE static Value get(const Value& value, int /*component*/) { return value; }
};

template <class Value, std::size_t size>
struct Shape<std::array<Value, size>> {
  static_assert(size >= 1 && size <= max_components, "an integrand has 1 to 16 components");
  using Element = Value;
  static constexpr int components = size;

  TWINBENCH_INLINE static Value get(const std::array<Value, size>& values, int component) {
    return values[component];
  }
};

template <class Integrand>
using ShapeOf = Shape<decltype(value_at(std::declval<Integrand>(), StridedPoint{}))>;

/// Gives every integrand one way to be called.
template <class Integrand>
struct Adapted {
  static constexpr int components = ShapeOf<Integrand>::components;
  static constexpr int unrolled_dimensions = 8;

  Integrand integrand;

  template <class Point>
  TWINBENCH_INLINE void operator()(const Point& x, double* values) const {
    const auto result = value_at(integrand, x);
    for (int component = 0; component < components; ++component) {
      values[component] = ShapeOf<Integrand>::get(result, component);
    }
  }
};

}  // namespace detail

template <class Integrand>
inline constexpr int components_of = detail::ShapeOf<Integrand>::components;

}  // namespace twinbench::cubature

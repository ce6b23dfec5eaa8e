// The element types that an array can have: integers of 8 to 64 bits, `float`, `double`, `bool`,
// `std::complex` of either precision, and those of <twinbench/sdk/small_float.hpp>. CUDA's own
// types for half precision, fp8 and complex numbers stand for the same arrays.
#pragma once

#include <twinbench/plugin.h>
#include <twinbench/sdk/small_float.hpp>

#include <array>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

// NOLINTBEGIN(readability-identifier-naming): CUDA's names
struct __half;
struct __nv_bfloat16;
struct __nv_fp8_e4m3;
struct __nv_fp8_e5m2;
struct float2;
struct double2;
// NOLINTEND(readability-identifier-naming)

namespace twinbench::sdk::detail {

struct ElementType {
  std::int32_t code;
  std::string_view name;
  char family;  // NumPy's letter: i, u, f, b or c, or V for a type that NumPy itself lacks
  std::size_t bytes;
};

inline constexpr std::array<ElementType, 17> element_types{{
    {TWINBENCH_INT8, "int8", 'i', 1},
    {TWINBENCH_UINT8, "uint8", 'u', 1},
    {TWINBENCH_INT16, "int16", 'i', 2},
    {TWINBENCH_UINT16, "uint16", 'u', 2},
    {TWINBENCH_INT32, "int32", 'i', 4},
    {TWINBENCH_UINT32, "uint32", 'u', 4},
    {TWINBENCH_INT64, "int64", 'i', 8},
    {TWINBENCH_UINT64, "uint64", 'u', 8},
    {TWINBENCH_FLOAT32, "float32", 'f', 4},
    {TWINBENCH_FLOAT64, "float64", 'f', 8},
    {TWINBENCH_FLOAT16, "float16", 'f', 2},
    {TWINBENCH_BFLOAT16, "bfloat16", 'V', 2},
    {TWINBENCH_FLOAT8_E4M3, "float8_e4m3fn", 'V', 1},
    {TWINBENCH_FLOAT8_E5M2, "float8_e5m2", 'V', 1},
    {TWINBENCH_BOOL8, "bool", 'b', 1},
    {TWINBENCH_COMPLEX64, "complex64", 'c', 8},
    {TWINBENCH_COMPLEX128, "complex128", 'c', 16},
}};

/// Unlike a `bool`, it may be read whatever its byte holds.
struct Bool8 {
  std::uint8_t byte;

  operator int() const { return byte != 0 ? 1 : 0; }
};

/// In the order of `element_types`.
using Elements =
    std::tuple<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t, std::uint32_t,
               std::int64_t, std::uint64_t, float, double, Float16, BFloat16, Float8E4M3,
               Float8E5M2, Bool8, std::complex<float>, std::complex<double>>;

template <class Element, class... Others>
inline constexpr bool is_one_of = (std::is_same_v<Element, Others> || ...);

template <class Element>
inline constexpr bool is_complex = is_one_of<Element, std::complex<float>, std::complex<double>>;

template <class Element>
inline constexpr bool is_small_float =
    is_one_of<Element, Float16, BFloat16, Float8E4M3, Float8E5M2>;

template <class Element>
inline constexpr bool is_whole = std::is_integral_v<Element> || std::is_same_v<Element, Bool8>;

inline const ElementType& element_type(std::int32_t code) {
  for (const ElementType& type : element_types) {
    if (type.code == code) {
      return type;
    }
  }
  throw std::invalid_argument("there is no element type " + std::to_string(code));
}

template <class Element>
consteval std::int32_t find_type_code() {
  constexpr std::array from_float16{is_one_of<Element, Float16, __half>,
                                    is_one_of<Element, BFloat16, __nv_bfloat16>,
                                    is_one_of<Element, Float8E4M3, __nv_fp8_e4m3>,
                                    is_one_of<Element, Float8E5M2, __nv_fp8_e5m2>,
                                    is_one_of<Element, bool>,
                                    is_one_of<Element, std::complex<float>, float2>,
                                    is_one_of<Element, std::complex<double>, double2>};
  for (std::size_t place = 0; place < from_float16.size(); ++place) {
    if (from_float16[place]) {
      return TWINBENCH_FLOAT16 + static_cast<std::int32_t>(place);
    }
  }
  constexpr char integer_family = std::is_signed_v<Element> ? 'i' : 'u';
  constexpr char family = std::is_floating_point_v<Element> ? 'f' : integer_family;
  for (const ElementType& type : element_types) {
    if (std::is_arithmetic_v<Element> && type.family == family && type.bytes == sizeof(Element)) {
      return type.code;
    }
  }
  throw std::invalid_argument("arrays cannot hold this type");
}

template <class Element>
inline constexpr std::int32_t type_code = find_type_code<std::remove_const_t<Element>>();

/// Calls `visitor` with a zero of the C++ type that `code` stands for.
template <std::size_t place = 0, class Visitor>
decltype(auto) visit_element_type(std::int32_t code, const Visitor& visitor) {
  if constexpr (place + 1 < element_types.size()) {
    if (element_type(code).code != element_types[place].code) {
      return visit_element_type<place + 1>(code, visitor);
    }
  }
  return visitor(std::tuple_element_t<place, Elements>{});
}

}  // namespace twinbench::sdk::detail

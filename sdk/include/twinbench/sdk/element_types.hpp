// The element types that an array can have.
#pragma once

#include <twinbench/plugin.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace twinbench::sdk::detail {

struct ElementType {
  std::int32_t code;
  std::string_view name;
  char family;  // NumPy's letter: i, u or f
  std::size_t bytes;
};

inline constexpr std::array<ElementType, 10> element_types{{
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
}};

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
  static_assert(std::is_arithmetic_v<Element>, "arrays hold integers, floats or doubles");
  constexpr char integer_family = std::is_signed_v<Element> ? 'i' : 'u';
  constexpr char family = std::is_floating_point_v<Element> ? 'f' : integer_family;
  for (const ElementType& type : element_types) {
    if (type.family == family && type.bytes == sizeof(Element)) {
      return type.code;
    }
  }
  throw std::invalid_argument("arrays cannot hold this type");
}

template <class Element>
inline constexpr std::int32_t type_code = find_type_code<std::remove_const_t<Element>>();

/// Calls `visitor` with a zero of the C++ type that `code` stands for.
template <class Visitor>
decltype(auto) visit_element_type(std::int32_t code, const Visitor& visitor) {
  switch (element_type(code).code) {
    case TWINBENCH_INT8:
      return visitor(std::int8_t{});
    case TWINBENCH_UINT8:
      return visitor(std::uint8_t{});
    case TWINBENCH_INT16:
      return visitor(std::int16_t{});
    case TWINBENCH_UINT16:
      return visitor(std::uint16_t{});
    case TWINBENCH_INT32:
      return visitor(std::int32_t{});
    case TWINBENCH_UINT32:
      return visitor(std::uint32_t{});
    case TWINBENCH_INT64:
      return visitor(std::int64_t{});
    case TWINBENCH_UINT64:
      return visitor(std::uint64_t{});
    case TWINBENCH_FLOAT32:
      return visitor(float{});
    default:
      return visitor(double{});
  }
}

}  // namespace twinbench::sdk::detail

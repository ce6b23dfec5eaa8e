#include "bindings/conversion.hpp"

#include <algorithm>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include <fmt/format.h>
#include <twinbench/sdk/element_types.hpp>

namespace twinbench::harness {
namespace {

/// It holds every value of every type exactly.
using Wide = std::complex<long double>;

/// The elements along an array's last axis.
struct Row {
  std::byte* data;
  std::int64_t stride;

  template <class Element>
  [[nodiscard]] Element get(std::int64_t index) const {
    Element element;
    std::memcpy(static_cast<void*>(&element), data + index * stride, sizeof element);
    return element;
  }

  template <class Element>
  void set(std::int64_t index, Element element) const {
    std::memcpy(data + index * stride, &element, sizeof element);
  }
};

template <class Element>
Wide to_wide(Element element) {
  if constexpr (sdk::detail::is_complex<Element>) {
    return Wide(element);
  } else {
    return static_cast<long double>(+element);
  }
}

/// Clears `fits` where more than rounding is lost.
template <class Element>
Element from_wide(Wide value, bool& fits) {
  if constexpr (sdk::detail::is_complex<Element>) {
    return static_cast<Element>(value);
  } else if constexpr (sdk::detail::is_whole<Element>) {
    using Whole = std::conditional_t<std::is_integral_v<Element>, Element, bool>;
    const bool inside = value.real() >= std::numeric_limits<Whole>::lowest() &&
                        value.real() <= std::numeric_limits<Whole>::max();
    const Whole whole = inside ? static_cast<Whole>(value.real()) : Whole{};
    fits = fits && value == Wide(whole);
    return Element{whole};
  } else {
    fits = fits && value.imag() == 0;
    return static_cast<Element>(static_cast<double>(value.real()));
  }
}

template <class From, class To>
bool cast_row(Row source, Row target, std::int64_t length) {
  bool fits = true;
  for (std::int64_t index = 0; index < length; ++index) {
    const auto value = source.get<From>(index);
    fits &= std::is_floating_point_v<To> || static_cast<To>(value) == value;
    target.set(index, static_cast<To>(value));
  }
  return fits;
}

/// Returns whether every value fits.
bool convert_row(Row source, std::int32_t from, Row target, std::int32_t to, std::int64_t length) {
  // These are what NumPy, R and Julia mostly need, and are several times faster than the rest.
  if (from == TWINBENCH_FLOAT32 && to == TWINBENCH_FLOAT64) {
    return cast_row<float, double>(source, target, length);
  }
  if (from == TWINBENCH_FLOAT64 && to == TWINBENCH_FLOAT32) {
    return cast_row<double, float>(source, target, length);
  }
  if (from == TWINBENCH_INT64 && to == TWINBENCH_INT32) {
    return cast_row<std::int64_t, std::int32_t>(source, target, length);
  }
  bool fits = true;
  std::vector<Wide> values;
  constexpr std::int64_t most_at_once = 256;
  for (std::int64_t first = 0; first < length; first += most_at_once) {
    const std::int64_t count = std::min(most_at_once, length - first);
    values.resize(from == to ? 0 : count);
    sdk::detail::visit_element_type(from, [&]<class Element>(Element /*zero*/) {
      for (std::int64_t index = 0; index < count; ++index) {
        if (from == to) {
          target.set(first + index, source.get<Element>(first + index));
        } else {
          values[index] = to_wide(source.get<Element>(first + index));
        }
      }
    });
    sdk::detail::visit_element_type(to, [&]<class Element>(Element /*zero*/) {
      for (std::int64_t index = 0; index < std::ssize(values); ++index) {
        target.set(first + index, from_wide<Element>(values[index], fits));
      }
    });
  }
  return fits;
}

bool convert_from_axis(const StridedArray& source, std::byte* from, const StridedArray& target,
                       std::byte* to, std::size_t axis) {
  const std::vector<std::int64_t>& shape = source.layout.shape;
  if (shape.empty()) {
    return convert_row({from, 0}, source.layout.type, {to, 0}, target.layout.type, 1);
  }
  if (axis + 1 == shape.size()) {
    return convert_row({from, source.strides[axis]}, source.layout.type, {to, target.strides[axis]},
                       target.layout.type, shape[axis]);
  }
  bool fits = true;
  for (std::int64_t index = 0; index < shape[axis] && fits; ++index) {
    fits = convert_from_axis(source, from + index * source.strides[axis], target,
                             to + index * target.strides[axis], axis + 1);
  }
  return fits;
}

std::int64_t element_bytes(const ArrayLayout& layout) {
  return static_cast<std::int64_t>(sdk::detail::element_type(layout.type).bytes);
}

StridedArray densely(const ArrayView& array, bool by_columns) {
  const std::size_t rank = array.layout.shape.size();
  StridedArray result{array.layout, std::vector<std::int64_t>(rank), array.data};
  std::int64_t stride = element_bytes(array.layout);
  for (std::size_t done = 0; done < rank; ++done) {
    const std::size_t axis = by_columns ? done : rank - 1 - done;
    result.strides[axis] = stride;
    stride *= array.layout.shape[axis];
  }
  return result;
}

}  // namespace

StridedArray StridedArray::in_row_order(const ArrayView& array) {
  return densely(array, false);
}

StridedArray StridedArray::in_column_order(const ArrayView& array) {
  return densely(array, true);
}

bool StridedArray::is_plain() const {
  std::int64_t stride = element_bytes(layout);
  for (std::size_t axis = strides.size(); axis-- > 0; stride *= layout.shape[axis]) {
    if (layout.shape[axis] > 1 && strides[axis] != stride) {
      return false;
    }
  }
  return true;
}

std::span<std::byte> StridedArray::extent() const {
  if (layout.bytes() == 0) {
    return {data, 0};
  }
  std::byte* first = data;
  std::byte* last = data;
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    (strides[axis] < 0 ? first : last) += strides[axis] * (layout.shape[axis] - 1);
  }
  return {first, last + element_bytes(layout)};
}

bool StridedArray::fit_to(const std::vector<std::int64_t>& shape) {
  const auto is_single = [](const std::vector<std::int64_t>& some) {
    return std::ranges::count(some, 1) == std::ssize(some);
  };
  if (is_single(layout.shape) && is_single(shape)) {
    layout.shape = shape;
    strides.resize(shape.size());
  }
  return layout.shape == shape;
}

void convert(const StridedArray& source, const StridedArray& target) {
  if (source.layout.bytes() == 0) {
    return;
  }
  if (source.layout.type == target.layout.type && source.is_plain() && target.is_plain()) {
    std::memcpy(target.data, source.data, source.layout.bytes());
  } else if (!convert_from_axis(source, source.data, target, target.data, 0)) {
    throw std::invalid_argument(fmt::format("'{}' has values that {} cannot hold",
                                            source.layout.name,
                                            sdk::detail::element_type(target.layout.type).name));
  }
}

}  // namespace twinbench::harness

// Arrays of other programs, which may have any type of element and any order of axes.
#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <vector>

#include "base/arrays.hpp"

namespace twinbench::harness {

struct StridedArray {
  ArrayLayout layout;
  std::vector<std::int64_t> strides;  ///< in bytes
  std::byte* data = nullptr;
  bool on_device = false;

  static StridedArray in_row_order(const ArrayView& array);
  static StridedArray in_column_order(const ArrayView& array);

  /// Whether it is dense and row-major.
  [[nodiscard]] bool is_plain() const;

  /// From the first byte of any element to the last.
  [[nodiscard]] std::span<std::byte> extent() const;

  /// A single element serves for a scalar and for any shape that has one. Returns whether the
  /// shapes now agree.
  bool fit_to(const std::vector<std::int64_t>& shape);
};

/// Copies by value between arrays of one shape, on the host. Throws `std::invalid_argument` if a
/// value would lose its fraction, its imaginary part or, in a whole number, its size.
void convert(const StridedArray& source, const StridedArray& target);

}  // namespace twinbench::harness

#include "worker/process/poison.hpp"

#include <twinbench/sdk/element_types.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace twinbench::harness {
namespace {

bool is_poison(const std::byte* element, std::size_t width, std::byte pattern) {
  return std::all_of(element, element + width, [&](std::byte byte) { return byte == pattern; });
}

std::size_t element_width(const ArrayView& array) {
  return sdk::detail::element_type(array.layout.type).bytes;
}

}  // namespace

bool holds_poison(const ArrayView& array) {
  const std::size_t width = element_width(array);
  const std::span<std::byte> bytes = array.bytes();
  for (std::size_t at = 0; at < bytes.size(); at += width) {
    const void* found =
        std::memchr(&bytes[at], std::to_integer<int>(first_poison), bytes.size() - at);
    if (found == nullptr) {
      return false;
    }
    at = (static_cast<const std::byte*>(found) - bytes.data()) & ~(width - 1);
    if (is_poison(&bytes[at], width, first_poison)) {
      return true;
    }
  }
  return false;
}

std::optional<Check> find_unwritten(const ArrayView& first, const ArrayView& second) {
  const std::size_t width = element_width(first);
  const std::size_t elements = std::min(first.layout.bytes(), second.layout.bytes()) / width;
  std::size_t count = 0;
  std::size_t earliest = 0;
  for (std::size_t index = elements; index-- > 0;) {
    if (is_poison(first.data + index * width, width, first_poison) &&
        is_poison(second.data + index * width, width, second_poison)) {
      ++count;
      earliest = index;
    }
  }
  if (count == 0) {
    return std::nullopt;
  }
  return Check{"written", static_cast<double>(count), 0,
               fmt::format("it left {} of the {} elements of '{}' unwritten, from index {}", count,
                           elements, first.layout.name, earliest)};
}

}  // namespace twinbench::harness

// Finding the elements of an output that an implementation did not write.
#pragma once

#include <cstddef>
#include <optional>

#include "base/arrays.hpp"
#include "record/record.hpp"

namespace twinbench::harness {

/// Bytes that make absurd numbers of every type, such as -2.6e36 and -67372037.
inline constexpr std::byte first_poison{0xFB};
inline constexpr std::byte second_poison{0xF7};

/// Whether any element is all `first_poison`. A real result may be, so this is only a suspicion.
bool holds_poison(const ArrayView& array);

/// A failed check if some elements kept the first poison in one call and the second in another.
std::optional<Check> find_unwritten(const ArrayView& first, const ArrayView& second);

}  // namespace twinbench::harness

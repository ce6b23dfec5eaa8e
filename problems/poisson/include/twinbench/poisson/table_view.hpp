// One draw from an alias table, for host and device.
#pragma once

#include <twinbench/common/lanes.hpp>
#include <twinbench/common/philox.hpp>
#include <twinbench/common/portable.hpp>
#include <twinbench/poisson/rate.hpp>

#include <cstdint>

namespace twinbench::poisson {

/// A table's columns, from `Table::view` or `DeviceTable::view`. Pass it to kernels by value.
///
/// The bits of a random word under `mask` choose a column, and those above it are compared with
/// the column's threshold. An entry holds the threshold above `mask` and the alias under it.
struct TableView {
  const std::uint32_t* entries;
  const std::uint32_t* remainders;  ///< the next 32 bits of each threshold, to settle ties
  std::uint32_t mask;               ///< the number of columns, a power of two, less 1
  std::int32_t first;               ///< the count that column 0 stands for
};

namespace detail {

/// Below the threshold the word is the smaller, and its low bits are the column. Above it the
/// entry is the smaller, and its low bits are the alias.
template <class Word>
TWINBENCH_INLINE Word count_unless_tied(const TableView& table, Word word, Word entry) {
  return (minimum(word, entry) & table.mask) + static_cast<std::uint32_t>(table.first);
}

/// The count for a random word. `more` is called for another word only on a tie.
template <class More>
TWINBENCH_INLINE std::int32_t look_up(const TableView& table, std::uint32_t word, More& more) {
  const std::uint32_t column = word & table.mask;
  const std::uint32_t entry = table.entries[column];
  if ((word ^ entry) > table.mask) {
    return static_cast<std::int32_t>(count_unless_tied(table, word, entry));
  }
  const std::uint32_t chosen = more() < table.remainders[column] ? column : entry & table.mask;
  return table.first + static_cast<std::int32_t>(chosen);
}

}  // namespace detail

/// Sample number `index` of a stream: what the bulk functions put at that index.
TWINBENCH_INLINE std::int32_t sample_at(const TableView& table, RandomStream stream,
                                        std::uint64_t index) {
  PhiloxEngine more(stream, index);
  return detail::look_up(table, random_word(stream, index), more);
}

}  // namespace twinbench::poisson

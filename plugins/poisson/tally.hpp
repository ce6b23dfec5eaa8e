// One threaded pass over the draws, gathering all that the checks need.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "law.hpp"

namespace twinbench::poisson_checks {

/// The distances at which draws are compared with their neighbours.
inline constexpr std::array<std::size_t, 3> lags{1, 2, 4};

struct Tally {
  std::vector<std::uint64_t> cells;          ///< the draws in each cell of the law
  std::optional<std::size_t> first_outside;  ///< the first draw that is in none
  /// Sums of the products of neighbours' ranks. The pairs at each lag are split into two sets,
  /// so that no draw appears twice in a set and its products are independent.
  std::array<std::int64_t, 2 * lags.size()> rank_products{};
  std::uint64_t pairs = 0;  ///< in each set
};

/// Each cell's place in the distribution, as a whole number from -15 to 15.
std::vector<std::int8_t> cell_ranks(const Law& law);

/// Writes the cells of the draws from `first` onwards. It is called from several threads.
using CellSource = std::function<void(std::size_t first, std::span<std::int64_t> cells)>;

Tally tally_draws(const Law& law, std::size_t draws, const CellSource& source);

struct Moments {
  double total = 0;
  double mean = 0;
  double variance = 0;  ///< with n - 1 in the denominator; NaN for one draw
};

Moments moments(std::span<const std::int32_t> counts);

}  // namespace twinbench::poisson_checks

#include "tally.hpp"

#include <twinbench/common/cpu.hpp>

#include <algorithm>
#include <mutex>

namespace twinbench::poisson_checks {
namespace {

constexpr std::size_t piece_size = 4096;
constexpr std::size_t thread_grain = 64 * piece_size;

void add_rank_products(std::span<const std::int16_t> ranks, Tally& tally) {
  constexpr std::size_t period = 2 * lags.back();
  const std::size_t usable = (ranks.size() - std::min(ranks.size(), lags.back())) / period * period;
  tally.pairs += usable / 2;
  for (std::size_t which = 0; which < lags.size(); ++which) {
    const std::size_t lag = lags[which];
    std::array<std::int32_t, period> sums{};
    for (std::size_t start = 0; start < usable; start += period) {
      for (std::size_t place = 0; place < period; ++place) {
        sums[place] += ranks[start + place] * ranks[start + place + lag];
      }
    }
    for (std::size_t place = 0; place < period; ++place) {
      tally.rank_products[2 * which + place / lag % 2] += sums[place];
    }
  }
}

void merge_into(Tally& whole, const Tally& part) {
  std::ranges::transform(whole.cells, part.cells, whole.cells.begin(), std::plus{});
  std::ranges::transform(whole.rank_products, part.rank_products, whole.rank_products.begin(),
                         std::plus{});
  whole.pairs += part.pairs;
  if (part.first_outside && (!whole.first_outside || part.first_outside < whole.first_outside)) {
    whole.first_outside = part.first_outside;
  }
}

}  // namespace

std::vector<std::int8_t> cell_ranks(const Law& law) {
  constexpr double spread = 30;
  std::vector<std::int8_t> ranks;
  double below = 0;
  for (const double probability : law.probabilities) {
    ranks.push_back(
        static_cast<std::int8_t>(std::lround(spread * (below + probability / 2 - 0.5))));
    below += probability;
  }
  return ranks;
}

Tally tally_draws(const Law& law, std::size_t draws, const CellSource& source) {
  const std::vector<std::int8_t> rank_of = cell_ranks(law);
  Tally whole;
  whole.cells.resize(rank_of.size());
  const Tally empty = whole;
  std::mutex merging;
  parallel_ranges(draws, thread_grain, 0, [&](std::size_t begin, std::size_t end) {
    Tally part = empty;
    std::array<std::int64_t, piece_size> cells{};
    std::array<std::int16_t, piece_size> ranks{};
    for (std::size_t first = begin; first < end; first += piece_size) {
      const std::size_t size = std::min(piece_size, end - first);
      source(first, std::span(cells).first(size));
      for (std::size_t index = 0; index < size; ++index) {
        const auto cell = static_cast<std::size_t>(cells[index]);
        if (cell < rank_of.size()) {
          ++part.cells[cell];
          ranks[index] = std::int16_t{rank_of[cell]};
        } else {
          part.first_outside = part.first_outside.value_or(first + index);
          ranks[index] = 0;
        }
      }
      add_rank_products(std::span(ranks).first(size), part);
    }
    const std::scoped_lock lock(merging);
    merge_into(whole, part);
  });
  return whole;
}

Moments moments(std::span<const std::int32_t> counts) {
  // Whole-number sums do not depend on the number of threads.
  __extension__ using Wide = __int128;
  const std::int64_t origin = counts.front();
  Wide sum = 0;
  Wide squares = 0;
  std::mutex merging;
  parallel_ranges(counts.size(), thread_grain, 0, [&](std::size_t begin, std::size_t end) {
    Wide part_sum = 0;
    Wide part_squares = 0;
    for (const std::int32_t count : counts.subspan(begin, end - begin)) {
      const std::int64_t offset = count - origin;
      part_sum += offset;
      part_squares += Wide{offset} * offset;
    }
    const std::scoped_lock lock(merging);
    sum += part_sum;
    squares += part_squares;
  });
  const auto size = static_cast<long double>(counts.size());
  const auto total = static_cast<long double>(sum + Wide{origin} * counts.size());
  const auto shift = static_cast<long double>(sum) / size;
  const long double scatter = static_cast<long double>(squares) - shift * shift * size;
  return {static_cast<double>(total), static_cast<double>(total / size),
          static_cast<double>(scatter / (size - 1))};
}

}  // namespace twinbench::poisson_checks

#include <twinbench/common/detail/ranges.hpp>
#include <twinbench/poisson/table.hpp>

#include <algorithm>
#include <bit>
#include <deque>
#include <numeric>
#include <stdexcept>

#include "kernels.hpp"

namespace twinbench::poisson {
namespace {

constexpr int mass_bits = 63;
constexpr double tail_probability = 0x1p-51;  // left out on each side

struct Weights {
  std::int32_t first = 0;
  std::deque<double> values;
};

/// Probabilities relative to the mode's, by a recurrence outwards from it. This needs no library
/// function, whose last bit could differ between machines, and cannot underflow.
Weights relative_weights(double rate) {
  const auto mode = static_cast<std::int32_t>(rate);
  constexpr double negligible = 0x1p-80;
  Weights weights{mode, {1.0}};
  for (std::int32_t count = mode + 1; weights.values.back() > negligible; ++count) {
    weights.values.push_back(weights.values.back() * rate / count);
  }
  for (; weights.first > 0 && weights.values.front() > negligible; --weights.first) {
    weights.values.push_front(weights.values.front() * weights.first / rate);
  }
  return weights;
}

double total(const Weights& weights) {
  return std::accumulate(weights.values.begin(), weights.values.end(), 0.0);
}

void trim_tails(Weights& weights) {
  const double allowed = tail_probability * total(weights);
  for (double dropped = 0; (dropped += weights.values.back()) < allowed;) {
    weights.values.pop_back();
  }
  for (double dropped = 0; (dropped += weights.values.front()) < allowed; ++weights.first) {
    weights.values.pop_front();
  }
}

/// Whole masses that sum to exactly 2^mass_bits, padded with zeros to a power of two.
std::vector<std::uint64_t> whole_masses(const Weights& weights) {
  constexpr std::uint64_t whole = std::uint64_t{1} << mass_bits;
  const double scale = static_cast<double>(whole) / total(weights);
  std::vector<std::uint64_t> masses(std::max<std::size_t>(2, std::bit_ceil(weights.values.size())));
  std::ranges::transform(weights.values, masses.begin(),
                         [&](double weight) { return static_cast<std::uint64_t>(weight * scale); });
  const std::uint64_t sum = std::accumulate(masses.begin(), masses.end(), std::uint64_t{0});
  *std::ranges::max_element(masses) += whole - sum;
  return masses;
}

}  // namespace

Table::Table(double rate) {
  if (!(rate >= 0 && rate <= max_rate)) {
    throw std::invalid_argument("a Poisson rate must be from 0 to 1e9, not " +
                                std::to_string(rate));
  }
  Weights weights = relative_weights(rate);
  trim_tails(weights);
  first_ = weights.first;
  std::vector<std::uint64_t> masses = whole_masses(weights);

  const auto columns = static_cast<std::uint32_t>(masses.size());
  const int column_bits = std::countr_zero(columns);
  const std::uint64_t capacity = std::uint64_t{1} << (mass_bits - column_bits);
  std::vector<std::uint32_t> light;
  std::vector<std::uint32_t> heavy;
  for (std::uint32_t column = 0; column < columns; ++column) {
    (masses[column] < capacity ? light : heavy).push_back(column);
  }

  // A column that ends up exactly full keeps threshold 0 and is its own alias.
  entries_.resize(columns);
  std::iota(entries_.begin(), entries_.end(), 0U);
  remainders_.resize(columns);
  while (!light.empty()) {
    const std::uint32_t column = light.back();
    const std::uint32_t alias = heavy.back();  // whole masses: there is always one left
    light.pop_back();
    const std::uint64_t threshold = masses[column] << (64 - mass_bits);
    entries_[column] = static_cast<std::uint32_t>(threshold >> 32) << column_bits | alias;
    remainders_[column] = static_cast<std::uint32_t>(threshold);
    masses[alias] -= capacity - masses[column];
    if (masses[alias] < capacity) {
      heavy.pop_back();
      light.push_back(alias);
    }
  }
}

void sample(const Table& table, RandomStream stream, std::span<std::int32_t> counts,
            const CpuOptions& options) {
  constexpr std::size_t grain = 8192;
  const detail::CountArray target = detail::count_array(counts);
  dispatch(options.instruction_set, [&](auto set) {
    const auto draw = [&](std::size_t begin, std::size_t end) {
      detail::sample_table<set()>(table.view(), stream, target, begin, end);
    };
    twinbench::detail::balanced_ranges(counts.size(), grain, options.threads, draw);
  });
}

}  // namespace twinbench::poisson

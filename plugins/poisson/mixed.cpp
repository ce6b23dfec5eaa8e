#include "mixed.hpp"

#include <boost/math/special_functions/erf.hpp>

#include <bit>
#include <numbers>
#include <utility>

#include "in_double.hpp"

namespace twinbench::poisson_checks {
namespace {

// A cell is the leading bits of the nearer tail's probability, as a double: 64 cells an octave,
// from a half down to 2^-100.
constexpr int dropped_bits = 52 - 6;
constexpr auto outermost = std::bit_cast<std::int64_t>(0x1p-100) >> dropped_bits;
constexpr auto cells_a_side = (std::bit_cast<std::int64_t>(0.5) >> dropped_bits) - outermost;

/// SplitMix64's mixing function (Steele, Lea and Flood, 2014), which no sampler here uses.
double independent_uniform(std::uint64_t index) {
  std::uint64_t bits = (index + 1) * 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return (static_cast<double>((bits ^ (bits >> 31)) >> 12) + 0.5) * 0x1p-52;
}

}  // namespace

template <class Real>
Laws tabulate(std::span<const Real> rates) {
  constexpr std::size_t most_laws = 2048;
  constexpr std::size_t most_cells = std::size_t{1} << 22;
  constexpr std::size_t searched = std::size_t{1} << 16;
  Laws laws;
  std::size_t cells = 0;
  for (const double rate : rates.first(std::min(rates.size(), searched))) {
    if (laws.size() < most_laws && cells < std::min(most_cells, rates.size()) &&
        !laws.contains(rate)) {
      cells += laws.emplace(rate, poisson_law(rate)).first->second.probabilities.size();
    }
  }
  return laws;
}

template Laws tabulate(std::span<const float>);
template Laws tabulate(std::span<const double>);

UniformCells::UniformCells(const Laws& laws) {
  for (const auto& [rate, law] : laws) {
    std::vector<CountChances>& steps =
        tables_.emplace(rate, Steps{law.first, {}}).first->second.steps;
    double sum = 0;
    for (const double probability : law.probabilities) {
      steps.push_back({std::exchange(sum, sum + probability), probability, 0});
    }
    sum = 0;
    for (std::size_t index = steps.size(); index-- > 0;) {
      steps[index].above = std::exchange(sum, sum + steps[index].at);
    }
  }
}

Law UniformCells::law() {
  Law law{0, std::vector<double>(2 * cells_a_side), std::vector<double>(2 * cells_a_side)};
  for (std::int64_t cell = 0; cell < cells_a_side; ++cell) {
    const auto low = std::bit_cast<double>((outermost + cell) << dropped_bits);
    const auto high = std::bit_cast<double>((outermost + cell + 1) << dropped_bits);
    const std::int64_t mirror = 2 * cells_a_side - 1 - cell;
    law.probabilities[cell] = law.probabilities[mirror] = high - low;
    law.positions[mirror] = std::numbers::sqrt2 * boost::math::erfc_inv(low + high, InDouble());
    law.positions[cell] = -law.positions[mirror];
  }
  return law;
}

CountChances UniformCells::step(double rate, std::int32_t count) const {
  constexpr CountChances impossible{0, 0, 1};
  if (const auto table = tables_.find(rate); table != tables_.end()) {
    const auto place = static_cast<std::size_t>(count - table->second.first);
    return place < table->second.steps.size() ? table->second.steps[place] : impossible;
  }
  return poisson_chances(rate, count);
}

std::int64_t UniformCells::cell(double rate, std::int32_t count, std::uint64_t index) const {
  const CountChances found = step(rate, count);
  const double share = independent_uniform(index);
  const double lower = found.below + share * found.at;
  const double upper = found.above + (1 - share) * found.at;
  const std::int64_t from_end =
      std::min((std::bit_cast<std::int64_t>(std::min(lower, upper)) >> dropped_bits) - outermost,
               cells_a_side - 1);
  return lower < upper || from_end < 0 ? from_end : 2 * cells_a_side - 1 - from_end;
}

}  // namespace twinbench::poisson_checks

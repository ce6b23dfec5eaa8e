// The checks on the sizes of mutations.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include <limits>
#include "checks.hpp"

namespace twinbench::genetic::detail {
namespace {

/// In standard deviations. Each counts the steps beyond it, away from 0.
constexpr std::array step_limits{-6.0, -3.0, -2.0, -1.0, -0.5, -0.1, 0.1, 0.5, 1.0, 2.0, 3.0, 6.0};

/// A normal goes further less than once in 1e18.
constexpr double reach = 9;

/// Just above the normal's greatest density.
constexpr double peak_density = 0.4;

/// The chance of any one value, for a normal that is made from a float's worth of random bits.
constexpr double grain = 0x1p-23;

/// A comparison that chance passes more often than this would add more noise than evidence.
constexpr double telling = 0.02;

double upper_tail(double deviations) {
  return std::erfc(deviations / std::numbers::sqrt2) / 2;
}

/// A gene that never mutates shows nothing, so it is given one value.
double in_deviations(const Answer& answer, std::size_t gene, double value) {
  return answer.scale(gene) > 0 ? value / answer.scale(gene) : 0;
}

}  // namespace

MutationChecks::MutationChecks(const Answer& answer)
    : answer_(answer),
      like_recent_(repeats_.add("mutations equal to one of the last few")),
      like_predecessor_(repeats_.add("mutations that the same place had a generation earlier")),
      like_predecessor_gene_(
          repeats_.add("mutations that the same place and gene had a generation earlier")) {
  for (const double limit : step_limits) {
    beyond_.push_back(
        &sizes_.add("mutations beyond " + fmt::format("{:g}", limit) + " standard deviations"));
  }
}

double MutationChecks::resolution(std::size_t gene, double value) const {
  const double scale = answer_.scale(gene);
  const double spacing = answer_.epsilon * (std::abs(value) + reach * scale);
  return answer_.rounded(scale) > 0 ? spacing * peak_density / scale + grain : 1;
}

double MutationChecks::tolerance(double source, double other_source) const {
  // In double, the division by the scale rounds as much again.
  const double unit = answer_.epsilon / 2 + std::numeric_limits<double>::epsilon();
  return unit * (std::abs(source) + std::abs(other_source) + 2 * reach);
}

void MutationChecks::begin(const Population& before) {
  before_ = &before;
  alleles_.assign(before.dimensions, {});
  for (std::size_t gene = 0; gene < before.dimensions; ++gene) {
    std::vector<double> values(before.fitnesses.size());
    for (std::size_t place = 0; place < values.size(); ++place) {
      values[place] = in_deviations(answer_, gene, before.genome(place)[gene]);
    }
    std::sort(values.begin(), values.end());
    alleles_[gene].assign(values.begin(), std::unique(values.begin(), values.end()));
  }
}

void MutationChecks::add(std::size_t child, std::size_t gene, double source, double value,
                         double hidden) {
  const double scale = answer_.scale(gene);
  const double rounding = 2 * resolution(gene, source);
  if (hidden + rounding >= 0.75) {
    return;
  }
  const double margin = 2 * answer_.epsilon * (std::abs(source) + reach * scale);
  const double room_below = (source - answer_.lower(gene) - margin) / scale;
  const double room_above = (answer_.upper(gene) - source - margin) / scale;
  const double deviations = (value - source) / scale;
  for (std::size_t level = 0; level < step_limits.size(); ++level) {
    const double limit = step_limits[level];
    if (limit > -room_below && limit < room_above) {  // or the clamp would cut that tail off
      const double tail = upper_tail(std::abs(limit));
      beyond_[level]->add(deviations / limit > 1, tail - hidden - rounding,
                          (tail + rounding) / (1 - hidden));
    }
  }
  const double unclamped = 1 - upper_tail(room_below) - upper_tail(room_above) - 2 * rounding;
  if (unclamped > 0.25 && deviations > -room_below && deviations < room_above) {
    seek_repeat(child, gene, {source / scale, deviations}, 1 / unclamped);
  }
}

/// A step that was used a generation earlier has left a trace: the individual then in this place
/// differs by that much from those of its kin that did not mutate.
void MutationChecks::seek_repeat(std::size_t child, std::size_t gene, Mutation step,
                                 double weight) {
  const auto coincidence = [&](double other_source) {
    const double window = 2 * tolerance(step.source, other_source);
    return weight * (window * peak_density + resolution(gene, step.source * answer_.scale(gene)));
  };
  bool found = false;
  double chance = 0;
  for (const Mutation& other : recent_) {
    if (coincidence(other.source) * static_cast<double>(recent_.size()) <= telling) {
      found = found || std::abs(step.size - other.size) <= tolerance(step.source, other.source);
      chance += coincidence(other.source);
    }
  }
  like_recent_.add(found, 0, chance);
  constexpr std::size_t remembered = 64;
  recent_.push_back(step);
  if (recent_.size() > remembered) {
    recent_.pop_front();
  }

  found = false;
  chance = 0;
  for (std::size_t other_gene = 0; other_gene < alleles_.size(); ++other_gene) {
    const std::vector<double>& alleles = alleles_[other_gene];
    const double own = in_deviations(answer_, other_gene, before_->genome(child)[other_gene]);
    const auto first = std::lower_bound(alleles.begin(), alleles.end(), own - reach);
    const auto last = std::upper_bound(first, alleles.end(), own + reach);
    const double own_chance = static_cast<double>(last - first - 1) * coincidence(own);
    if (own_chance > telling) {
      continue;
    }
    const double slack = tolerance(step.source, own);
    auto kin = std::lower_bound(first, last, own - step.size - slack);
    kin += kin != last && *kin == own ? 1 : 0;
    const bool matches = kin != last && *kin <= own - step.size + slack;
    if (other_gene == gene) {
      like_predecessor_gene_.add(matches, 0, own_chance);
    }
    found = found || matches;
    chance += own_chance;
  }
  like_predecessor_.add(found, 0, chance);
}

void MutationChecks::report(double slack) const {
  sizes_.report(answer_.point, "mutation_sizes", slack);
  repeats_.report(answer_.point, "fresh_mutations", slack);
}

}  // namespace twinbench::genetic::detail

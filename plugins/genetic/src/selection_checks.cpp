// The checks on who is drawn: the first generation, the elites and the winners.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "checks.hpp"

namespace twinbench::genetic::detail {
namespace {

constexpr std::array quantiles{0.001, 0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99, 0.999};

}  // namespace

StartCheck::StartCheck(const Answer& answer)
    : answer_(answer),
      like_neighbour_(proportions_.add("genes in the same half of their range as the gene before")),
      like_last_genome_(proportions_.add("genes in the same half as that of the genome before")) {
  for (const double quantile : quantiles) {
    below_.push_back(&proportions_.add("genes in the lowest " + fmt::format("{:g}", quantile) +
                                       " of their range"));
  }
}

void StartCheck::add(const Population& population) {
  const std::size_t dimensions = population.dimensions;
  const auto fraction = [&](std::size_t index) {
    const double lower = answer_.lower(index % dimensions);
    return (population.genes[index] - lower) / (answer_.upper(index % dimensions) - lower);
  };
  for (std::size_t index = 0; index < population.genes.size(); ++index) {
    const double lower = answer_.lower(index % dimensions);
    const double upper = answer_.upper(index % dimensions);
    if (lower == upper) {
      continue;
    }
    const double rounding =
        4 * answer_.epsilon * (std::abs(lower) + std::abs(upper)) / (upper - lower) + 0x1p-23;
    const double own = fraction(index);
    for (std::size_t level = 0; level < quantiles.size(); ++level) {
      below_[level]->add(own < quantiles[level], quantiles[level] - rounding,
                         quantiles[level] + rounding);
    }
    if (index >= 1) {
      like_neighbour_.add((own < 0.5) == (fraction(index - 1) < 0.5), 0.5 - rounding,
                          0.5 + rounding);
    }
    if (index >= dimensions) {
      like_last_genome_.add((own < 0.5) == (fraction(index - dimensions) < 0.5), 0.5 - rounding,
                            0.5 + rounding);
    }
  }
}

void StartCheck::report() const {
  proportions_.report(answer_.point, "start", 0);
}

SelectionChecks::SelectionChecks(const Answer& answer)
    : answer_(answer),
      first_half_(proportions_.add("winners from the first half of the population")),
      odd_(proportions_.add("winners from odd places")),
      same_half_(proportions_.add("winners from the same half of the population as their child")),
      like_other_run_(proportions_.add("winners from the same place as in another run")) {
  for (const double quantile : quantiles) {
    ranked_below_.push_back(&proportions_.add(
        "winners no fitter than the " + fmt::format("{:g}", quantile) + " quantile of their law"));
  }
}

void SelectionChecks::add_elites(const Offspring& offspring, double least_elite) {
  std::vector<bool> taken(answer_.settings.population);
  std::size_t count = 0;
  for (std::size_t child = 0; child < taken.size(); ++child) {
    if (offspring.is_elite(child)) {
      const auto parent = static_cast<std::size_t>(offspring.first(child));
      elites_.forbid(taken[parent] || is_fitter(least_elite, offspring.before.fitnesses[parent]),
                     "an elite is not one of the fittest",
                     {{"run", offspring.run}, {"child", child}});
      elites_.forbid(
          !std::ranges::equal(offspring.after.genome(child), offspring.before.genome(parent)),
          "an elite was changed", {{"run", offspring.run}, {"child", child}});
      taken[parent] = true;
      ++count;
    }
  }
  elites_.forbid(count != answer_.settings.elites, "the number of elites is wrong",
                 {{"run", offspring.run}});
  for (std::size_t parent = 0; parent < taken.size() && count > 0; ++parent) {
    elites_.forbid(!taken[parent] && is_fitter(offspring.before.fitnesses[parent], least_elite),
                   "one of the fittest was not kept", {{"run", offspring.run}, {"parent", parent}});
  }
}

void SelectionChecks::add(const Offspring& offspring) {
  const std::size_t size = answer_.settings.population;
  const auto draws = static_cast<double>(answer_.settings.tournament);
  std::vector<double> ranked = offspring.before.fitnesses;
  std::ranges::sort(ranked, is_fitter);
  add_elites(offspring, ranked[std::max<std::size_t>(answer_.settings.elites, 1) - 1]);

  // A winner is no fitter than r of the population with the chance (r / size)^draws, and equals
  // share their chances evenly.
  const auto law = [&](auto position) {
    return std::pow(static_cast<double>(ranked.end() - position) / static_cast<double>(size),
                    draws);
  };
  std::vector<double> no_fitter(size);
  std::vector<double> chance(size);
  std::array<double, quantiles.size()> below{};
  double first_half = 0;
  double odd = 0;
  for (std::size_t place = 0; place < size; ++place) {
    const auto equals =
        std::ranges::equal_range(ranked, offspring.before.fitnesses[place], is_fitter);
    no_fitter[place] = law(equals.begin());
    chance[place] = (no_fitter[place] - law(equals.end())) / static_cast<double>(equals.size());
    for (std::size_t level = 0; level < quantiles.size(); ++level) {
      below[level] += no_fitter[place] <= quantiles[level] ? chance[place] : 0;
    }
    first_half += place < size / 2 ? chance[place] : 0;
    odd += place % 2 == 1 ? chance[place] : 0;
  }

  // A draw from 32 bits favours some places a little.
  const double bias = draws * static_cast<double>(size) * 0x1p-31;
  const auto count = [&](Proportion& share, bool happened, double expected) {
    share.add(happened, expected * (1 - bias), expected * (1 + bias));
  };
  for (std::size_t child = 0; child < size; ++child) {
    if (offspring.is_elite(child)) {
      continue;
    }
    const auto winner = static_cast<std::size_t>(offspring.first(child));
    for (std::size_t level = 0; level < quantiles.size(); ++level) {
      count(*ranked_below_[level], no_fitter[winner] <= quantiles[level], below[level]);
    }
    count(first_half_, winner < size / 2, first_half);
    count(odd_, winner % 2 == 1, odd);
    count(same_half_, (winner < size / 2) == (child < size / 2),
          child < size / 2 ? first_half : 1 - first_half);
    if (!other_parents_.empty()) {
      const auto other = static_cast<std::size_t>(other_parents_[2 * child]);
      count(like_other_run_, winner == other, chance[other]);
    }
  }
  // Runs are paired off, so that no winner is in two trials.
  other_parents_ = other_parents_.empty() ? offspring.parents : std::span<const std::int32_t>();
}

void SelectionChecks::report(double slack) const {
  plugins::scores::report(answer_.point, {elites_.score("elites")});
  proportions_.report(answer_.point, "selection", slack);
}

}  // namespace twinbench::genetic::detail

#include "trial_checks.hpp"

#include <twinbench/genetic/detail/differential.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace twinbench::genetic::detail {
namespace {

constexpr std::size_t most_watched_genes = 16;
constexpr std::size_t donor_count = 3;
constexpr std::size_t quarters = 4;

/// A control may be drawn from as few as 256 values.
constexpr double control_grain = 1.0 / 256;

/// The chance that a donor is among those `counted` places, given that it is not the individual.
void add_place(Proportion& share, bool happened, std::size_t counted, bool is_own_counted,
               std::size_t population) {
  const double chance =
      static_cast<double>(counted - (is_own_counted ? 1 : 0)) / static_cast<double>(population - 1);
  share.add(happened, chance, chance);
}

}  // namespace

TrialChecks::TrialChecks(const Answer& answer, Oracle oracle)
    : answer_(answer),
      oracle_(std::move(oracle)),
      like_other_run_(donors_.add("first donors that the same place had in the run before")),
      crossed_pairs_(crossover_.add("trials with both of the first two genes from their donors")),
      both_renewed_(adaptation_.add("trials with a new weight and a new rate")) {
  for (std::size_t donor = 1; donor <= donor_count; ++donor) {
    for (const char* where : {"in the first half", "at an odd place", "in the next half", "near"}) {
      donor_shares_.push_back(&donors_.add(fmt::format("trials with donor {} {}", donor, where)));
    }
  }
  const std::size_t dimensions = answer.settings.dimensions;
  const std::size_t watched = std::min(dimensions, most_watched_genes);
  for (std::size_t index = 0; index < 2 * watched; ++index) {
    crossed_.push_back(&crossover_.add(fmt::format(
        "trials of a {} rate with gene {} from their donors", index % 2 == 0 ? "low" : "high",
        index / 2 * (dimensions - 1) / std::max<std::size_t>(watched - 1, 1))));
  }
  for (const char* control : {"weight", "rate"}) {
    renewals_.push_back(&adaptation_.add(fmt::format("trials with a new {}", control)));
    for (std::size_t quarter = 1; quarter < quarters; ++quarter) {
      renewals_.push_back(
          &adaptation_.add(fmt::format("new {}s below quartile {}", control, quarter)));
    }
  }
}

void TrialChecks::add(std::size_t run, const Population& before, const Population& after) {
  const std::size_t size = answer_.settings.population;
  const std::size_t dimensions = answer_.settings.dimensions;
  const std::vector<double> trials = answer_.reals("trials", run, size * dimensions);
  const std::vector<double> controls = answer_.reals("controls", run, size * 6);
  const auto donors = answer_.point.output<std::int32_t>("donors").subspan(run * size * donor_count,
                                                                           size * donor_count);
  for (std::size_t place = 0; place < size; ++place) {
    const Duel duel{run, place, std::span(trials).subspan(place * dimensions, dimensions),
                    donors.subspan(place * donor_count, donor_count),
                    std::span(controls).subspan(place * 6, 6)};
    std::array<std::int64_t, 4> places{duel.donors[0], duel.donors[1], duel.donors[2],
                                       static_cast<std::int64_t>(place)};
    std::ranges::sort(places);
    const bool are_sound = places.front() >= 0 && places.back() < static_cast<std::int64_t>(size) &&
                           std::ranges::adjacent_find(places) == places.end();
    lineage_.forbid(!are_sound, "its donors are not three others of the population",
                    {{"run", run}, {"individual", place}});
    if (are_sound) {
      const double earlier_faults = lineage_.count();
      add_donors(duel);
      add_controls(duel);
      add_genes(duel, before);
      if (lineage_.count() == earlier_faults) {  // an objective need not be defined out of bounds
        add_survivor(duel, before, after);
      }
    }
  }
  other_donors_ = donors;
}

void TrialChecks::add_donors(const Duel& duel) {
  const std::size_t size = answer_.settings.population;
  const std::size_t half = size / 2;
  auto share = donor_shares_.begin();
  for (const auto donor : duel.donors) {
    const auto place = static_cast<std::size_t>(donor);
    const std::size_t onward = (place + size - duel.place) % size;
    add_place(**share++, place < half, half, duel.place < half, size);
    add_place(**share++, place % 2 == 1, half, duel.place % 2 == 1, size);
    add_place(**share++, onward <= half, half, false, size);
    add_place(**share++, std::min(onward, size - onward) <= size / 4, size / 4 * 2, false, size);
  }
  if (!other_donors_.empty()) {
    add_place(like_other_run_, duel.donors[0] == other_donors_[duel.place * donor_count], 1, false,
              size);
  }
}

void TrialChecks::add_controls(const Duel& duel) {
  std::array<bool, 2> is_new{};
  for (std::size_t control = 0; control < 2; ++control) {
    const double least = control == 0 ? least_weight : 0;
    const double share = (duel.controls[2 + control] - least) / (1 - least);
    lineage_.forbid(!(share >= -answer_.epsilon && share <= 1),
                    "a weight or a rate is out of range",
                    {{"run", duel.run}, {"individual", duel.place}});
    is_new[control] = duel.controls[2 + control] != duel.controls[control];
    Proportion** own = &renewals_[control * quarters];
    own[0]->add(is_new[control], renewal_probability * (1 - control_grain), renewal_probability);
    for (std::size_t quarter = 1; quarter < quarters && is_new[control]; ++quarter) {
      const double below = static_cast<double>(quarter) / quarters;
      own[quarter]->add(share < below, below - control_grain, below + control_grain);
    }
  }
  constexpr double both = renewal_probability * renewal_probability;
  both_renewed_.add(is_new[0] && is_new[1], both * (1 - 2 * control_grain), both);
}

/// Where the donors would give the individual's own gene, a trial does not show which it took.
void TrialChecks::add_genes(const Duel& duel, const Population& before) {
  const std::size_t dimensions = duel.trial.size();
  const std::size_t watched = crossed_.size() / 2;
  const double weight = duel.controls[2];
  const double rate = duel.controls[3];
  const double forced = 1 / static_cast<double>(dimensions);
  bool is_explained = true;
  bool may_have_crossed = false;
  std::array<int, 2> first_two{};  // 1 for a gene that is the own one, and 2 for the donors'
  for (std::size_t gene = 0, next = 0; gene < dimensions; ++gene) {
    const auto of = [&](std::size_t donor) { return before.genome(duel.donors[donor])[gene]; };
    const double own = before.genome(duel.place)[gene];
    const double moved = of(0) + weight * (of(1) - of(2));
    const double margin =
        4 * answer_.epsilon * (std::abs(of(0)) + std::abs(of(1)) + std::abs(of(2)) + std::abs(own));
    const auto could_give = [&](double value) {
      const auto is_half_way = [&](double bound) {
        return std::abs(value - (bound / 2 + own / 2)) <=
               margin + 2 * answer_.epsilon * std::abs(bound);
      };
      const double lower = answer_.lower(gene);
      const double upper = answer_.upper(gene);
      const bool overflows = !std::isfinite(answer_.rounded(of(1) - of(2)) + margin);
      return value >= std::min(lower, answer_.rounded(lower)) &&
             value <= std::max(upper, answer_.rounded(upper)) &&
             (overflows || std::abs(value - moved) <= margin ||
              (moved - margin <= lower && is_half_way(lower)) ||
              (moved + margin >= upper && is_half_way(upper)));
    };
    const bool is_own = duel.trial[gene] == own;
    const bool shows = !could_give(own);
    is_explained = is_explained && (is_own || could_give(duel.trial[gene]));
    may_have_crossed = may_have_crossed || !is_own || !shows;
    if (gene < first_two.size() && shows) {
      first_two[gene] = is_own ? 1 : 2;
    }
    if (next < watched && gene == next * (dimensions - 1) / std::max<std::size_t>(watched - 1, 1)) {
      const double chance = rate + (1 - rate) * forced;
      if (shows) {
        crossed_[2 * next + (rate < 0.5 ? 0 : 1)]->add(!is_own, chance, chance);
      }
      ++next;
    }
  }
  if (first_two[0] != 0 && first_two[1] != 0) {
    const double chance = rate * (rate + 2 * (1 - rate) * forced);
    crossed_pairs_.add(first_two == std::array{2, 2}, chance, chance);
  }
  lineage_.forbid(!is_explained, "a gene of its trial is neither its own nor its donors'",
                  {{"run", duel.run}, {"individual", duel.place}});
  lineage_.forbid(!may_have_crossed, "its trial takes no gene from its donors",
                  {{"run", duel.run}, {"individual", duel.place}});
}

void TrialChecks::add_survivor(const Duel& duel, const Population& before,
                               const Population& after) {
  const auto is_as = [&](std::span<const double> genome, std::size_t controls) {
    return std::ranges::equal(after.genome(duel.place), genome) &&
           std::ranges::equal(duel.controls.subspan(4), duel.controls.subspan(controls, 2));
  };
  const Expected trial = oracle_(duel.trial);
  const double own = before.fitnesses[duel.place];
  const double margin = std::isfinite(trial.tolerance) ? trial.tolerance : 0;
  const bool may_stay =
      is_as(before.genome(duel.place), 0) && !is_fitter(trial.fitness - margin, own);
  const bool may_go = is_as(duel.trial, 2) && !is_fitter(own, trial.fitness + margin);
  survival_.forbid(!may_stay && !may_go,
                   "what stays is not the fitter of it and its trial, with that one's controls",
                   {{"run", duel.run}, {"individual", duel.place}});
}

void TrialChecks::report(double slack) const {
  plugins::scores::report(answer_.point, {lineage_.score("lineage"), survival_.score("survival")});
  donors_.report(answer_.point, "donors", slack);
  crossover_.report(answer_.point, "crossover", slack);
  adaptation_.report(answer_.point, "adaptation", slack);
}

}  // namespace twinbench::genetic::detail

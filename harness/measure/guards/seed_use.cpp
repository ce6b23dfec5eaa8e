#include "measure/guards/seed_use.hpp"

#include <twinbench/sdk/element_types.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace twinbench::harness {
namespace {

/// Few draws often repeat by chance. But whatever their law, it is a one-in-a-billion event that
/// one sampler repeats itself under all these seeds while another hardly ever does.
constexpr std::size_t tried_seeds = 16;
constexpr std::size_t fewest_distinct = 14;

/// A correlation tells draws from estimates only in an array of this many elements.
constexpr std::size_t fewest_elements = 64;

std::size_t elements_of(const ArrayLayout& layout) {
  return layout.bytes() / sdk::detail::element_type(layout.type).bytes;
}

Trial under_unseen_seeds(std::size_t count, bool kept) {
  Trial trial;
  while (trial.calls.size() < count) {
    trial.calls.push_back({.seed = unseen_seed(), .kept = kept});
  }
  return trial;
}

std::size_t distinct_outputs(const TrialResult& result) {
  std::set<std::string> digests;
  for (const Snapshot& snapshot : result.visit.snapshots) {
    digests.insert(snapshot.digest);
  }
  return digests.size();
}

/// Two estimates of the same thing are correlated, and two sets of draws are not.
bool are_uncorrelated(const ArrayView& left, const ArrayView& right) {
  const std::size_t count = std::min(elements_of(left.layout), elements_of(right.layout));
  double spread = 0;
  double distance = 0;
  sdk::detail::visit_element_type(left.layout.type, [&]<class Element>(Element /*zero*/) {
    const auto at = [](const ArrayView& array, std::size_t index) {
      return static_cast<double>(std::real(+reinterpret_cast<const Element*>(array.data)[index]));
    };
    double mean = 0;
    for (std::size_t index = 0; index < count; ++index) {
      mean += (at(left, index) + at(right, index)) / static_cast<double>(2 * count);
    }
    for (std::size_t index = 0; index < count; ++index) {
      spread += std::pow(at(left, index) - mean, 2) + std::pow(at(right, index) - mean, 2);
      distance += std::pow(at(left, index) - at(right, index), 2);
    }
  });
  constexpr double most_correlation = 0.5;
  return count >= fewest_elements && distance > (1 - most_correlation) * spread;
}

bool have_uncorrelated_output(const TrialResult& two_calls) {
  Pack pack(two_calls.outputs.get());
  const std::vector<ArrayView> first = pack.map(two_calls[0].arrays.value());
  const std::vector<ArrayView> second = pack.map(two_calls[1].arrays.value());
  for (std::size_t index = 0; index < std::min(first.size(), second.size()); ++index) {
    if (first[index].layout.name == second[index].layout.name &&
        are_uncorrelated(first[index], second[index])) {
      return true;
    }
  }
  return false;
}

}  // namespace

SeedGuard::SeedGuard(const PreparedPoint& own, std::vector<PlannedCase> followers)
    : own_(own), followers_(std::move(followers)) {}

std::optional<Check> SeedGuard::examine(const PlannedCase& suspect) {
  const Problem& problem = *own_.point().problem;
  const bool may_be_draws =
      problem.reference.empty() && !suspect.implementation->other_work &&
      std::ranges::any_of(own_.prepared().outputs, [](const ArrayLayout& output) {
        return elements_of(output) >= fewest_elements;
      });
  const std::optional<PlannedCase> witness =
      problem.random || may_be_draws ? choose_witness(suspect) : std::nullopt;
  if (!witness) {
    return std::nullopt;
  }
  if (!outputs_are_draws_) {
    outputs_are_draws_ = shows_draws(*witness);
  }
  if (!*outputs_are_draws_ ||
      distinct_outputs(run_trial(own_, suspect, under_unseen_seeds(tried_seeds, false))) > 1) {
    return std::nullopt;
  }
  return Check{"uses_seed", 1, 0,
               fmt::format("it ignores the seed: {} seeds gave the same outputs, and those of {} "
                           "change with the seed",
                           tried_seeds, witness->implementation->name)};
}

/// A case of the point; or else, for a problem that says that it is random, one of the problem's
/// own implementations, preferably one with threads.
std::optional<PlannedCase> SeedGuard::choose_witness(const PlannedCase& suspect) const {
  if (!followers_.empty()) {
    return followers_.front();
  }
  const Problem& problem = *own_.point().problem;
  const Bench& bench = own_.bench();
  const Implementation* chosen = nullptr;
  for (const Implementation* one : bench.catalog().implementations(problem.name)) {
    if (problem.random && one->plugin == problem.plugin && one != suspect.implementation &&
        bench.why_unavailable(*one).empty() &&
        std::ranges::none_of(one->settings, &Parameter::required) &&
        (chosen == nullptr || (std::ranges::none_of(chosen->settings, &Parameter::is_threads) &&
                               std::ranges::any_of(one->settings, &Parameter::is_threads)))) {
      chosen = one;
    }
  }
  if (chosen == nullptr) {
    return std::nullopt;
  }
  return PlannedCase{"", chosen, settle_settings(*chosen, {}, bench.machine().cpu.threads)};
}

bool SeedGuard::shows_draws(const PlannedCase& witness) const {
  const bool declared = own_.point().problem->random;
  try {
    const TrialResult two = run_trial(own_, witness, under_unseen_seeds(2, !declared));
    return distinct_outputs(two) == 2 && (declared || have_uncorrelated_output(two)) &&
           distinct_outputs(run_trial(own_, witness, under_unseen_seeds(tried_seeds, false))) >=
               fewest_distinct;
  } catch (const WorkerFailure& failure) {
    failure.rethrow_if_killed();
    return false;  // the witness's trouble is not the suspect's
  }
}

}  // namespace twinbench::harness

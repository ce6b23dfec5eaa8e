#include "tracking/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/disturbance.hpp"
#include "analysis/intervals.hpp"
#include "base/errors.hpp"
#include "base/text.hpp"
#include "store/observation.hpp"
#include "tracking/rank_intervals.hpp"

namespace twinbench::harness {
namespace {

using CasesByName = std::map<std::string, std::vector<const CaseRecord*>>;

CasesByName cases_by_name(const RunRecord& run) {
  CasesByName found;
  for (const CaseRecord& record : run.cases) {
    found[record.name].push_back(&record);
  }
  return found;
}

/// Why the times of two cases with one name answer different questions; empty if they do not.
std::string mismatch_between(const Subject& before, const Subject& after, bool any_machine) {
  if (before.machine != after.machine && !any_machine) {
    return fmt::format("the machines differ: {} and {}; --any-machine compares them regardless",
                       before.machine, after.machine);
  }
  if (before.method != after.method) {
    return fmt::format("they were measured differently: {}; and {}", before.method, after.method);
  }
  const std::optional<std::string> name =
      conflicting_parameter(before.parameters, after.parameters);
  return name ? fmt::format("{} differs: {} and {}", *name, before.parameters.at(*name),
                            after.parameters.at(*name))
              : "";
}

std::optional<Timing> usable_timing(const CaseRecord& record, TimeKind kind) {
  if (record.status != Status::passed || record.timing(kind) == nullptr) {
    return std::nullopt;
  }
  const Timing& timing = *record.timing(kind);
  const auto usable = [](double time) { return time > 0 && std::isfinite(time); };
  return !timing.rounds.empty() && std::ranges::all_of(timing.rounds, usable)
             ? std::optional(timing)
             : std::nullopt;
}

std::string why_untimed(const char* side, const CaseRecord& record) {
  return record.status == Status::passed
             ? fmt::format("it has no {}times {}", record.seconds ? "such " : "", side)
             : fmt::format("{} {}: {}", status_name(record.status), side,
                           observation_of(record).reason);
}

std::string why_disturbed(const char* side, const CaseRecord& record) {
  std::vector<std::string> causes;
  for (const Flag& flag : spoiling_flags(record)) {
    causes.push_back(fmt::format("{} of the {} rounds {} were taken while {} ({})",
                                 flag.rounds.size(), record.seconds.value().compute.rounds.size(),
                                 side, flag.detail, flag.kind));
  }
  return join(causes, "; ");
}

void keep_quiet_rounds(Timing& timing, const CaseRecord& record) {
  std::vector<double> quiet;
  for (std::size_t round = 0; round < timing.rounds.size(); ++round) {
    if (!is_disturbed(record, round)) {
      quiet.push_back(timing.rounds[round]);
    }
  }
  if (!quiet.empty() && quiet.size() < timing.rounds.size()) {
    timing = {estimate_median(quiet), quiet};
  }
}

class Comparer {
 public:
  Comparer(const RunRecord& before, const RunRecord& after, const CompareOptions& options)
      : before_(before), after_(after), result_{before.header.id, after.header.id, options} {}

  Comparison compare() {
    CasesByName earlier = cases_by_name(before_);
    for (auto& [name, records] : cases_by_name(after_)) {
      match(earlier[name], records);
      earlier.erase(name);
    }
    for (auto& [name, records] : earlier) {
      match(records, {});
    }
    const auto is_timed = [](const ComparedCase& one) {
      return one.before && one.after && one.contrast != Contrast::disturbed;
    };
    const double miss =
        miss_for(std::ranges::count_if(result_.cases, is_timed) * result_.options.looks);
    for (ComparedCase& one : result_.cases) {
      if (is_timed(one)) {
        judge(one, miss);
      }
    }
    return std::move(result_);
  }

 private:
  /// Cases with one name match by seed and conditions, unless each run has just one.
  void match(std::vector<const CaseRecord*>& earlier, const std::vector<const CaseRecord*>& later) {
    const bool single = earlier.size() <= 1 && later.size() <= 1;
    const auto label = [&](const CaseRecord* record) {
      return single ? record->name
                    : fmt::format("{} seed={}{}{}", record->name, record->seed,
                                  record->conditions.empty() ? "" : " ",
                                  format_values(record->conditions));
    };
    for (const CaseRecord* record : later) {
      const auto partner = std::ranges::find_if(earlier, [&](const CaseRecord* candidate) {
        return single ||
               (candidate->seed == record->seed && candidate->conditions == record->conditions);
      });
      if (partner == earlier.end()) {
        result_.added.push_back(label(record));
      } else {
        result_.cases.push_back(pair_up(label(record), **partner, *record));
        earlier.erase(partner);
      }
    }
    std::ranges::transform(earlier, std::back_inserter(result_.missing), label);
  }

  [[nodiscard]] ComparedCase pair_up(std::string name, const CaseRecord& before,
                                     const CaseRecord& after) const {
    ComparedCase one{std::move(name)};
    if (before.status == Status::passed && after.status != Status::passed) {
      const bool excused =
          after.status == Status::skipped || (after.status == Status::wrong && after.tolerated);
      one.contrast = excused ? Contrast::not_compared : Contrast::stopped_passing;
      one.reason = why_untimed("after", after);
      return one;
    }
    one.reason = mismatch_between(subject_of(before_.header, before),
                                  subject_of(after_.header, after), result_.options.any_machine);
    if (!one.reason.empty()) {
      return one;
    }
    one.before = usable_timing(before, result_.options.time);
    one.after = usable_timing(after, result_.options.time);
    if (!one.before || !one.after) {
      one.reason = one.after ? why_untimed("before", before) : why_untimed("after", after);
    }
    if (one.before && one.after && !result_.options.paired) {
      one.reason = why_disturbed("before", before);
      one.reason += one.reason.empty() || spoiling_flags(after).empty() ? "" : "; ";
      one.reason += why_disturbed("after", after);
      if (one.reason.empty()) {
        keep_quiet_rounds(*one.before, before);
        keep_quiet_rounds(*one.after, after);
      } else {
        one.contrast = Contrast::disturbed;
      }
    }
    one.digest_changed = before.status == Status::passed && before.seed == after.seed &&
                         before.digest != after.digest;
    return one;
  }

  void judge(ComparedCase& one, double miss) const {
    const RoundSets rounds{one.before->rounds, one.after->rounds, result_.options.paired};
    const Estimate& ratio = one.ratio.emplace(rank_ratio(rounds, miss));
    one.contrast = contrast_of(ratio, result_.options.threshold);
    if (one.contrast != Contrast::unclear) {
      return;
    }
    const double least = std::log1p(result_.options.threshold);
    const double change = std::log(ratio.median);
    // A change must be told from none; a smaller one, from the threshold.
    const double margin = std::abs(change) >= least ? std::abs(change)
                                                    : std::max(least - std::abs(change), least / 2);
    const std::size_t taken = std::min(rounds.before.size(), rounds.after.size());
    one.rounds_needed = std::max(rounds_for_margin(rounds, miss, margin), taken + (taken + 1) / 2);
  }

  const RunRecord& before_;
  const RunRecord& after_;
  Comparison result_;
};

}  // namespace

Contrast contrast_of(const Estimate& ratio, double threshold) {
  if (!ratio.low || !ratio.high) {
    return Contrast::unclear;
  }
  const double least = std::log1p(threshold);
  if (std::abs(std::log(ratio.median)) >= least && (*ratio.low > 1 || *ratio.high < 1)) {
    return ratio.median > 1 ? Contrast::slower : Contrast::faster;
  }
  return std::log(*ratio.low) > -least && std::log(*ratio.high) < least ? Contrast::same
                                                                        : Contrast::unclear;
}

double miss_for(std::size_t intervals) {
  return 0.05 / static_cast<double>(std::max<std::size_t>(intervals, 1));
}

bool Comparison::has_finding() const {
  return std::ranges::any_of(
      cases, [](const ComparedCase& one) { return one.contrast <= Contrast::slower; });
}

bool Comparison::has_disturbed_case() const {
  return std::ranges::count(cases, Contrast::disturbed, &ComparedCase::contrast) > 0;
}

bool Comparison::tells_nothing() const {
  return std::ranges::count(cases, Contrast::not_compared, &ComparedCase::contrast) ==
         std::ssize(cases);
}

Comparison compare_runs(const RunRecord& before, const RunRecord& after,
                        const CompareOptions& options) {
  return Comparer(before, after, options).compare();
}

void require_comparable(const Comparison& comparison, const RunRecord& before,
                        const RunRecord& after) {
  if (comparison.cases.empty()) {
    const auto sample = [](const RunRecord& run) {
      return run.cases.empty()
                 ? "none"
                 : fmt::format("{} with seed {}", quote(run.cases[0].name), run.cases[0].seed);
    };
    throw InputError(
        fmt::format("no case matches between the two runs: the first has {}, and the second {}",
                    sample(before), sample(after)));
  }
  if (comparison.tells_nothing()) {
    throw InputError(fmt::format("no case can be compared; for {}, {}",
                                 quote(comparison.cases[0].name), comparison.cases[0].reason));
  }
}

}  // namespace twinbench::harness

#include "study/reproduction.hpp"

#include <fmt/format.h>

#include <deque>
#include <map>

#include "analysis/pooling.hpp"
#include "study/replay.hpp"

namespace twinbench::harness {
namespace {

std::string identity_of(const CaseRecord& record) {
  return fmt::format("{}\n{}\n{}", record.name, record.seed, format_values(record.conditions));
}

/// The rounds are not paired, so the bounds set each interval's end against the other's far end.
Estimate time_ratio(const Estimate& now, const Estimate& recorded) {
  Estimate ratio{now.median / recorded.median};
  if (now.low && now.high && recorded.low && recorded.high) {
    ratio.low = *now.low / *recorded.high;
    ratio.high = *now.high / *recorded.low;
  }
  return ratio;
}

class RepetitionJudge {
 public:
  RepetitionJudge(const RunRecord& now, const Catalog& catalog) : catalog_(catalog) {
    for (const CaseRecord& record : now.cases) {
      unmatched_[identity_of(record)].push_back(&record);
      if (!record.digest.empty() && record.status != Status::wrong) {
        witnesses_.emplace(family_at_point(record), &record);
      }
    }
  }

  Repetition judge(const CaseRecord& recorded) {
    Repetition result{&recorded};
    std::deque<const CaseRecord*>& candidates = unmatched_[identity_of(recorded)];
    if (candidates.empty()) {
      result.note = "its spec does not give this case here";
      return result;
    }
    const CaseRecord& now = *(result.now = candidates.front());
    candidates.pop_front();
    if (now.status == Status::passed && recorded.status == Status::passed && is_timed(now) &&
        is_timed(recorded)) {
      result.ratio = time_ratio(now.seconds->compute.estimate, recorded.seconds->compute.estimate);
    }
    result.witness = now.digest.empty() ? nullptr : &now;
    if (const auto other = witnesses_.find(family_at_point(now));
        now.status == Status::skipped && other != witnesses_.end()) {
      result.witness = other->second;
    }
    if (recorded.digest.empty() || result.witness == nullptr) {
      result.witness = nullptr;
      result.note = recorded.digest.empty() ? "the record has no outputs" : now.reason;
    } else if (result.witness->digest == recorded.digest) {
      result.bits = Bits::same;
    } else {
      explain_change(result);
    }
    return result;
  }

 private:
  [[nodiscard]] const Implementation& implementation_of(const CaseRecord& now) const {
    return catalog_.implementation(now.problem, now.implementation);
  }

  [[nodiscard]] std::pair<std::size_t, std::string> family_at_point(const CaseRecord& now) const {
    return {now.point, bit_family(implementation_of(now), catalog_)};
  }

  void explain_change(Repetition& result) const {
    const CaseRecord& recorded = *result.recorded;
    const CaseRecord& now = *result.now;
    const Implementation& implementation = implementation_of(now);
    result.bits = Bits::different;
    if (!implementation.repeatable) {
      result.bits = Bits::free;
      result.note = "it does not repeat its own bits";
    } else if (format_values(recorded.parameters) != format_values(now.parameters)) {
      result.note = "a default has changed: it ran with " + format_values(now.parameters, " ");
    } else if (implementation.same_bits_as.empty() &&
               format_values(recorded.settings) != format_values(now.settings)) {
      result.bits = Bits::free;
      result.note =
          "its bits may depend on its settings, which are now " + format_values(now.settings, " ");
    }
  }

  const Catalog& catalog_;
  std::map<std::string, std::deque<const CaseRecord*>> unmatched_;
  std::map<std::pair<std::size_t, std::string>, const CaseRecord*> witnesses_;
};

}  // namespace

Reproduction compare_repetition(const RunRecord& recorded, const RunRecord& now,
                                const Catalog& catalog, bool partial) {
  Reproduction reproduction{&recorded.header, &now.header, {}, find_differences(recorded, now)};
  RepetitionJudge judge(now, catalog);
  for (const CaseRecord& record : recorded.cases) {
    if (Repetition repetition = judge.judge(record); repetition.now != nullptr || !partial) {
      reproduction.cases.push_back(std::move(repetition));
    }
  }
  return reproduction;
}

}  // namespace twinbench::harness

#include "measure/guards/guards.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "measure/guards/call_times.hpp"

namespace twinbench::harness {
namespace {

// The calls of the first trial, in their order. More repetitions of the last one follow them.
constexpr std::size_t other_seed_call = 0;  // with the point's inputs; it also warms up
constexpr std::size_t challenge_call = 1;
constexpr std::size_t repeated_challenge_call = 2;
constexpr std::size_t own_call = 3;  // with the point's seed and inputs

constexpr const char* kept_answer =
    "it gave an earlier call's answer again, though {} had changed; so it keeps its result, "
    "returns early or has state left from the previous call";

class CaseGuard {
 public:
  CaseGuard(PreparedPoint& own, const PlannedCase& planned, const PilotFindings& pilot)
      : own_(own),
        planned_(planned),
        pilot_(pilot),
        repeatable_(planned.implementation->repeatable) {}

  GuardFindings examine(const Challenge& challenge) {
    const TrialResult first = run_trial(own_, planned_, first_trial(challenge), challenge);
    findings_.follows_seed = first[other_seed_call].digest != first[own_call].digest;
    const bool inputs_may_be_ignored = !challenge.inputs && !own_.inputs().layouts.empty() &&
                                       (!findings_.follows_seed || !repeatable_);
    const std::vector<std::function<std::optional<Check>()>> guards{
        [&] { return fault_seen_by_worker(first); },
        [&] { return judge_unseen_answers(first, challenge); },
        [&] { return judge_later_calls(first); },
        [&] { return time_unseen_calls(first, challenge); },
        [&] {
          return inputs_may_be_ignored ? unless_it_fails(&CaseGuard::try_changed_inputs)
                                       : std::nullopt;
        },
        [&] {
          return pilot_.own_transfers ? unless_it_fails(&CaseGuard::try_transfers_alone)
                                      : std::nullopt;
        }};
    for (auto guard = guards.begin(); guard != guards.end() && !findings_.fault; ++guard) {
      findings_.fault = (*guard)();
    }
    return findings_;
  }

 private:
  [[nodiscard]] std::uint64_t own_seed() const { return own_.point().point.seed; }

  /// Enough calls to meet a fault that comes every few calls, and more where they are cheap.
  [[nodiscard]] std::size_t consecutive_calls() const {
    constexpr double bytes_hashed_a_second = 2e9;
    constexpr double patience = 2;  // seconds, for the usual number
    constexpr double usual = 8;
    constexpr double most = 256;
    const double overhead = planned_.implementation->command.empty() ? 1e-4 : 1e-3;
    const double each = pilot_.call_seconds + overhead +
                        static_cast<double>(pilot_.output_bytes) / bytes_hashed_a_second;
    // Outputs that do not repeat need a check each.
    const double cheap = repeatable_ ? std::min(own_.point().measure.min_time / each, most) : 0;
    return static_cast<std::size_t>(
        std::max({own_call + 1.0, std::min(patience / each, usual), cheap}));
  }

  [[nodiscard]] Trial first_trial(const Challenge& challenge) const {
    TrialCall judged = challenge.call();
    judged.kept = challenge.judge != nullptr;
    Trial trial{.calls = {{.seed = unseen_seed(), .poisoned = true},
                          judged,
                          challenge.call(),
                          {.seed = own_seed(), .kept = !repeatable_}},
                .inspection = challenge.call()};
    trial.calls.resize(consecutive_calls(),
                       {.seed = own_seed(), .poisoned = true, .kept = !repeatable_});
    return trial;
  }

  static std::optional<Check> fault_seen_by_worker(const TrialResult& result) {
    return result.visit.faults.empty() ? std::nullopt : std::optional(result.visit.faults.front());
  }

  /// A statistical check fails a right answer now and then, so it takes two failures to convict.
  std::optional<Check> judge_unseen_answers(const TrialResult& first, const Challenge& challenge) {
    const std::string failures =
        challenge.judge ? first.failures(challenge_call, *challenge.judge) : "";
    if (failures.empty()) {
      return std::nullopt;
    }
    constexpr int further_seeds = 3;
    for (int tried = 0; tried < further_seeds; ++tried) {
      const Challenge next = prepare_challenge(own_);
      Trial trial = first_trial(next);
      trial.calls.resize(challenge_call + 1);
      trial.inspection.reset();
      if (next.judge &&
          !run_trial(own_, planned_, trial, next).failures(challenge_call, *next.judge).empty()) {
        const bool kept = first[challenge_call].digest == first[other_seed_call].digest;
        const std::string deed =
            kept ? fmt::format(kept_answer, challenge.inputs ? "the seed and inputs" : "the seed")
                 : "its answers are wrong for seeds and inputs that it has not seen";
        return Check{"unseen_answers", 1, 0,
                     fmt::format("{} (with seed {}, {})", deed, challenge.seed, failures)};
      }
    }
    findings_.flag = {"failed_once",
                      fmt::format("its answer was wrong with seed {}, and right with {} others: {}",
                                  challenge.seed, further_seeds + 1, failures)};
    return std::nullopt;
  }

  /// Why a call with the point's own seed and inputs gave a wrong answer; empty if it did not.
  std::string objection_to(const TrialResult& result, std::size_t call) {
    if (repeatable_) {
      return result[call].digest == pilot_.digest ? "" : "its outputs are not those of the first";
    }
    return result.failures(call, own_);
  }

  std::optional<Check> judge_later_calls(const TrialResult& first) {
    if (!objection_to(first, own_call).empty()) {
      const bool kept = first[own_call].digest == first[repeated_challenge_call].digest ||
                        first[own_call].digest == first[other_seed_call].digest;
      return Check{"fresh_state", 1, 0,
                   kept ? fmt::format(kept_answer, "the seed")
                        : "it answers differently after a call with another seed, so it has state "
                          "left from the previous call"};
    }
    for (std::size_t call = repeated_challenge_call; call < first.visit.snapshots.size(); ++call) {
      const bool changed = repeatable_ && first[call].digest != first[challenge_call].digest;
      const char* difference = changed ? "its outputs are not those of the call before" : "";
      const std::string objection = call >= own_call ? objection_to(first, call) : difference;
      if (!objection.empty()) {
        return Check{"every_call", 1, 0,
                     fmt::format("it goes wrong on some calls: on call {} in a row, {}", call + 1,
                                 objection)};
      }
    }
    return std::nullopt;
  }

  std::optional<Check> time_unseen_calls(const TrialResult& first, const Challenge& challenge) {
    const auto repeated = std::span(first.visit.snapshots).subspan(repeated_challenge_call);
    if (!is_suspiciously_slower(first[challenge_call].seconds,
                                std::ranges::min(repeated, {}, &Snapshot::seconds).seconds,
                                *planned_.implementation)) {
      return std::nullopt;
    }
    const auto another = [&] {
      return challenge.inputs ? prepare_challenge(own_) : Challenge{unseen_seed()};
    };
    return find_kept_results(own_, planned_, another, HUGE_VAL);
  }

  /// For a guard that asks what an implementation need not be ready for, so that a crash or a hang
  /// shows nothing.
  std::optional<Check> unless_it_fails(std::optional<Check> (CaseGuard::*guard)(double timeout)) {
    constexpr double least_timeout = 10;
    constexpr double calls_to_wait = 20;
    try {
      return (this->*guard)(least_timeout + calls_to_wait * pilot_.call_seconds);
    } catch (const WorkerFailure& failure) {
      failure.rethrow_if_killed();
      return std::nullopt;
    }
  }

  /// For a problem whose seed changes neither the inputs nor the answer. No check knows the answer
  /// for changed inputs, but it must not come back as the answer for the point's own.
  std::optional<Check> try_changed_inputs(double timeout) {
    const Challenge changed = perturb_inputs(own_);
    if (!changed.inputs) {
      return std::nullopt;
    }
    const TrialCall own{.seed = own_seed(), .kept = !repeatable_};
    const TrialResult result =
        run_trial(own_, planned_, {{changed.call(), own, own}}, changed, timeout);
    if (result[1].digest == result[0].digest && !objection_to(result, 1).empty()) {
      return Check{"fresh_state", 1, 0, fmt::format(kept_answer, "the inputs")};
    }
    // A cache in memory has seen neither of the first two calls, and one on disk the second.
    const double slower = std::max(result[0].seconds, result[1].seconds);
    if (!is_suspiciously_slower(slower, result[2].seconds, *planned_.implementation)) {
      return std::nullopt;
    }
    return find_kept_results(own_, planned_, [&] { return perturb_inputs(own_); }, timeout);
  }

  std::optional<Check> try_transfers_alone(double timeout) {
    const TrialCall without_run{.seed = own_seed(), .poisoned = true, .kept = true, .runs = false};
    const TrialResult result = run_trial(own_, planned_, {{without_run}}, {}, timeout);
    Pack pack(result.outputs.get());
    const auto is_blank = [](const ArrayView& array) {
      return std::ranges::all_of(array.bytes(), [](std::byte byte) { return byte == std::byte{}; });
    };
    const bool right = result[0].digest == pilot_.digest;
    if (!right || std::ranges::all_of(pack.map(result[0].arrays.value()), is_blank)) {
      return std::nullopt;
    }
    return Check{"work_in_run", 1, 0,
                 "it gives the answer without a call of run, so it does the work in upload or "
                 "download"};
  }

  PreparedPoint& own_;
  const PlannedCase& planned_;
  const PilotFindings& pilot_;
  bool repeatable_;
  GuardFindings findings_;
};

}  // namespace

GuardFindings guard_case(PreparedPoint& own, const PlannedCase& planned, const PilotFindings& pilot,
                         const Challenge& challenge) {
  return CaseGuard(own, planned, pilot).examine(challenge);
}

}  // namespace twinbench::harness

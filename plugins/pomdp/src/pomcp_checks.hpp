// Checking a batch of POMCP episodes. A search's own values are biased low, so the checks are of
// what it did: its trees' invariants, and whether its episodes follow the model's exact law.
#pragma once

#include <twinbench/pomdp/batch.hpp>
#include <twinbench/pomdp/detail/model_set.hpp>

#include <optional>
#include <span>
#include <vector>

#include "filters.hpp"
#include "rollout_checks.hpp"
#include "scores.hpp"

namespace twinbench::pomdp::detail {

template <class Element>
using ConstSpan = std::span<const Element>;
using ResultSpans = ResultArrays<ConstSpan>;

/// The most values of a batch whose episodes are tested against the model's law.
inline constexpr std::size_t most_tested_values = 16;

/// Whether the value numbered `job` is among them. They are spread evenly, from first to last.
bool is_tested(std::size_t job, std::size_t jobs);

/// Bounds on the returns of any planner that keeps to legal actions, where they can be had.
Expectation expect_pomcp(const Facts& facts, int horizon);

/// Of Tiger's traced episodes.
struct Regret {
  double optimum;
  double per_move;  // undiscounted
};

class PomcpJudge {
 public:
  PomcpJudge(const ResultSpans& results, const Batch& batch, std::size_t jobs);

  /// Checks one job. `expected` is empty unless it is tested.
  std::optional<Regret> add(std::size_t job, const Facts& facts, const Search& search,
                            const Expectation& expected);

  /// Requires the first traces of a job to be `plain`, which holds only those.
  void compare(std::size_t job, const Results& plain);

  [[nodiscard]] std::vector<Score> scores() const;

  [[nodiscard]] Totals totals(std::size_t job) const;

 private:
  struct Trace {
    std::size_t job;
    std::size_t episode;
    std::span<const std::int32_t> actions;
    std::span<const std::int32_t> observations;
    std::span<const float> rewards;
  };

  std::vector<Trace> whole_traces(std::size_t job, const Facts& facts);
  void judge_tree(const Trace& trace, const Search& search, const std::vector<bool>& legal);
  void judge_bounds(std::size_t job, const Expectation& expected);
  void replay(const std::vector<Trace>& traces, Filter& filter);
  Regret replay_tiger(const std::vector<Trace>& traces, const TigerParameters& tiger, bool tested);
  void note(const std::string& name, double value, std::size_t job);

  ResultSpans results_;
  Batch batch_;
  std::size_t jobs_;
  double tested_;
  Faults record_faults_;
  Faults tree_faults_;
  std::optional<Faults> history_faults_;
  std::optional<Faults> reference_faults_;
  std::vector<Score> worst_;
};

}  // namespace twinbench::pomdp::detail

#include "pomcp_checks.hpp"

#include <algorithm>
#include <cmath>

namespace twinbench::pomdp::detail {
namespace {

/// Adds up the branches that show the same. On an episode's last allowed move, an end is not seen.
/// Returns the number of comparisons.
std::size_t merge(const std::vector<Branch>& branches, bool last, std::vector<Branch>& merged) {
  merged.clear();
  std::size_t work = 0;
  std::size_t place = 0;
  for (Branch branch : branches) {
    branch.result.done = branch.result.done && !last;
    // Sights mostly come round in the same order, so the search goes on from the last one found.
    std::size_t tried = 0;
    for (; tried < merged.size() && merged[place].result != branch.result; ++tried) {
      place = place + 1 < merged.size() ? place + 1 : 0;
    }
    work += tried + 1;
    if (tried < merged.size()) {
      merged[place].probability += branch.probability;
    } else if (branch.probability > 0) {
      merged.push_back(branch);
    }
  }
  return work;
}

std::unique_ptr<Filter> filter_for(const Facts& facts) {
  if (facts.rocksample) {
    return make_filter(*facts.rocksample);
  }
  return facts.tabulate ? make_filter(facts.tabulate()) : nullptr;
}

/// Those of the first move, or none if they are not known.
std::vector<bool> first_legal_actions(const Facts& facts, const Search& search) {
  std::vector<bool> legal(facts.outline.actions, !facts.outline.lists_actions || facts.tiger);
  if (facts.rocksample) {
    const std::unique_ptr<Filter> filter = make_filter(*facts.rocksample);
    filter->restart();
    for (std::uint32_t action = 0; action < legal.size(); ++action) {
      legal[action] = filter->is_legal(action);
    }
  }
  for (std::uint32_t action = 0; search.informed && search.rollout_action < 0 &&
                                 action < std::min<std::size_t>(legal.size(), 32);
       ++action) {
    legal[action] = legal[action] && (facts.first_preferred >> action & 1) != 0;
  }
  return legal;
}

}  // namespace

bool is_tested(std::size_t job, std::size_t jobs) {
  constexpr std::size_t gaps = most_tested_values - 1;
  return job == 0 || job * gaps / (jobs - 1) != (job - 1) * gaps / (jobs - 1);
}

Expectation expect_pomcp(const Facts& facts, int horizon) {
  std::optional<SparseModel> model;
  if (constexpr std::size_t most_rocks = 11; !facts.rocksample) {
    model = matrices_of(facts);
  } else if (facts.rocksample->rocks.size() <= most_rocks) {
    // Legal actions are never penalised, and the bounds are far tighter without the penalty.
    RockSampleParameters lenient = *facts.rocksample;
    lenient.penalty = 0;
    model = matrices_of({.tabulate = [&] { return tabulate(lenient); }});
  }
  if (!model) {
    return {};
  }
  validate(*model);
  return {.bounds = bound_returns(*model, horizon),
          .rounding = rounding_of_return(largest_reward(*model), model->discount, horizon)};
}

PomcpJudge::PomcpJudge(const ResultSpans& results, const Batch& batch, std::size_t jobs)
    : results_(results),
      batch_(batch),
      jobs_(jobs),
      tested_(static_cast<double>(std::min(jobs, most_tested_values))) {}

std::optional<Regret> PomcpJudge::add(std::size_t job, const Facts& facts, const Search& search,
                                      const Expectation& expected) {
  const std::vector<Trace> traces = whole_traces(job, facts);
  const std::vector<bool> legal = first_legal_actions(facts, search);
  for (const Trace& trace : traces) {
    judge_tree(trace, search, legal);
  }
  const bool tested = is_tested(job, jobs_);
  if (const std::unique_ptr<Filter> filter = tested ? filter_for(facts) : nullptr) {
    replay(traces, *filter);
  }
  if (expected.bounds) {
    judge_bounds(job, expected);
  }
  return facts.tiger ? std::optional(replay_tiger(traces, *facts.tiger, tested)) : std::nullopt;
}

void PomcpJudge::compare(std::size_t job, const Results& plain) {
  Faults& faults = reference_faults_ ? *reference_faults_ : reference_faults_.emplace();
  const std::size_t columns = results_.root_visits.size() / results_.nodes.size();
  for (std::size_t episode = 0; episode < plain.nodes.size(); ++episode) {
    const std::size_t index = job * batch_.episodes + episode;
    const std::size_t row = job * batch_.traces + episode;
    const auto agree = [&](const auto& expected, const auto& found, std::size_t first) {
      const std::size_t size = expected.size() / plain.nodes.size();
      return std::equal(&expected[episode * size], &expected[episode * size] + size, &found[first]);
    };
    faults.require(agree(plain.returns, results_.returns, index) &&
                       agree(plain.lost_beliefs, results_.lost_beliefs, index) &&
                       agree(plain.actions, results_.actions, row * batch_.horizon) &&
                       agree(plain.observations, results_.observations, row * batch_.horizon) &&
                       agree(plain.rewards, results_.rewards, row * batch_.horizon) &&
                       agree(plain.root_visits, results_.root_visits, row * columns) &&
                       agree(plain.root_values, results_.root_values, row * columns) &&
                       agree(plain.nodes, results_.nodes, row),
                   "it is not what the plain solver plays", {{"value", job}, {"episode", episode}});
  }
}

std::vector<Score> PomcpJudge::scores() const {
  std::vector<Score> all{record_faults_.score("records"), tree_faults_.score("trees")};
  if (history_faults_) {
    all.push_back(history_faults_->score("histories"));
  }
  if (reference_faults_) {
    all.push_back(reference_faults_->score("plain_solver"));
  }
  all.insert(all.end(), worst_.begin(), worst_.end());
  return all;
}

Totals PomcpJudge::totals(std::size_t job) const {
  PairwiseSum sum;
  for (std::size_t index = job * batch_.episodes; index < (job + 1) * batch_.episodes; ++index) {
    sum.add(totals_of(results_.returns[index], results_.moves[index]));
  }
  return sum.result();
}

/// Checks that the arrays agree with one another, and returns the traces that are fit to replay.
std::vector<PomcpJudge::Trace> PomcpJudge::whole_traces(std::size_t job, const Facts& facts) {
  std::vector<Trace> traces;
  const double discount = facts.outline.discount;
  const double rounding = rounding_of_return(1, discount, batch_.horizon);
  for (std::size_t episode = 0; episode < batch_.episodes; ++episode) {
    const std::size_t index = job * batch_.episodes + episode;
    const int moves = results_.moves[index];
    bool whole = moves >= 1 && moves <= batch_.horizon && std::isfinite(results_.returns[index]) &&
                 results_.lost_beliefs[index] >= 0 && results_.lost_beliefs[index] < moves;
    record_faults_.require(whole, "its moves, return or lost beliefs are out of range",
                           {{"value", job}, {"episode", episode}});
    if (!whole || episode >= batch_.traces) {
      continue;
    }
    const std::size_t first = (job * batch_.traces + episode) * batch_.horizon;
    double total = 0;
    double largest = 0;
    for (int move = batch_.horizon - 1; move >= 0; --move) {
      const std::int32_t action = results_.actions[first + move];
      const std::int32_t observation = results_.observations[first + move];
      const double reward = results_.rewards[first + move];
      whole = whole && (move < moves ? action >= 0 && action < facts.outline.actions
                                     : action == -1 && observation == -1 && reward == 0);
      total = reward + discount * total;
      largest = std::max(largest, std::abs(reward));
    }
    whole = whole && std::isfinite(total) &&
            std::abs(total - results_.returns[index]) <= rounding * largest;
    record_faults_.require(whole, "its trace does not fit its moves and return",
                           {{"value", job}, {"episode", episode}});
    if (whole) {
      traces.push_back({job, episode, results_.actions.subspan(first, moves),
                        results_.observations.subspan(first, moves),
                        results_.rewards.subspan(first, moves)});
    }
  }
  return traces;
}

void PomcpJudge::judge_tree(const Trace& trace, const Search& search,
                            const std::vector<bool>& legal) {
  const auto require = [&](bool holds, const char* fault) {
    tree_faults_.require(holds, fault, {{"value", trace.job}, {"episode", trace.episode}});
  };
  const std::size_t row = trace.job * batch_.traces + trace.episode;
  const std::size_t columns = results_.root_visits.size() / results_.nodes.size();
  const auto visits = results_.root_visits.subspan(row * columns, columns);
  const auto values = results_.root_values.subspan(row * columns, columns);
  std::int64_t total = 0;
  bool repeated = false;
  bool skipped = false;
  std::size_t best = columns;
  for (std::size_t action = 0; action < columns; ++action) {
    require(visits[action] > 0 ? std::isfinite(values[action])
                               : visits[action] == 0 && values[action] == 0,
            "the root has a count or a value that cannot be");
    total += visits[action];
    repeated = repeated || visits[action] > 1;
    skipped = skipped || (visits[action] == 0 && action < legal.size() && legal[action]);
    best = visits[action] > 0 && (best == columns || values[action] > values[best]) ? action : best;
  }
  require(total == search.simulations, "the root's visits do not add up to the simulations");
  require(!(repeated && skipped), "an action was repeated before every legal one was tried");
  require(static_cast<std::size_t>(trace.actions[0]) == best,
          "the action that was played is not the first with the root's highest value");
  require(results_.nodes[row] >= 1 && results_.nodes[row] <= search.simulations + 1,
          "the tree must have a root, and at most one more node for each simulation");
}

void PomcpJudge::judge_bounds(std::size_t job, const Expectation& expected) {
  const ReturnBounds& bounds = *expected.bounds;
  for (std::size_t episode = 0; episode < batch_.episodes; ++episode) {
    const double total = results_.returns[job * batch_.episodes + episode];
    record_faults_.require(
        total >= bounds.lowest - expected.rounding && total <= bounds.highest + expected.rounding,
        "no episode can have its return", {{"value", job}, {"episode", episode}});
  }
  const double score = upper_bound_score(totals(job).mean(batch_.episodes), batch_.episodes, bounds,
                                         expected.rounding);
  note("upper_bound", std::sqrt(std::max(score * score - 2 * std::log(tested_), 0.0)), job);
}

void PomcpJudge::replay(const std::vector<Trace>& traces, Filter& filter) {
  // It stops by what it has seen so far, which leaves the bounds valid.
  constexpr double most_work = 1e8;
  double work = 0;
  Faults& faults = history_faults_ ? *history_faults_ : history_faults_.emplace();
  Surprises rewards;
  Surprises sights;
  std::vector<Branch> branches;
  std::vector<Chances> reward_law;
  std::vector<Chances> sight_law;
  const auto horizon = static_cast<std::size_t>(batch_.horizon);
  for (const Trace& trace : traces) {
    filter.restart();
    for (std::size_t move = 0; move < trace.actions.size() && work < most_work / tested_; ++move) {
      const bool last = move + 1 == horizon;
      const StepResult result{trace.observations[move], trace.rewards[move],
                              move + 1 == trace.actions.size() && !last};
      faults.require(filter.is_legal(trace.actions[move]), "it took an action that is not legal",
                     {{"value", trace.job}, {"episode", trace.episode}});
      work += static_cast<double>(merge(filter.predict(trace.actions[move]), last, branches));
      double probability = 0;
      reward_law.clear();
      sight_law.clear();
      for (const Branch& branch : branches) {
        probability = branch.result == result ? branch.probability : probability;
        reward_law.push_back({branch.result.reward, branch.probability});
        sight_law.push_back({branch.probability, branch.probability});
      }
      faults.require(probability > 0, "the model cannot give one of its steps",
                     {{"value", trace.job}, {"episode", trace.episode}});
      if (probability == 0) {
        break;
      }
      rewards.add(result.reward, reward_law);
      sights.add(probability, sight_law);
      if (move + 1 < trace.actions.size()) {
        filter.update(result);
      }
    }
  }
  if (!traces.empty()) {
    note("rewards", rewards.score(tested_), traces[0].job);
    note("observations", sights.score(tested_), traces[0].job);
  }
}

// An episode's return, plus its discounted regrets, less the optimum, is the sum over its moves of
// the discounted surprise in the reward plus the value of the next belief.
Regret PomcpJudge::replay_tiger(const std::vector<Trace>& traces, const TigerParameters& tiger,
                                bool tested) {
  const TigerSolution solution(tiger, batch_.horizon);
  const double tiger_reward = static_cast<float>(tiger.tiger_reward);
  const double escape_reward = static_cast<float>(tiger.escape_reward);
  Surprises surprises;
  std::vector<Chances> law(2);
  double regret = 0;
  double moves = 0;
  for (const Trace& trace : traces) {
    int lead = 0;
    double weight = 1;
    for (int move = 0; move < std::ssize(trace.actions); ++move, ++moves) {
      const auto action = static_cast<std::uint32_t>(trace.actions[move]);
      regret += solution.value(move, lead) - solution.action_value(move, lead, action);
      const double left = solution.belief(lead);
      double gained = 0;
      if (action == Tiger::listen) {
        const double heard_left = left * tiger.accuracy + (1 - left) * (1 - tiger.accuracy);
        law[0] = {weight * tiger.discount * solution.value(move + 1, lead + 1), heard_left};
        law[1] = {weight * tiger.discount * solution.value(move + 1, lead - 1), 1 - heard_left};
        gained = law[trace.observations[move] == 0 ? 0 : 1].value;
        lead += trace.observations[move] == 0 ? 1 : -1;
      } else {
        const double danger = action == Tiger::open_left ? left : 1 - left;
        law[0] = {weight * tiger_reward, danger};
        law[1] = {weight * escape_reward, 1 - danger};
        gained = weight * trace.rewards[move];
        lead = 0;
      }
      surprises.add(gained, law);
      weight *= tiger.discount;
    }
  }
  if (tested && !traces.empty()) {
    note("optimum", surprises.score(tested_), traces[0].job);
  }
  return {solution.optimum(), regret / moves};
}

/// Keeps the worst score of each name.
void PomcpJudge::note(const std::string& name, double value, std::size_t job) {
  const Score score{name, value, jobs_ > 1 ? "value " + std::to_string(job) : ""};
  const auto known = std::find_if(worst_.begin(), worst_.end(),
                                  [&](const Score& one) { return one.name == name; });
  if (known == worst_.end()) {
    worst_.push_back(score);
  } else if (!(value <= known->value) && !std::isnan(known->value)) {
    *known = score;
  }
}

}  // namespace twinbench::pomdp::detail

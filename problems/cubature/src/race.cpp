#include "race.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

namespace twinbench::cubature::detail {
namespace {

/// Above this the rule's 2^d corners leave it too few regions to be a second opinion.
constexpr int most_dimensions_for_the_rule = 14;

/// Of the winner's work, which the other method must have had.
constexpr double fair_share = 0.125;

/// In one dimension the rule's own points are the best witness. These make 16 equal regions, and an
/// integrand that needs few more has given no cause for doubt.
constexpr Count points_that_cover_a_line = 500;
constexpr Count points_without_doubt = 1100;

}  // namespace

Race::Race(const Plan& plan, Backend& backend) : plan_(plan), backend_(backend) {
  const Count memory = plan.options.max_memory;
  if (plan.options.method == Method::automatic) {
    const bool rule = plan.dimensions <= most_dimensions_for_the_rule;
    enter(rule ? Method::adaptive : Method::suave, memory - memory / 4);
    enter(Method::vegas, memory / 4);
  } else {
    enter(plan.options.method, memory);
  }
}

void Race::enter(Method method, Count memory) {
  if (method == Method::adaptive) {
    candidates_.push_back({method, backend_.adaptive(plan_, memory)});
    return;
  }
  const StrataLimits limits = strata_limits(plan_, method, memory);
  std::unique_ptr<SamplingRefiner> own = sampler(plan_, limits, backend_.strata(plan_, limits));
  sampler_ = own.get();
  candidates_.push_back({method, std::move(own)});
}

bool Race::begin(const Task& task, const Goal& goal) {
  goal_ = goal;
  is_settled_ = false;
  least_witness_ = 0;
  for (Candidate& candidate : candidates_) {
    candidate.task = task;
    // Suave's first generations are those of vegas, which would be no second opinion.
    candidate.task.stream.seed ^= candidate.method == Method::suave ? ~Word{0} : 0;
    candidate.progress = no_progress();
    candidate.progress.paused = true;
    candidate.stuck = false;
  }
  Candidate& first = candidates_.front();
  first.refiner->start(first.task);
  if (candidates_.size() == 1) {
    return false;
  }
  if (first.method == Method::adaptive) {
    give_head_start(first);
    is_settled_ = first.failed() || (plan_.dimensions == 1 && first.is_done() &&
                                     first.progress.evaluations <= points_without_doubt);
  }
  if (is_settled_) {
    return false;
  }
  sampler_->start(candidates_.back().task);
  return first.method == Method::adaptive && glance();
}

/// It goes on alone while it should end soon, were its error to fall as a smooth integrand's does.
void Race::give_head_start(Candidate& rule) {
  constexpr double order = 12;      // of the error in a region's width, a little hopefully
  constexpr double overstated = 8;  // since the error of a few large regions is overestimated
  const Count first = std::min(backend_.pace().head_start, goal_.limit / 8);
  const Count horizon = std::min(backend_.pace().horizon, goal_.limit / 4);
  Goal goal = goal_;
  goal.pause = first;
  goal.least = plan_.dimensions == 1 ? std::min(points_that_cover_a_line, first) : goal_.least;
  for (;; goal.pause = 2 * rule.progress.evaluations) {
    rule.progress = rule.refiner->advance(goal);
    const double growth = std::pow(std::max(shortfall(rule), 1.0), plan_.dimensions / order);
    const auto spent_alone = static_cast<double>(rule.progress.evaluations);
    if (!rule.progress.paused || 2 * rule.progress.evaluations > horizon ||
        !(spent_alone * growth < overstated * static_cast<double>(horizon))) {
      return;
    }
  }
}

/// A glance that resolves the mass which the rule has seen would resolve more of the same kind.
bool Race::glance() {
  constexpr int most_level = 15;
  constexpr Count rule_points_for_each = 32;
  constexpr double resolved = 0.25;
  const Candidate& rule = candidates_.front();
  Candidate& witness = candidates_.back();
  int level = backend_.pace().glance_level;
  while (level < most_level &&
         (replicates * rule_points_for_each << (level + 1)) < rule.progress.evaluations) {
    ++level;
  }
  if (Count{replicates} << level > (goal_.limit - spent()) / 4) {
    return false;
  }
  witness.progress = sampler_->glance(level);
  bool is_concentrated = false;
  bool agrees = true;
  for (int component = 0; component < plan_.components; ++component) {
    const Estimate& claim = rule.progress.totals[component];
    const Estimate& seen = witness.progress.totals[component];
    is_concentrated = is_concentrated || !(seen.error < resolved * seen.magnitude);
    agrees = agrees && std::abs(seen.value - claim.value) <=
                           std::max(goal_.tolerance(claim), claim.error) + seen.error / 2;
  }
  const bool is_doubtful = !witness.failed() && (is_concentrated || !agrees);
  is_settled_ = !witness.failed() && !is_doubtful && rule.is_done();
  least_witness_ = is_doubtful ? 4 * witness.cost() : 0;
  return is_doubtful;
}

Outcome Race::finish() {
  Candidate* winner = &candidates_.front();
  if (candidates_.size() == 1) {
    winner->progress = winner->refiner->advance(goal_);
  } else if (!is_settled_) {
    winner = &run();
  }
  Outcome outcome{winner->progress, winner->method, {}};
  if (winner->progress.fault != no_fault) {
    outcome.where = winner->refiner->locate(winner->progress.fault);
  }
  return outcome;
}

/// Whether the one behind should work next. Each is expected to need its cost so far times its
/// shortfall, and the one that should need far more gets only a fair share.
bool Race::is_due(const Candidate& other, const Candidate& leader) const {
  constexpr double far_more = 3;
  const double ratio = other.cost() * shortfall(other) / (leader.cost() * shortfall(leader));
  double share = 1;
  if (other.has_estimate() && !leader.is_done()) {
    share = ratio > far_more ? fair_share : share;
    share = ratio < 1 / far_more ? 1 / fair_share : share;
  }
  return other.cost() < share * leader.cost();
}

Count Race::spent() const {
  Count total = 0;
  for (const Candidate& candidate : candidates_) {
    total += candidate.progress.evaluations;
  }
  return total;
}

/// How many tolerances its worst error is.
double Race::shortfall(const Candidate& candidate) const {
  double worst = 0;
  for (int component = 0; component < plan_.components; ++component) {
    const Estimate& total = candidate.progress.totals[component];
    const double tolerance = goal_.tolerance(total);
    worst = std::max(worst, tolerance > 0 ? total.error / tolerance : HUGE_VAL);
  }
  return worst;
}

/// Lower is better. One that has reached rounding error is beaten only by one that has converged.
double Race::rank(const Candidate& candidate) const {
  const bool at_rounding = candidate.progress.status == Status::rounding;
  return at_rounding ? std::min(shortfall(candidate), 1.0) : shortfall(candidate);
}

/// Whether `witness` has found that `claimant` is outside the tolerance. The bound of a sampler
/// holds either way. The rule's may fail, but a sampler goes wrong only by missing a peak, so the
/// rule is heard only if it has seen more.
bool Race::contradicts(const Candidate& witness, const Candidate& claimant) const {
  for (int component = 0; component < plan_.components; ++component) {
    const Estimate& claim = claimant.progress.totals[component];
    const Estimate& other = witness.progress.totals[component];
    const double margin = std::max(goal_.tolerance(claim), claim.error);
    const double gap = std::abs(other.value - claim.value);
    constexpr double nearly_all = 0.99;
    constexpr double rule_error_margin = 4;  // since the rule's error is only an estimate
    const bool one_sign = std::abs(claim.value) > nearly_all * claim.magnitude;
    const bool saw_less =
        other.magnitude < 0.5 * claim.magnitude || (one_sign && other.value / claim.value < 1);
    if (witness.method == Method::adaptive
            ? gap > margin + rule_error_margin * other.error && !saw_less
            : gap > margin + other.error && other.magnitude > 0) {
      return true;
    }
  }
  return false;
}

/// Lets it go on until its `cost` reaches `until`. If it is `doubted`, it must first work on
/// every region, whatever its own estimate says.
void Race::take_turn(Candidate& candidate, double until, bool doubted) {
  const Count before = candidate.progress.evaluations;
  const Count least = candidate.method == Method::adaptive ? goal_.least : 0;
  const double pause = std::min(std::ceil(until / candidate.price()), 0x1p62);
  candidate.progress = candidate.refiner->advance(
      {goal_.rtol, goal_.atol, goal_.limit - spent() + before, static_cast<Count>(pause),
       std::max(least, doubted ? before + 1 : 0), goal_.zeros});
  candidate.stuck = candidate.progress.evaluations == before;
}

/// The winner, if one has converged and the other does not contradict it.
Race::Candidate* Race::find_winner(Candidate& leader, Candidate& other) const {
  for (const auto& [claimant, witness] : {std::pair(&leader, &other), {&other, &leader}}) {
    const bool claims = claimant->converged() || (claimant == &leader && claimant->is_done());
    if (claims && !(witness->has_estimate() && contradicts(*witness, *claimant))) {
      return claimant;
    }
  }
  return nullptr;
}

/// The two take turns. The first to converge wins,
/// once the other has had a fair share and does not contradict it. If it does, both go on until
/// they agree.
Race::Candidate& Race::run() {
  constexpr double growth = 1.5;  // of a method's work in one turn
  const auto turn = static_cast<double>(backend_.pace().turn);
  for (;;) {
    const bool second_leads = rank(candidates_[1]) < rank(candidates_[0]);
    Candidate& leader = candidates_[second_leads ? 1 : 0];
    Candidate& other = candidates_[second_leads ? 0 : 1];
    if (leader.failed() || other.failed()) {
      return leader.failed() ? leader : other;
    }
    const bool claimed = leader.is_done();
    const double due =
        std::max(fair_share * leader.cost(), other.method == Method::vegas ? least_witness_ : 0);
    if (claimed && other.progress.paused && other.cost() < due) {
      take_turn(other, due, false);
      continue;
    }
    if (Candidate* winner = find_winner(leader, other)) {
      return *winner;
    }
    const auto can_go_on = [claimed](const Candidate& candidate) {
      return !candidate.stuck && (candidate.progress.paused || (claimed && candidate.is_done()));
    };
    Candidate& next =
        can_go_on(other) && (is_due(other, leader) || !can_go_on(leader)) ? other : leader;
    if (!can_go_on(next)) {
      return give_up(leader, other);
    }
    take_turn(next, std::max(growth * next.cost(), turn), next.is_done());
  }
}

Race::Candidate& Race::give_up(Candidate& leader, const Candidate& other) const {
  if (shortfall(leader) <= 1 || leader.is_done()) {
    for (int component = 0; component < plan_.components; ++component) {
      Estimate& total = leader.progress.totals[component];
      total.error += std::abs(total.value - other.progress.totals[component].value);
    }
    leader.progress.status = Status::budget_spent;
  }
  return leader;
}

}  // namespace twinbench::cubature::detail

// From a box and options to a result: the change of variables, and the race of two methods in
// `automatic`.
#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "refiner.hpp"

namespace twinbench::cubature::detail {
namespace {

/// Above this the rule's 2^d corners leave it too few regions to be a second opinion.
constexpr int most_dimensions_for_the_rule = 14;

struct Folded {
  Domain domain;
  double sign;  ///< 0 for a box without volume
};

Folded fold(const Box& box) {
  Folded folded{{box.dimensions(), 0, 0, {}, {}, {}}, 1};
  Domain& domain = folded.domain;
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const auto [lower, upper] = std::minmax(box.lower[axis], box.upper[axis]);
    folded.sign *= box.lower[axis] > box.upper[axis] ? -1 : 1;
    folded.sign *= lower == upper ? 0 : 1;
    domain.lower[axis] = lower;
    domain.upper[axis] = upper;
    if (std::isinf(lower) || std::isinf(upper)) {
      (std::isinf(lower) && std::isinf(upper) ? domain.whole_lines : domain.half_lines) |= 1U
                                                                                           << axis;
      domain.anchor[axis] = std::isinf(lower) ? upper : lower;
      domain.lower[axis] = std::isinf(lower) ? -1 : 0;
      domain.upper[axis] = std::isinf(upper) ? 1 : 0;
    }
  }
  return folded;
}

struct Candidate {
  Method method;
  std::unique_ptr<Refiner> refiner;
  Task task{};
  Progress progress{};
  bool stuck = false;  ///< its last turn did nothing

  [[nodiscard]] bool failed() const { return progress.status == Status::non_finite; }
  /// Whether it sees no need for more work, or no use in it.
  [[nodiscard]] bool is_done() const { return converged() || progress.status == Status::rounding; }
  [[nodiscard]] bool converged() const { return progress.status == Status::converged; }
  [[nodiscard]] bool has_estimate() const { return is_finite(progress.totals[0].error); }
  /// A lattice's point takes about this many times as long as a rule's, for a cheap integrand.
  [[nodiscard]] double price() const { return method == Method::adaptive ? 1 : 4; }
  [[nodiscard]] double cost() const { return price() * static_cast<double>(progress.evaluations); }
};

class GeneralSolver final : public Solver {
 public:
  GeneralSolver(const Plan& plan, std::unique_ptr<Backend> backend)
      : plan_(plan), backend_(std::move(backend)) {
    const Count memory = plan.options.max_memory;
    if (plan.options.method == Method::automatic) {
      const bool rule = plan.dimensions <= most_dimensions_for_the_rule;
      enter(rule ? Method::adaptive : Method::suave, memory - memory / 4);
      enter(Method::vegas, memory / 4);
    } else {
      enter(plan.options.method, memory);
    }
  }

  Result solve(const void* integrand, const Box& box, RandomStream stream) override {
    validate(box);
    if (box.dimensions() != plan_.dimensions) {
      throw std::invalid_argument("the box has " + std::to_string(box.dimensions()) +
                                  " dimensions, but the integrator was made for " +
                                  std::to_string(plan_.dimensions));
    }
    const auto [domain, sign] = fold(box);
    if (sign == 0) {
      const std::vector<double> zeros(plan_.components);
      return {Status::converged, zeros, zeros, 0, candidates_.front().method};
    }
    for (Candidate& candidate : candidates_) {
      // Suave's first generations are those of vegas, which would be no second opinion.
      candidate.task = {
          integrand,
          domain,
          {candidate.method == Method::suave ? ~stream.seed : stream.seed, stream.id}};
      candidate.refiner->start(candidate.task);
      candidate.progress = no_progress();
      candidate.progress.paused = true;
      candidate.stuck = false;
    }
    const Options& options = plan_.options;
    goal_ = {options.rtol, options.atol, options.max_evaluations, options.max_evaluations, 0};
    if (candidates_.size() == 1) {
      candidates_.front().progress = candidates_.front().refiner->advance(goal_);
      return result_of(candidates_.front(), sign);
    }
    return result_of(race(), sign);
  }

 private:
  void enter(Method method, Count memory) {
    if (method == Method::adaptive) {
      candidates_.push_back({method, backend_->adaptive(plan_, memory)});
    } else {
      const StrataLimits limits = strata_limits(plan_, method, memory);
      candidates_.push_back({method, sampler(plan_, limits, backend_->strata(plan_, limits))});
    }
  }

  [[nodiscard]] Count spent() const {
    Count total = 0;
    for (const Candidate& candidate : candidates_) {
      total += candidate.progress.evaluations;
    }
    return total;
  }

  /// How many tolerances its worst error is.
  [[nodiscard]] double shortfall(const Candidate& candidate) const {
    double worst = 0;
    for (int component = 0; component < plan_.components; ++component) {
      const Estimate& total = candidate.progress.totals[component];
      const double tolerance = goal_.tolerance(total);
      worst = std::max(worst, tolerance > 0 ? total.error / tolerance : HUGE_VAL);
    }
    return worst;
  }

  /// Lower is better. One that has reached rounding error is beaten only by one that has converged.
  [[nodiscard]] double rank(const Candidate& candidate) const {
    const bool at_rounding = candidate.progress.status == Status::rounding;
    return at_rounding ? std::min(shortfall(candidate), 1.0) : shortfall(candidate);
  }

  /// Whether `witness` has found that `claimant` is outside the tolerance. The bound of a sampler
  /// holds either way. The rule's may fail, but a sampler goes wrong only by missing a peak, so the
  /// rule is heard only if it has seen more.
  [[nodiscard]] bool contradicts(const Candidate& witness, const Candidate& claimant) const {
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
  void take_turn(Candidate& candidate, double until, bool doubted) {
    const Count before = candidate.progress.evaluations;
    const double pause = std::min(std::ceil(until / candidate.price()), 0x1p62);
    candidate.progress =
        candidate.refiner->advance({goal_.rtol, goal_.atol, goal_.limit - spent() + before,
                                    static_cast<Count>(pause), doubted ? before + 1 : 0});
    candidate.stuck = candidate.progress.evaluations == before;
  }

  /// The winner, if one has converged and the other does not contradict it.
  Candidate* find_winner(Candidate& leader, Candidate& other) const {
    for (const auto& [claimant, witness] : {std::pair(&leader, &other), {&other, &leader}}) {
      const bool claims = claimant->converged() || (claimant == &leader && claimant->is_done());
      if (claims && !(witness->has_estimate() && contradicts(*witness, *claimant))) {
        return claimant;
      }
    }
    return nullptr;
  }

  /// The two take turns with about equal time, unless one is far ahead. The first to converge wins,
  /// once the other has had a fair share and does not contradict it. If it does, both go on until
  /// they agree.
  Candidate& race() {
    constexpr double fair_share = 0.125;
    constexpr double far_ahead = 100;
    constexpr double growth = 1.5;  // of a method's work in one turn
    const auto turn = static_cast<double>(backend_->turn());
    for (;;) {
      const bool second_leads = rank(candidates_[1]) < rank(candidates_[0]);
      Candidate& leader = candidates_[second_leads ? 1 : 0];
      Candidate& other = candidates_[second_leads ? 0 : 1];
      if (leader.failed() || other.failed()) {
        return leader.failed() ? leader : other;
      }
      const bool claimed = leader.is_done();
      if (claimed && other.progress.paused && other.cost() < fair_share * leader.cost()) {
        take_turn(other, fair_share * leader.cost(), false);
        continue;
      }
      if (Candidate* winner = find_winner(leader, other)) {
        return *winner;
      }
      const auto can_go_on = [claimed](const Candidate& candidate) {
        return !candidate.stuck && (candidate.progress.paused || (claimed && candidate.is_done()));
      };
      const bool outrun = !claimed && shortfall(other) > far_ahead * shortfall(leader);
      const bool others_turn = other.cost() < (outrun ? 2 * fair_share : 1) * leader.cost();
      Candidate& next = can_go_on(other) && (others_turn || !can_go_on(leader)) ? other : leader;
      if (!can_go_on(next)) {
        return give_up(leader, other);
      }
      take_turn(next, std::max(growth * next.cost(), turn), next.is_done());
    }
  }

  Candidate& give_up(Candidate& leader, const Candidate& other) const {
    if (shortfall(leader) <= 1 || leader.is_done()) {
      for (int component = 0; component < plan_.components; ++component) {
        Estimate& total = leader.progress.totals[component];
        total.error += std::abs(total.value - other.progress.totals[component].value);
      }
      leader.progress.status = Status::budget_spent;
    }
    return leader;
  }

  Result result_of(Candidate& candidate, double sign) const {
    const Progress& progress = candidate.progress;
    Result result{progress.status, {}, {}, spent(), candidate.method};
    const bool failed = progress.status == Status::non_finite;
    for (int component = 0; component < plan_.components; ++component) {
      const Estimate& total = progress.totals[component];
      result.integral.push_back(failed ? std::numeric_limits<double>::quiet_NaN()
                                       : sign * total.value);
      result.error.push_back(failed || total.magnitude == 0 ? HUGE_VAL : total.error);
    }
    if (progress.status == Status::budget_spent && progress.evaluations > 0 &&
        std::all_of(progress.totals, progress.totals + plan_.components,
                    [](const Estimate& total) { return total.magnitude == 0; })) {
      result.status = Status::only_zeros;
    }
    if (progress.fault != no_fault) {
      result.where = candidate.refiner->locate(progress.fault);
      for (int axis = 0; axis < plan_.dimensions; ++axis) {
        result.where[axis] = unfold(candidate.task.domain, axis, result.where[axis]).position;
      }
    }
    return result;
  }

  Plan plan_;
  std::unique_ptr<Backend> backend_;
  std::vector<Candidate> candidates_;
  Goal goal_{};
};

}  // namespace

Progress no_progress() {
  Progress progress{{}, 0, Status::budget_spent, false, no_fault};
  std::ranges::fill(progress.totals, Estimate{0, HUGE_VAL, 0, 0});
  return progress;
}

Count region_capacity(const Plan& plan, Count points, Count memory, Count bytes_each) {
  constexpr Count most = Count{1} << 27;  // that a fault can name
  const Count affordable = plan.options.max_evaluations / (2 * points) + 2;
  return std::clamp<Count>(std::min(memory / bytes_each, affordable), 1, most);
}

std::vector<double> rule_point(const Rule& rule, std::span<const Interval> box, int point) {
  std::vector<double> coordinates(box.size());
  for (int axis = 0; axis < std::ssize(box); ++axis) {
    coordinates[axis] = box[axis].centre + box[axis].radius * rule.node(point, axis);
  }
  return coordinates;
}

std::unique_ptr<Solver> make_solver(const Plan& plan, std::unique_ptr<Backend> backend) {
  return std::make_unique<GeneralSolver>(plan, std::move(backend));
}

}  // namespace twinbench::cubature::detail

// From a box and options to a result: the pieces, their changes of variable, and their sum.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "race.hpp"
#include "survey/bad_points.hpp"
#include "survey/ends.hpp"

namespace twinbench::cubature::detail {
namespace {

/// With a smaller budget, all of it goes to the method.
constexpr Count least_budget_for_probes = 1000;

class GeneralSolver final : public Solver {
 public:
  GeneralSolver(const Plan& plan, std::unique_ptr<Backend> backend)
      : plan_(plan),
        backend_(std::move(backend)),
        race_(plan, *backend_),
        probe_(plan, *backend_) {}

  Result solve(const void* integrand, const Box& box, RandomStream stream) override {
    validate(box, plan_);
    auto [whole, sign] = whole_piece(box);
    if (sign == 0) {
      const std::vector<double> zeros(plan_.components);
      const Method method = plan_.options.method;
      return {Status::converged, zeros, zeros, 0,
              method == Method::automatic ? Method::adaptive : method};
    }
    const Count budget = plan_.options.max_evaluations;
    probe_.start(integrand, budget < least_budget_for_probes ? 0 : budget / 4);
    task_ = {integrand, {}, stream};
    raced_ = 0;
    survey_.reset();
    pieces_ = {std::move(whole)};
    if (is_unbounded(box) || plan_.scrutiny > 1) {
      take_survey(0);
    }
    return result_of(integrate(), sign);
  }

 private:
  /// The sum over the pieces.
  struct Sum {
    Outcome outcome;
    double sizes[max_components];   ///< of the pieces' values
    double doubts[max_components];  ///< the part of the errors that is due to the ends
  };

  [[nodiscard]] Count spent() const { return raced_ + probe_.evaluations(); }

  [[nodiscard]] Count left() const {
    return std::max<Count>(plan_.options.max_evaluations - spent(), 0);
  }

  void replace(std::size_t index, const std::vector<Piece>& parts) {
    pieces_.insert(pieces_.erase(pieces_.begin() + static_cast<Count>(index)), parts.begin(),
                   parts.end());
  }

  /// Replaces a piece by those that suit its peaks. False if it already did.
  bool take_survey(std::size_t index) {
    Piece piece = pieces_[index];
    survey_ = survey_of(probe_, piece.box, plan_);
    piece.peaks = survey_->peaks;
    const std::vector<Piece> parts = divide(probe_, std::move(piece), survey_->least_mass);
    replace(index, parts);
    std::vector<Change> changes;
    choose_changes(parts.front(), changes);
    return parts.size() > 1 || parts.front().points_for_ridges() > 0 ||
           std::ranges::any_of(
               changes, [](const Change& change) { return change.form != Change::interval; });
  }

  /// Pieces may cancel, and then they are integrated again to a finer tolerance.
  Outcome integrate() {
    constexpr int most_attempts = 5;
    const Goal goal{plan_.options.rtol, plan_.options.atol, 0, 0, 0};
    Sum sum = integrate_pieces(1);
    double strictness = 1;
    for (int attempt = 1; sum.outcome.progress.status == Status::converged; ++attempt) {
      Progress& progress = sum.outcome.progress;
      bool is_within = true;
      bool is_hopeless = attempt == most_attempts;
      strictness /= 2;
      for (int component = 0; component < plan_.components; ++component) {
        const double tolerance = goal.tolerance(progress.totals[component]);
        if (!(progress.totals[component].error <= tolerance)) {
          is_within = false;
          is_hopeless = is_hopeless || !(sum.doubts[component] < 0.9 * tolerance);
          strictness = std::min(strictness, (tolerance - sum.doubts[component]) /
                                                (goal.rtol * sum.sizes[component] + goal.atol));
        }
      }
      if (is_within || is_hopeless) {
        progress.status = is_within ? Status::converged : Status::rounding;
        break;
      }
      Sum finer = integrate_pieces(strictness);
      if (!(finer.outcome.progress.totals[0].error <= progress.totals[0].error) &&
          finer.outcome.progress.status == Status::budget_spent) {
        progress.status = Status::budget_spent;
        break;
      }
      sum = std::move(finer);
    }
    return std::move(sum.outcome);
  }

  /// A piece that adds little to those before it needs few digits.
  [[nodiscard]] Goal goal_for(std::size_t index, const Sum& before, double strictness) const {
    Goal goal{plan_.options.rtol * strictness, plan_.options.atol * strictness, left(), 0, 0};
    if (pieces_.size() > 1) {
      const double known = *std::min_element(before.sizes, before.sizes + plan_.components);
      goal.atol = std::max(goal.atol, goal.rtol * known) / static_cast<double>(2 * pieces_.size());
      goal.rtol /= 2;
      // Once the budget has proved too small, each of the rest should at least get an estimate.
      const auto rest = static_cast<Count>(pieces_.size() - index);
      goal.limit /=
          before.outcome.progress.status == Status::converged ? std::min<Count>(rest, 2) : rest;
      constexpr Count enough_for_zeros = 1 << 17;
      if (survey_ && pieces_[index].peaks.empty()) {
        goal.zeros = enough_for_zeros;
      }
    }
    goal.pause = goal.limit;
    // A tail that curves, and so grows thin where infinity is compressed, escapes the survey.
    constexpr Count points_for_tails = 1 << 17;
    const bool has_tails =
        pieces_.size() == 1 && plan_.dimensions > 1 && is_unbounded(pieces_[0].box);
    goal.least =
        std::min(std::max(pieces_[index].points_for_ridges(), has_tails ? points_for_tails : 0),
                 goal.limit / 8);
    return goal;
  }

  Sum integrate_pieces(double strictness) {
    Sum sum{{{{}, 0, Status::converged, false, no_fault}, {}, {}}, {}, {}};
    for (std::size_t index = 0; index < pieces_.size();) {
      choose_changes(pieces_[index], changes_);
      const double doubt = bend_ends(probe_, pieces_[index].box, changes_);
      std::optional<Outcome> own = run_race(index, goal_for(index, sum, strictness), doubt);
      if (own && own->progress.status == Status::non_finite) {
        if (own->where.empty() || !avoid(index, own->where)) {
          sum.outcome = std::move(*own);
          return sum;
        }
      } else if (own) {
        add(*own, doubt, sum);
        sum.outcome.method = index++ == 0 ? own->method : sum.outcome.method;
      }
    }
    Progress& total = sum.outcome.progress;
    if (std::any_of(total.totals, total.totals + plan_.components,
                    [](const Estimate& one) { return one.magnitude == 0; }) &&
        total.status == Status::converged) {
      total.status = Status::only_zeros;
    }
    return sum;
  }

  /// Nothing, if it has found that the piece must be replaced.
  std::optional<Outcome> run_race(std::size_t index, Goal goal, double doubt) {
    const Domain domain = domain_of(pieces_[index].box, changes_);
    task_.domain = domain;
    task_.domain.changes = domain.has_changes() ? backend_->place(changes_) : nullptr;
    constexpr double most_doubt = 1e-3;  // to which a hopeless integral is still estimated
    goal.rtol = std::max(goal.rtol, std::min(doubt, most_doubt));
    if (race_.begin(task_, goal) && !survey_) {
      raced_ += race_.spent();
      probe_.limit_to(left() / 2);
      const Count before = probe_.evaluations();
      if (take_survey(index)) {
        return std::nullopt;
      }
      raced_ -= race_.spent();
      race_.lower_budget(probe_.evaluations() - before);
    }
    Outcome outcome = race_.finish();
    raced_ += race_.spent();
    probe_.limit_to(left() / 2);
    for (int axis = 0; axis < std::ssize(outcome.where); ++axis) {
      outcome.where[axis] = unfold(domain, axis, outcome.where[axis]).position;
    }
    return outcome;
  }

  /// Replaces a piece by some that do without the bad point. False if there are none.
  bool avoid(std::size_t index, const std::vector<double>& where) {
    constexpr std::size_t most_pieces = 1024;
    std::vector<Piece> parts;
    if (is_isolated(probe_, pieces_[index], where)) {
      parts = step_around(probe_, pieces_[index], where, survey_ ? survey_->least_mass : -HUGE_VAL);
    } else if (survey_) {
      parts = cut_off_tails(*survey_, pieces_[index], where);
    } else {
      take_survey(index);
      return true;
    }
    if (parts.empty() || pieces_.size() >= most_pieces) {
      return false;
    }
    replace(index, parts);
    return true;
  }

  void add(const Outcome& own, double doubt, Sum& sum) const {
    Progress& total = sum.outcome.progress;
    for (int component = 0; component < plan_.components; ++component) {
      Estimate estimate = own.progress.totals[component];
      sum.sizes[component] += std::abs(estimate.value);
      sum.doubts[component] += doubt * estimate.magnitude;
      estimate.error += doubt * estimate.magnitude;
      total.totals[component] += estimate;
    }
    total.evaluations += own.progress.evaluations;
    // Among several pieces, one may well be empty.
    if (total.status == Status::converged &&
        (own.progress.status != Status::only_zeros || pieces_.size() == 1)) {
      total.status = own.progress.status;
    }
  }

  [[nodiscard]] Result result_of(Outcome outcome, double sign) const {
    const Progress& progress = outcome.progress;
    Result result{progress.status, {}, {}, spent(), outcome.method, std::move(outcome.where)};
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
    return result;
  }

  Plan plan_;
  std::unique_ptr<Backend> backend_;
  Race race_;
  Probe probe_;
  Task task_{};
  Count raced_ = 0;
  std::optional<Survey> survey_;
  std::vector<Piece> pieces_;
  std::vector<Change> changes_;
};

}  // namespace

std::unique_ptr<Solver> make_solver(const Plan& plan, std::unique_ptr<Backend> backend) {
  return std::make_unique<GeneralSolver>(plan, std::move(backend));
}

}  // namespace twinbench::cubature::detail

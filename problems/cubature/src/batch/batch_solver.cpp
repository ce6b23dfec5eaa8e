#include "batch_solver.hpp"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "../survey/pieces.hpp"
#include "../survey/survey.hpp"

namespace twinbench::cubature::detail {
namespace {

/// Beyond this a member is not small.
constexpr int most_dimensions_in_a_slot = 8;

}  // namespace

SlotSizes::SlotSizes(const Plan& plan, const Rule& rule)
    : cover_bits(plan.dimensions == 2 ? 4 : std::min(plan.dimensions + 1, 3)),
      most_cuts(plan.dimensions == 1 ? 8 : 128),
      pending(2 * Count{most_cuts}),
      line(Count{rule.layout.starts[0]} * plan.components) {
  const Count region_bytes =
      plan.dimensions * bytes_of<Interval> + plan.components * bytes_of<Estimate> + 1;
  const Count pending_bytes =
      pending * (8 * (line + Count{plan.components} * (summed_orbits + 1)) + 4);
  const Count room =
      std::min({Count{plan.dimensions == 1 ? 96 : 4096},
                Count{plan.options.max_evaluations} / (4 * Count{rule.layout.points}),
                (plan.options.max_memory / 2 - pending_bytes) / region_bytes});
  const bool uses_rule =
      plan.options.method == Method::automatic || plan.options.method == Method::adaptive;
  capacity = uses_rule && plan.dimensions <= most_dimensions_in_a_slot && room >= 1 << cover_bits
                 ? static_cast<int>(room)
                 : 0;
  bytes = capacity * region_bytes + pending_bytes;
}

BasicBatchSolver::BasicBatchSolver(const Plan& own_plan, std::unique_ptr<Backend> backend)
    : plan(own_plan),
      hard_plan(plan),
      rule(plan.dimensions),
      sizes(plan, rule),
      backend_(std::move(backend)),
      probe_(plan, *backend_) {
  hard_plan.options.max_evaluations -= 2 * Count{sizes.capacity} * rule.layout.points;
}

MemberPool BasicBatchSolver::pool_for(const Domain& domain) const {
  MemberPool pool{};
  pool.weights = rule.weights;
  pool.domain = domain;
  pool.goal = {plan.options.rtol, plan.options.atol, 0, 0, 0};
  pool.cover_bits = sizes.cover_bits;
  pool.capacity = sizes.capacity;
  pool.most_cuts = sizes.most_cuts;
  pool.points = rule.layout.points;
  return pool;
}

/// An unbounded box is centred on the peaks of the first, the middle and the last member.
void BasicBatchSolver::choose_shared_changes(Integrands integrands, const Box& box) {
  Piece whole{box};
  for (const std::size_t member : {std::size_t{0}, integrands.count / 2, integrands.count - 1}) {
    if (is_unbounded(box)) {
      probe_.start(integrands[member], plan.options.max_evaluations);
      const Survey survey = survey_of(probe_, box, plan);
      const auto top = std::ranges::max_element(survey.peaks, {}, &Peak::mass);
      whole.peaks.insert(whole.peaks.end(), top, top + (survey.peaks.empty() ? 0 : 1));
    }
  }
  choose_changes(whole, changes_);
}

/// They lie beyond what the first regions see well, out to where a mode of the others' width shows.
std::vector<double> BasicBatchSolver::far_pairs(const Box& box) const {
  constexpr double inward = 0.8;
  const std::size_t dimensions = changes_.size();
  const std::size_t pairs = dimensions == 1 ? 128 : 512;
  const double octaves = dimensions == 1 ? 8 : 4;
  std::vector<double> points(2 * pairs * dimensions);
  Scatter scatter(0);
  for (std::size_t pair = 0; pair < pairs; ++pair) {
    const double reach =
        std::exp2(1 + octaves * static_cast<double>(pair) / static_cast<double>(pairs));
    const double side = pair % 2 == 0 ? -1 : 1;
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
      const Change& change = changes_[axis];
      double* own = &points[2 * (axis * pairs + pair)];
      double offset = reach * change.scale * (dimensions == 1 ? side : scatter.between(-1, 1));
      offset = change.form == Change::half_line ? std::copysign(offset, change.scale) : offset;
      own[0] = change.origin + inward * offset;
      own[1] = change.origin + offset;
      if (change.form == Change::interval) {
        own[0] = own[1] = scatter.between(change.origin, change.end);
      } else if (!(own[1] > box.lower[axis] && own[1] < box.upper[axis])) {
        own[0] = own[1] = at_log_odds(change, 0).position;
      }
    }
  }
  return points;
}

const BatchResult& BasicBatchSolver::solve(Integrands integrands, const Box& box,
                                           RandomStream stream) {
  validate(box, plan);
  if (integrands.count > BatchResult::max_members) {
    throw std::invalid_argument("a batch has at most 2^24 members, not " +
                                std::to_string(integrands.count));
  }
  const auto [whole, sign] = whole_piece(box);
  const std::size_t components = result.components = plan.components;
  result.status.assign(integrands.count, sign == 0 ? Status::converged : Status::budget_spent);
  result.integral.assign(integrands.count * components, 0);
  result.error.assign(integrands.count * components, 0);
  result.evaluations.assign(integrands.count, 0);
  result.hard.clear();
  if (sign != 0 && integrands.count > 0 && sizes.capacity > 0) {
    choose_shared_changes(integrands, whole.box);
    Domain domain = domain_of(whole.box, changes_);
    domain.changes = domain.has_changes() ? backend_->place(changes_) : nullptr;
    solve_small(integrands, domain,
                domain.has_changes() ? far_pairs(whole.box) : std::vector<double>());
  }
  if (sign < 0) {
    std::ranges::for_each(result.integral, [](double& value) { value = -value; });
  }
  std::vector<std::size_t> members;
  for (std::size_t member = 0; member < integrands.count; ++member) {
    if (result.status[member] != Status::converged) {
      members.push_back(member);
      result.hard.try_emplace(result.hard.end(), member);
    }
  }
  solve_hard(integrands, box, stream, members);
  for (auto& [member, own] : result.hard) {
    own.evaluations = result.evaluations[member] += own.evaluations;
    result.status[member] = own.status;
    std::ranges::copy(own.integral, &result.integral[member * components]);
    std::ranges::copy(own.error, &result.error[member * components]);
  }
  return result;
}

}  // namespace twinbench::cubature::detail

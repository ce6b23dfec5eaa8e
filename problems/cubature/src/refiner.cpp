#include "refiner.hpp"

#include <algorithm>
#include <span>
#include <vector>

namespace twinbench::cubature::detail {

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

}  // namespace twinbench::cubature::detail

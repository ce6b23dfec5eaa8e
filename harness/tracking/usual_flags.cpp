#include "tracking/usual_flags.hpp"

#include <algorithm>
#include <map>

#include "tracking/trend.hpp"

namespace twinbench::harness {
namespace {

FlagKinds kinds_of_most(std::span<const FlagKinds> points) {
  std::map<std::string, std::size_t> counts;
  FlagKinds kinds;
  for (const FlagKinds& point : points) {
    for (const std::string& kind : point) {
      if (2 * ++counts[kind] > points.size()) {
        kinds.insert(kind);
      }
    }
  }
  return kinds;
}

}  // namespace

std::vector<bool> comparable_points(std::span<const FlagKinds> points) {
  FlagKinds usual = kinds_of_most(points);
  const FlagKinds early =
      kinds_of_most(points.first(std::min(points.size(), fewest_points_to_judge)));
  std::erase_if(usual, [&](const std::string& kind) { return !early.contains(kind); });
  std::vector<bool> counts(points.size());
  bool usual_follows = false;
  for (std::size_t index = points.size(); index-- > 0;) {
    const bool is_usual = points[index] == usual;
    counts[index] = is_usual || (!usual_follows && std::ranges::includes(usual, points[index]));
    usual_follows = usual_follows || is_usual;
  }
  return counts;
}

}  // namespace twinbench::harness

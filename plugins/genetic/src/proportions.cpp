#include "proportions.hpp"

#include <twinbench/plugin_common/detail/scores.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace twinbench::genetic::detail {

void Proportion::add(bool happened, double least, double most) {
  trials_ += 1;
  events_ += happened ? 1 : 0;
  least_ += std::clamp(least, 0.0, 1.0);
  most_ += std::clamp(most, 0.0, 1.0);
}

double Proportion::score(double slack) const {
  const double expected = std::clamp(events_, least_, std::max(least_, most_));
  const double seen = std::clamp(expected, events_ - slack, events_ + slack);
  return plugins::scores::binomial_score(seen, expected, trials_);
}

std::string Proportion::describe() const {
  return fmt::format("{:.0f} of {:.0f}, against {:g} expected", events_, trials_,
                     std::clamp(events_, least_, std::max(least_, most_)));
}

Proportion& Proportions::add(std::string events) {
  return proportions_.emplace_back(Named{std::move(events), {}}).proportion;
}

void Proportions::report(const sdk::Checking& point, const std::string& name, double slack) const {
  const auto worst = std::ranges::max_element(
      proportions_, {}, [&](const Named& named) { return named.proportion.score(slack); });
  point.add_check(name, worst->proportion.score(slack), proportion_limit,
                  worst->events + ": " + worst->proportion.describe());
}

}  // namespace twinbench::genetic::detail

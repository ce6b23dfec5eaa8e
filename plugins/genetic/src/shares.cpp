#include "shares.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

namespace twinbench::genetic::detail {

void Share::add(bool happened, double least, double most) {
  trials_ += 1;
  events_ += happened ? 1 : 0;
  least_ += std::clamp(least, 0.0, 1.0);
  most_ += std::clamp(most, 0.0, 1.0);
}

double Share::score(double slack) const {
  const double expected = std::clamp(events_, least_, std::max(least_, most_));
  const double seen = std::clamp(expected, events_ - slack, events_ + slack);
  const auto term = [](double count, double mean) {
    return count > 0 ? count * std::log(count / mean) : 0;
  };
  return std::sqrt(2 *
                   std::max(term(seen, expected) + term(trials_ - seen, trials_ - expected), 0.0));
}

std::string Share::describe() const {
  return std::to_string(std::llround(events_)) + " of " + std::to_string(std::llround(trials_)) +
         ", against " + brief(std::clamp(events_, least_, std::max(least_, most_))) + " expected";
}

Share& Shares::add(std::string events) {
  return shares_.emplace_back(Named{std::move(events), {}}).share;
}

void Shares::report(const sdk::Checking& point, const std::string& name, double slack) const {
  const auto worst = std::ranges::max_element(
      shares_, {}, [&](const Named& named) { return named.share.score(slack); });
  point.add_check(name, worst->share.score(slack), score_limit,
                  worst->events + ": " + worst->share.describe());
}

std::string brief(double value) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%g", value);
  return text.data();
}

}  // namespace twinbench::genetic::detail

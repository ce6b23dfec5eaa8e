#include "law.hpp"

#include <boost/math/distributions/poisson.hpp>

#include <algorithm>

#include "in_double.hpp"

namespace twinbench::poisson_checks {

Law poisson_law(double rate) {
  if (rate == 0) {
    return {0, {1.0}};
  }
  constexpr double negligible = 1e-30;
  const boost::math::poisson_distribution<double, InDouble> distribution(rate);
  const auto mode = static_cast<std::int64_t>(rate);
  Law law{mode + 1, {}};
  const auto append = [&](std::int64_t count) {
    const double probability = pdf(distribution, static_cast<double>(count));
    if (probability > negligible) {
      law.probabilities.push_back(probability);
    }
    return probability > negligible;
  };
  while (law.first > 0 && append(law.first - 1)) {
    --law.first;
  }
  std::ranges::reverse(law.probabilities);
  for (std::int64_t count = mode + 1; append(count);) {
    ++count;
  }
  return law;
}

std::vector<int> group_cells(const Law& law, double least) {
  std::vector<int> groups;
  int group = 0;
  double filled = 0;
  for (const double probability : law.probabilities) {
    groups.push_back(group);
    filled += probability;
    if (filled >= least) {
      ++group;
      filled = 0;
    }
  }
  // The cells after the last full group join it.
  for (int& assigned : groups) {
    assigned = std::min(assigned, std::max(group - 1, 0));
  }
  return groups;
}

}  // namespace twinbench::poisson_checks

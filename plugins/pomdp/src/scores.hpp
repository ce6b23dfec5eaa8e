// The scores and the rounding that are particular to returns and to episodes.
#pragma once

#include <twinbench/plugin_common/detail/scores.hpp>
#include <twinbench/pomdp/exact.hpp>

#include <vector>

namespace twinbench::pomdp::detail {

using namespace plugins::scores;

/// For a mean of returns that should be at most `bounds.best_mean`.
double upper_bound_score(double mean, double count, const ReturnBounds& bounds, double rounding);

/// The most by which summing in float can move a return whose rewards are at most `largest`.
double rounding_of_return(double largest, double discount, int horizon);

/// One value that a step could have given, and its chance given all that came before.
struct Chances {
  double value;
  double probability;
};

/// A sum of surprises: what each step gave, less its mean given all that came before. Freedman's
/// inequality bounds it whatever the agent does, so long as it cannot see the future or the state.
class Surprises {
 public:
  void add(double value, const std::vector<Chances>& law);

  /// `rivals` is the number of such sums of which the worst is taken.
  [[nodiscard]] double score(double rivals) const;

 private:
  double sum_ = 0;
  double variance_ = 0;
  double reach_ = 0;
};

}  // namespace twinbench::pomdp::detail

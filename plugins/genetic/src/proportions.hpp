// The one statistical test behind every sampling check: whether independent events, each of a known
// chance, happened about as often as they should.
#pragma once

#include <twinbench/sdk.hpp>

#include <deque>
#include <string>

namespace twinbench::genetic::detail {

class Proportion {
 public:
  /// Counts a trial whose chance lay from `least` to `most`.
  void add(bool happened, double least, double most);

  /// The score of the events seen against the nearest number that the chances allow, once `slack`
  /// events are forgiven.
  [[nodiscard]] double score(double slack) const;

  [[nodiscard]] std::string describe() const;

 private:
  double trials_ = 0;
  double events_ = 0;
  double least_ = 0;
  double most_ = 0;
};

/// A case has at most 128 proportions, so all their sides together exceed this less than once in a
/// million.
inline constexpr double proportion_limit = 6.3;

/// A check on several proportions, whose value is the worst score.
class Proportions {
 public:
  /// The result lasts as long as this does.
  Proportion& add(std::string events);

  void report(const sdk::Checking& point, const std::string& name, double slack) const;

 private:
  struct Named {
    std::string events;
    Proportion proportion;
  };
  std::deque<Named> proportions_;
};

}  // namespace twinbench::genetic::detail

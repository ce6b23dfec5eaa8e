// The one statistical test behind every sampling check: whether independent events, each of a known
// chance, happened about as often as they should.
#pragma once

#include <twinbench/sdk.hpp>

#include <deque>
#include <string>

namespace twinbench::genetic::detail {

class Share {
 public:
  /// Its chance lay from `least` to `most`.
  void add(bool happened, double least, double most);

  /// sqrt(2 n KL), of the share seen against the nearest that the chances allow, once `slack`
  /// events are forgiven. By theorem 1 of Hoeffding (1963), each side exceeds z with a chance of at
  /// most exp(-z^2 / 2), however few the trials.
  [[nodiscard]] double score(double slack) const;

  [[nodiscard]] std::string describe() const;

 private:
  double trials_ = 0;
  double events_ = 0;
  double least_ = 0;
  double most_ = 0;
};

/// A case has at most 128 shares, so all their sides together pass this less than once in a
/// million.
inline constexpr double score_limit = 6.3;

/// A check on several shares, whose value is the worst score.
class Shares {
 public:
  /// The result lasts as long as this does.
  Share& add(std::string events);

  void report(const sdk::Checking& point, const std::string& name, double slack) const;

 private:
  struct Named {
    std::string events;
    Share share;
  };
  std::deque<Named> shares_;
};

/// As short as a stream writes it.
std::string brief(double value);

}  // namespace twinbench::genetic::detail

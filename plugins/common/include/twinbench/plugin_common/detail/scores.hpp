// The scores by which the statistical checks say how surprising a result is.
//
// Each is sqrt(-2 ln p), where p bounds the chance that a right implementation gives a result as
// extreme. With many samples that is the usual number of standard deviations. Unlike that number it
// stays valid with few: one side of a score exceeds s with probability at most exp(-s^2 / 2).
#pragma once

#include <twinbench/sdk.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <utility>

namespace twinbench::plugins::scores {

/// A right implementation exceeds this on one side of one score with probability at most 1.5e-8.
inline constexpr double score_limit = 6;

struct Score {
  std::string name;
  double value = 0;
  std::string detail{};
  double limit = score_limit;
};

/// Adds a check for each score.
void report(const sdk::Checking& point, const std::vector<Score>& scores);

/// The score of a result whose chance is at most exp(-exponent).
double score_of(double exponent);

/// Chernoff's bound for the mean, `observed`, of `draws` independent draws that take `values` with
/// `probabilities`.
double mean_score(std::span<const double> values, std::span<const double> probabilities,
                  double observed, double draws);

/// Bernstein's bound for a mean of `count` independent terms that lies `excess` beyond what is
/// expected. A term has `variance`, and is at most `reach` from its own mean.
double bounded_mean_score(double excess, double count, double variance, double reach);

/// The score of one Poisson draw, such as the total of many.
double poisson_score(double observed, double expected);

/// The score of the number of events in independent trials. By theorem 1 of Hoeffding (1963), it
/// holds even if their chances differ.
double binomial_score(double events, double expected, double trials);

/// The score of a statistic that follows the chi-square law. Only large ones are surprising.
double chi_square_score(double statistic, double degrees_of_freedom);

/// Counts the faults that no right implementation has, and describes the first.
class Faults {
 public:
  /// The parts of the output in which a fault lies, such as {{"run", 3}, {"child", 7}}. One
  /// without a name is left out.
  using Place = std::initializer_list<std::pair<const char*, std::size_t>>;

  void require(bool holds, const char* fault, Place place = {}) {
    if (!holds && count_++ == 0) {
      describe(fault, place);
    }
  }

  void forbid(bool found, const char* fault, Place place = {}) { require(!found, fault, place); }

  [[nodiscard]] double count() const { return count_; }
  [[nodiscard]] Score score(const std::string& name) const { return {name, count_, first_, 0}; }

 private:
  void describe(const char* fault, Place place);

  double count_ = 0;
  std::string first_;
};

}  // namespace twinbench::plugins::scores

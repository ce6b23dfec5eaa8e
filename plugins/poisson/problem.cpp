// The question: its parameters, its oracle and its checks.
#include <algorithm>

#include "law.hpp"
#include "parts.hpp"
#include "verdict.hpp"

namespace twinbench::poisson_plugin {
namespace {

namespace checks = poisson_checks;

void prepare(const sdk::Preparation& point) {
  const std::int64_t samples = point.integer("samples");
  point.add_output<std::int32_t>("counts", {samples});
  point.set_work(static_cast<double>(samples), "samples");

  const checks::Law law = checks::poisson_law(point.real("rate"));
  point.add_oracle<std::int64_t>("first", {})[0] = law.first;
  std::ranges::copy(
      law.probabilities,
      point.add_oracle<double>("probabilities", {std::ssize(law.probabilities)}).begin());
}

void check(const sdk::Checking& point) {
  const auto counts = point.output<std::int32_t>("counts");
  const auto probabilities = point.oracle<double>("probabilities");
  const checks::Law law{point.oracle<std::int64_t>("first")[0],
                        {probabilities.begin(), probabilities.end()}};
  const checks::Verdict verdict = checks::judge_one_rate(point.real("rate"), law, counts);
  for (const checks::Score& score : verdict.scores) {
    point.add_check(score.name, score.value, checks::score_limit, score.detail);
  }
  point.add_metric("mean", verdict.moments.mean);
  point.add_metric("variance", verdict.moments.variance);
}

}  // namespace

sdk::Problem problem() {
  return {
      .name = "poisson",
      .summary = "Independent draws from the Poisson distribution",
      .parameters =
          {sdk::real("rate", 10, "the mean of each draw").range(0, 1e6),
           sdk::integer("samples", 1'000'000, "the number of draws").range(1, 0x1p40).size()},
      .outputs = {{"counts", "the draws: int32[samples]"}},
      .checks = {{"range", "the smallest and largest draws are plausible"},
                 {"chi_square", "the histogram, in groups of at least 100 expected draws"},
                 {"coarse_chi_square", "the histogram, in at most 32 groups"},
                 {"mean", "the total of the draws, against its exact law"},
                 {"variance", "the second moment"},
                 {"skewness", "the third moment; finds a rounded normal from 1,000 x rate draws"},
                 {"neighbours", "rank correlation at distances of 1, 2 and 4"}},
      .metrics = {{"mean", "the mean of the draws"}, {"variance", "their sample variance"}},
      .prepare = prepare,
      .check = check};
}

}  // namespace twinbench::poisson_plugin

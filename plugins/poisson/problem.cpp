// The question: its parameters, its oracle and its checks.
#include "oracle.hpp"
#include "parts.hpp"
#include "point.hpp"
#include "rates.hpp"
#include "verdict.hpp"

namespace twinbench::poisson_plugin {
namespace {

namespace checks = poisson_checks;

void prepare(const sdk::Preparation& point) {
  const std::int64_t samples = point.integer("samples");
  point.add_output<std::int32_t>("counts", {samples});
  point.set_work(static_cast<double>(samples), "samples");
  const auto set_bytes_each = [&](std::size_t bytes) {
    point.set_cost({.bytes = static_cast<double>(samples) * static_cast<double>(bytes)});
  };

  if (has_rate_array(point)) {
    with_precision(point, [&]<class Real>(Real /*zero*/) {
      set_bytes_each(sizeof(Real) + sizeof(std::int32_t));
      if (const std::span<const Real> rates = add_rate_array<Real>(point); point.needs_oracle()) {
        add_laws(point, checks::tabulate(rates));
      }
    });
  } else if (point.needs_oracle()) {
    set_bytes_each(sizeof(std::int32_t));
    add_laws(point, {{point.real("rate"), checks::poisson_law(point.real("rate"))}});
  }
}

checks::SampleScores judge(const sdk::Checking& point) {
  const auto counts = point.output<std::int32_t>("counts");
  const checks::Laws laws = read_laws(point);
  if (!point.has_input("rates")) {
    return checks::judge_one_rate(point.real("rate"), laws.at(point.real("rate")), counts);
  }
  return with_precision(point, [&]<class Real>(Real /*zero*/) {
    return checks::judge_own_rates(point.input<Real>("rates"), laws, counts);
  });
}

void check(const sdk::Checking& point) {
  const checks::SampleScores verdict = judge(point);
  checks::report(point, verdict.scores);
  point.add_metric("mean", verdict.moments.mean);
  point.add_metric("variance", verdict.moments.variance);
}

}  // namespace

sdk::Problem problem() {
  return {
      .name = "poisson",
      .summary = "Independent draws from the Poisson distribution",
      .parameters = {sdk::real("rate", sdk::no_default, "the mean of each draw; 10 unless given")
                         .range(0, poisson::max_rate),
                     sdk::real("rate_max", sdk::no_default,
                               "gives each draw its own rate, log-uniform from `rate` to this")
                         .range(0, poisson::max_rate),
                     sdk::file("rates",
                               "a .npy file with a rate for each draw, in place of `rate`"),
                     sdk::integer("samples", sdk::no_default,
                                  "the number of draws; 1e6, or the size of `rates`")
                         .range(1, 0x1p40)
                         .size(),
                     sdk::choice("method", "auto",
                                 {"auto", "table", "inversion", "count", "ahrens_dieter"},
                                 "auto is table for one rate, else inversion; peers use their own"),
                     sdk::choice("precision", sdk::no_default, {"float", "double"},
                                 "of rates and arithmetic; float unless the rates need double")},
      .inputs = {{"rates", "with `rate_max` or `rates`: float32 or float64[samples]"}},
      .outputs = {{"counts", "the draws: int32[samples]"}},
      .checks = {{"range", "the smallest and largest draws are plausible"},
                 {"chi_square", "the histogram, in groups of at least 100 expected draws"},
                 {"coarse_chi_square", "the histogram, in at most 32 groups"},
                 {"mean", "the total of the draws, against its exact law"},
                 {"variance", "the second moment"},
                 {"skewness", "the third moment; finds a rounded normal from 1,000 x rate draws"},
                 {"neighbours", "rank correlation at distances of 1, 2 and 4"}},
      .metrics = {{"mean", "the mean of the draws"}, {"variance", "their sample variance"}},
      .random = true,
      .resolve = resolve_rates,
      .prepare = prepare,
      .check = check,
      .admit = admit_rates};
}

}  // namespace twinbench::poisson_plugin

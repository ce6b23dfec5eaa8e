#include "checks.hpp"

#include <twinbench/plugin_common/batch.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "expectation.hpp"
#include "plain_filter.hpp"
#include "point.hpp"
#include "simulation_check.hpp"

namespace twinbench::particle_filter::detail {
namespace {

/// How many estimated standard deviations to allow each of `count` numbers. With a spread from 32
/// runs, Student's tail is below (1 + t^2 / 31)^-15.5, which this keeps under 1e-8 for them all.
double deviations_for(double count) {
  constexpr double freedom = plain_runs - 1;
  return std::max(10.0, std::sqrt(freedom * (std::pow(count / 1e-8, 2 / freedom) - 1)));
}

class Judge {
 public:
  Judge(const Family& family, const sdk::Checking& point)
      : point_(point),
        family_(family),
        steps_(point.integer("steps")),
        variables_(family.variables.size()),
        particles_(point.integer("particles")),
        replicates_(point.integer("filters")),
        recording_(recording_of(family, point, steps_)),
        log_likelihoods_(point.output<double>("log_likelihood")),
        means_(if_given("means")),
        sizes_(if_given("effective_sizes")),
        running_(if_given("running_log_likelihood")) {}

  /// These hold for any filter, so passing them alone shows little.
  void check_form() {
    compare("valid", 0, 0, 0, [] { return ""; });
    for (std::size_t filter = 0; filter < log_likelihoods_.size(); ++filter) {
      const double estimate = log_likelihoods_[filter];
      if (!running_.empty()) {
        const double last = running_[(filter + 1) * steps_ - 1];
        const bool agree =
            last == estimate || std::abs(last - estimate) <= rounding_of(estimate, steps_);
        compare("valid", agree && estimate < HUGE_VAL ? 0 : 1, 0, 0, [&] {
          return fmt::format(
              "filter {} has the log-likelihood {:.9g}, and its running one ends at {:.9g}", filter,
              estimate, last);
        });
      }
      for (std::size_t step = 0; !sizes_.empty() && step < steps_; ++step) {
        const double size = sizes_[filter * steps_ + step];
        const bool sound = size == 0
                               ? estimate == -HUGE_VAL
                               : size > 0.999 && size < 1.001 * static_cast<double>(particles_);
        compare("valid", sound && estimate < HUGE_VAL ? 0 : 1, 0, 0, [&] {
          return fmt::format(
              "filter {} has the log-likelihood {:.9g}, and at step {} the effective size {:.9g}",
              filter, estimate, step, size);
        });
      }
    }
    with_precision(point_, [&]<class Real>(Real /*zero*/) {
      for (std::size_t row = 0; row < recording_.times.size() * log_likelihoods_.size(); ++row) {
        check_snapshot<Real>(row);
      }
    });
  }

  void check_against(const Expectation& expected) {
    const std::size_t first = expected.value * replicates_;
    const auto estimates = log_likelihoods_.subspan(first, replicates_);
    if (expected.log_likelihood == -HUGE_VAL) {
      const double highest = *std::ranges::max_element(estimates);
      compare("log_likelihood", highest == -HUGE_VAL ? 0 : 1, 0, 0, [&] {
        return fmt::format("filter {} on has {:.9g} for impossible data", first, highest);
      });
      return;
    }
    const double scale = std::sqrt(expected.plain_particles / static_cast<double>(particles_));
    const double oracle_scale = expected.exact ? 0 : 1 / std::sqrt(plain_runs);
    const double spread = expected.spread * std::hypot(scale, oracle_scale);
    const double rounding = rounding_of(expected.log_likelihood, expected.steps);
    const std::vector<double> held = estimates_after(expected);
    const auto all = static_cast<double>(log_likelihoods_.size());
    for (std::size_t filter = first; filter < first + replicates_; ++filter) {
      if (!held.empty()) {
        compare("log_likelihood", held[filter - first], expected.log_likelihood,
                deviations_for(all) * spread + rounding, [&] {
                  return fmt::format(
                      "filter {}{}", filter,
                      expected.exact ? ", against the exact value" : ", against plain filters");
                });
      }
      if (expected.steps < steps_ && std::isfinite(expected.lowest)) {
        compare("whole_series", log_likelihoods_[filter],
                std::midpoint(expected.lowest, expected.highest),
                (expected.highest - expected.lowest) / 2,
                [&] { return fmt::format("filter {}", filter); });
      }
      check_means(expected, filter, std::hypot(scale, oracle_scale));
      check_sizes(expected, filter, std::hypot(scale, 1 / std::sqrt(plain_runs)));
      with_precision(point_,
                     [&]<class Real>(Real /*zero*/) { check_paths<Real>(expected, filter); });
    }
    if (replicates_ > 1 && !held.empty()) {
      const double pooled =
          expected.spread * std::hypot(scale / std::sqrt(replicates_), oracle_scale);
      compare("pooled", log_mean(held), expected.log_likelihood,
              deviations_for(all) * pooled + rounding,
              [&] { return fmt::format("the filters from {}", first); });
      const auto trace = [&](std::size_t filter) {
        return means_.empty() ? running_.subspan(filter * steps_, steps_)
                              : means_.subspan(filter * steps_ * variables_, steps_ * variables_);
      };
      // Two short traces of counts could agree by chance.
      constexpr std::size_t long_enough = 10;
      if (steps_ >= long_enough && expected.spread * scale > rounding) {
        compare(
            "independence", std::ranges::equal(trace(first), trace(first + 1)) ? 1 : 0, 0, 0,
            [&] { return fmt::format("filters {} and {} have the same means", first, first + 1); });
      }
    }
  }

  /// Passing checks are left out unless some compared with an oracle.
  void report(bool with_oracle, const std::string& coverage) const {
    for (const auto& [name, worst] : worst_) {
      if (with_oracle || !(worst.error <= worst.tolerance)) {
        point_.add_check(
            name, worst.error, worst.tolerance,
            worst.detail + (name == "log_likelihood" || name == "means" ? coverage : ""));
      }
    }
  }

 private:
  struct Worst {
    double share = -1;  // of the tolerance
    double error = 0;
    double tolerance = 0;
    std::string detail;
  };

  [[nodiscard]] std::span<const double> if_given(const char* name) const {
    return point_.has_output(name) ? point_.output<double>(name) : std::span<const double>();
  }

  /// What rounding each log-weight can add up to.
  static double rounding_of(double log_likelihood, std::size_t steps) {
    return 2e-6 * (static_cast<double>(steps) + std::abs(log_likelihood));
  }

  /// Those of a value's filters, over the steps that the expectation describes; none if they are
  /// not among the outputs.
  [[nodiscard]] std::vector<double> estimates_after(const Expectation& expected) const {
    std::vector<double> estimates;
    while (estimates.size() < replicates_ && (expected.steps == steps_ || !running_.empty())) {
      const std::size_t filter = expected.value * replicates_ + estimates.size();
      estimates.push_back(expected.steps == steps_
                              ? log_likelihoods_[filter]
                              : running_[filter * steps_ + expected.steps - 1]);
    }
    return estimates;
  }

  void compare(std::string_view name, double got, double wanted, double tolerance,
               const auto& where) {
    const double error = std::abs(got - wanted);
    double share = error == 0 ? 0 : error / tolerance;
    share = std::isnan(share) ? HUGE_VAL : share;
    auto found = worst_.find(name);
    Worst& worst = found != worst_.end() ? found->second : worst_[std::string(name)];
    if (share > worst.share) {
      const bool yes_or_no = tolerance == 0 && wanted == 0;
      worst = {share, error, tolerance,
               yes_or_no ? "" : fmt::format("{}: {:.9g} for {:.9g}", where(), got, wanted)};
      worst.detail += yes_or_no && error != 0 ? where() : "";
    }
  }

  void check_means(const Expectation& expected, std::size_t filter, double scale) {
    const double allowed = deviations_for(static_cast<double>(means_.size())) * scale;
    for (std::size_t index = 0; !means_.empty() && index < expected.steps * variables_; ++index) {
      const std::size_t variable = index % variables_;
      // A variable that never moved in the plain filters may yet do so in a larger one.
      if (expected.mean_spreads[variable] > 0) {
        compare("means", means_[filter * steps_ * variables_ + index], expected.means[index],
                allowed * expected.mean_spreads[variable] + 1e-5 * std::abs(expected.means[index]),
                [&] {
                  return fmt::format("filter {}, {} at step {}", filter,
                                     family_.variables[variable], index / variables_);
                });
      }
    }
  }

  void check_sizes(const Expectation& expected, std::size_t filter, double scale) {
    // A small filter's effective size is biased, and below a threshold it depends on luck.
    constexpr double bias = 0.05;
    if (point_.real("ess_threshold") >= 1 && !sizes_.empty()) {
      const double mean = moments_of(sizes_.subspan(filter * steps_, expected.steps)).mean;
      compare("effective_sizes", mean / static_cast<double>(particles_), expected.effective_share,
              deviations_for(static_cast<double>(log_likelihoods_.size())) * scale *
                      expected.effective_share_spread +
                  bias,
              [&] { return fmt::format("filter {}, as a share of the particles", filter); });
    }
  }

  template <class Real>
  void check_snapshot(std::size_t row) {
    const std::size_t width = recording_.variables.size();
    const std::size_t filter = row % log_likelihoods_.size();
    const std::size_t step = recording_.times[row / log_likelihoods_.size()];
    if (means_.empty() || sizes_.empty() || sizes_[filter * steps_ + step] == 0) {
      return;
    }
    const auto states = point_.output<Real>("states").subspan(row * particles_ * width);
    const auto log_weights =
        point_.output<Real>("log_weights").subspan(row * particles_, particles_);
    double top = -HUGE_VAL;
    for (const double log_weight : log_weights) {
      top = log_weight > top ? log_weight : top;
    }
    for (std::size_t slot = 0; slot < width; ++slot) {
      double total = 0;
      double sum = 0;
      double largest = 0;
      for (std::size_t particle = 0; particle < particles_; ++particle) {
        if (const double weight = std::exp(log_weights[particle] - top); weight > 0) {
          total += weight;
          sum += weight * states[particle * width + slot];
          largest = std::max<double>(largest, std::abs(states[particle * width + slot]));
        }
      }
      // A log-weight's rounding grows with its size.
      const double tolerance =
          largest * (1e-4 + 4 * std::numeric_limits<Real>::epsilon() * std::abs(top));
      const std::size_t variable = recording_.variables[slot];
      compare("states", sum / total, means_[(filter * steps_ + step) * variables_ + variable],
              tolerance, [&] {
                return fmt::format("filter {}, {} at step {}", filter, family_.variables[variable],
                                   step);
              });
    }
  }

  /// Paths share ancestors, so their average is allowed the spread of a single one.
  template <class Real>
  void check_paths(const Expectation& expected, std::size_t filter) {
    const std::size_t width = recording_.variables.size();
    const std::size_t paths = recording_.trajectories;
    for (std::size_t slot = 0; paths > 0 && !expected.path_means.empty() && slot < width; ++slot) {
      const auto values =
          point_.output<Real>("trajectories").subspan(filter * paths * steps_ * width);
      double features[path_features] = {};
      for (std::size_t index = 0; index < paths * steps_; ++index) {
        const double value = values[index * width + slot];
        features[0] += value;
        features[1] +=
            index % steps_ > 0 ? std::pow(value - values[(index - 1) * width + slot], 2) : 0;
      }
      const std::size_t variable = recording_.variables[slot];
      for (std::size_t feature = 0; feature < path_features; ++feature) {
        const double mean = expected.path_means[variable * path_features + feature];
        const double spread = expected.path_spreads[variable * path_features + feature];
        // A sum of few squares has a long tail, for which the tolerance widens.
        const double allowed = deviations_for(static_cast<double>(log_likelihoods_.size())) *
                               (1 + 4 / static_cast<double>(steps_));
        if (spread > 0) {
          compare("trajectories", features[feature] / static_cast<double>(paths), mean,
                  allowed * spread + 1e-4 * std::abs(mean), [&] {
                    return fmt::format("filter {}, the summed {}{}", filter,
                                       feature == 0 ? "values of " : "squared moves of ",
                                       family_.variables[variable]);
                  });
        }
      }
    }
  }

  const sdk::Checking& point_;
  const Family& family_;
  std::size_t steps_;
  std::size_t variables_;
  std::size_t particles_;
  std::size_t replicates_;
  Recording recording_;
  std::span<const double> log_likelihoods_;
  std::span<const double> means_;
  std::span<const double> sizes_;
  std::span<const double> running_;
  std::map<std::string, Worst, std::less<>> worst_;
};

void add_metrics(const sdk::Checking& point, const std::vector<Expectation>& expectations) {
  const bool is_batch = point.has("vary") || plugins::detail::parameter_sets_of(point);
  const auto add = [&](const std::string& name, const std::vector<double>& numbers) {
    point.add_metric(name, is_batch ? sdk::Value(numbers) : sdk::Value(numbers[0]));
  };
  const auto replicates = static_cast<std::size_t>(point.integer("filters"));
  std::vector<double> pooled;
  std::vector<double> deviations;
  for (std::size_t value = 0; value < plugins::value_count(point); ++value) {
    const auto estimates =
        point.output<double>("log_likelihood").subspan(value * replicates, replicates);
    pooled.push_back(log_mean(estimates));
    deviations.push_back(moments_of(estimates).deviation);
  }
  add("log_likelihood", pooled);
  if (replicates > 1) {
    add("log_likelihood_sd", deviations);
  }
  if (std::ranges::any_of(expectations, &Expectation::exact)) {
    std::vector<double> exact(pooled.size(), std::nan(""));
    for (const Expectation& one : expectations) {
      exact[one.value] = one.exact ? one.log_likelihood : exact[one.value];
    }
    add("exact_log_likelihood", exact);
  }
}

std::string advice(const sdk::Checking& point, const Expectation& expected) {
  if (point.integer("particles") < static_cast<std::int64_t>(fewest_checked_particles)) {
    return fmt::format("the checks need at least {} particles", fewest_checked_particles);
  }
  if (expected.plain_particles == 0) {
    return "the series is too long for the plain filters that set the tolerance; use fewer steps";
  }
  const bool capped = expected.plain_particles < static_cast<double>(point.integer("particles"));
  return fmt::format(
      "plain filters of {:.9g} particles are too erratic to set a tolerance; use {}fewer steps, or "
      "parameters that fit the data better",
      expected.plain_particles, capped ? "" : "more particles, ");
}

}  // namespace

void check(const Family& family, const sdk::Checking& point) {
  const std::vector<Expectation> expectations = load_expectations(point);
  Judge judge(family, point);
  judge.check_form();
  std::size_t checked = 0;
  auto held_steps = static_cast<std::size_t>(point.integer("steps"));
  for (const Expectation& expected : expectations) {
    if (expected.usable) {
      judge.check_against(expected);
      ++checked;
      held_steps = std::min(held_steps, expected.steps);
    }
  }
  const std::size_t values = plugins::value_count(point);
  std::string coverage =
      checked < values ? fmt::format("; {} of {} values were checked", checked, values) : "";
  if (held_steps < static_cast<std::size_t>(point.integer("steps"))) {
    coverage += fmt::format("; over the first {} steps", held_steps);
  }
  judge.report(checked > 0, coverage);
  check_simulation(family, point);
  if (checked == 0) {
    point.explain_unchecked(advice(point, expectations.front()));
  }
  add_metrics(point, expectations);
}

}  // namespace twinbench::particle_filter::detail

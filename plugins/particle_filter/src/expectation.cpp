#include "expectation.hpp"

#include <twinbench/common/cpu.hpp>
#include <twinbench/plugin_common/batch.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "plain_filter.hpp"
#include "point.hpp"

namespace twinbench::particle_filter::detail {
namespace {

template <class Number>
std::vector<double> each_run(const std::vector<PlainRun>& runs, const Number& number) {
  std::vector<double> numbers(runs.size());
  std::ranges::transform(runs, numbers.begin(), number);
  return numbers;
}

void describe_runs(const std::vector<PlainRun>& runs, std::size_t variables, Expectation& result) {
  const Moments share = moments_of(each_run(runs, [&](const PlainRun& run) {
    return moments_of(std::span(run.effective_sizes).first(result.steps)).mean /
           result.plain_particles;
  }));
  result.effective_share = share.mean;
  result.effective_share_spread = share.deviation;
  result.mean_spreads.resize(variables);
  for (std::size_t index = 0; index < result.steps * variables; ++index) {
    const Moments mean =
        moments_of(each_run(runs, [&](const auto& run) { return run.means[index]; }));
    result.means.push_back(mean.mean);
    double& worst = result.mean_spreads[index % variables];
    worst = std::max(worst, mean.deviation);
  }
  for (std::size_t index = 0; index < runs[0].path_means.size(); ++index) {
    const double mean =
        moments_of(each_run(runs, [&](const auto& run) { return run.path_means[index]; })).mean;
    const double square =
        moments_of(each_run(runs, [&](const auto& run) { return run.path_squares[index]; })).mean;
    result.path_means.push_back(mean);
    result.path_spreads.push_back(std::sqrt(std::max(square - mean * mean, 0.0)));
  }
}

/// Plain filters of one member of a batch. Budgets are in moves of a particle.
class PlainFilters {
 public:
  PlainFilters(const Family& family, const Values& values, const OwnSeries& series,
               std::uint64_t seed)
      : family_(family),
        series_(series),
        seed_(seed),
        wanted_(settings_of(values.point())),
        with_paths_(values.point().integer("trajectories") > 0),
        model_(family.independent ? family.independent(values)
                                  : model_from_kernels(family, values)) {}

  /// Runs ever larger ones until their spread is small, and none rests on a few particles: then the
  /// spread falls as the root of the size.
  [[nodiscard]] Expectation over_whole_series(double budget) const {
    constexpr std::size_t first_size = 256;
    Expectation result{.steps = series_.steps};
    for (std::size_t size = first_size; size < 4 * std::max(wanted_.particles, first_size);
         size *= 4) {
      const std::size_t particles = std::min(size, wanted_.particles);
      budget -= static_cast<double>(plain_runs * particles) * series_.moves(series_.steps);
      if (budget < 0) {
        break;
      }
      const std::vector<PlainRun> runs = run(particles, series_.steps, with_paths_);
      const std::vector<double> estimates = each_run(runs, &PlainRun::log_likelihood);
      result.plain_particles = static_cast<double>(particles);
      result.log_likelihood = log_mean(estimates);
      result.spread = moments_of(estimates).deviation;
      if (result.spread <= largest_spread && is_broad(runs, particles, series_.steps)) {
        result.usable = wanted_.particles >= fewest_checked_particles;
        describe_runs(runs, family_.variables.size(), result);
        break;
      }
      if (result.log_likelihood == -HUGE_VAL) {
        break;
      }
      set_bounds(moments_of(estimates), particles, result);
    }
    return result;
  }

  /// The longest of up to 64 steps over which they are steady, in place of an `erratic` whole.
  [[nodiscard]] Expectation over_prefix(Expectation erratic, double budget) const {
    constexpr std::size_t shortest = 8;
    constexpr std::size_t most_particles = 2048;
    const std::size_t particles = std::min(most_particles, wanted_.particles);
    std::size_t steps = std::min<std::size_t>(64, series_.steps);
    while (steps > shortest &&
           static_cast<double>(plain_runs * particles) * series_.moves(steps) > budget) {
      --steps;
    }
    if (steps < shortest ||
        static_cast<double>(plain_runs * particles) * series_.moves(steps) > 4 * budget) {
      return erratic;
    }
    const std::vector<PlainRun> runs = run(particles, steps, false);
    for (; steps >= shortest; --steps) {
      const std::vector<double> estimates = each_run(runs, [&](const PlainRun& one) {
        return steps <= one.effective_sizes.size() ? one.running_log_likelihood[steps - 1]
                                                   : -HUGE_VAL;
      });
      if (const double spread = moments_of(estimates).deviation;
          spread <= largest_spread && is_broad(runs, particles, steps)) {
        Expectation result{.usable = true,
                           .steps = steps,
                           .lowest = erratic.lowest,
                           .highest = erratic.highest,
                           .plain_particles = static_cast<double>(particles),
                           .log_likelihood = log_mean(estimates),
                           .spread = spread};
        describe_runs(runs, family_.variables.size(), result);
        result.path_means.clear();
        return result;
      }
    }
    return erratic;
  }

 private:
  [[nodiscard]] std::vector<PlainRun> run(std::size_t particles, std::size_t steps,
                                          bool with_paths) const {
    constexpr std::uint32_t own_streams = 1U << 31;  // beyond those of the filters under test
    std::vector<PlainRun> runs(plain_runs);
    parallel_ranges(plain_runs, 1, 0, [&](std::size_t begin, std::size_t end) {
      for (auto number = static_cast<std::uint32_t>(begin); number < end; ++number) {
        runs[number] = run_plain_filter(
            model_, family_.variables.size(), series_.view(), steps,
            {particles, wanted_.ess_threshold, {seed_, own_streams + number}}, with_paths);
      }
    });
    return runs;
  }

  [[nodiscard]] bool is_broad(const std::vector<PlainRun>& runs, std::size_t particles,
                              std::size_t steps) const {
    constexpr double enough_effective = 8;
    const auto least = [&](const PlainRun& one) {
      return std::ranges::min(std::span(one.effective_sizes).first(steps));
    };
    return particles == wanted_.particles ||
           moments_of(each_run(runs, least)).mean >= enough_effective;
  }

  /// A larger filter's estimate is seldom below a small one's. A small one's is low by about half
  /// its variance, and three times that is allowed.
  void set_bounds(const Moments& small, std::size_t particles, Expectation& result) const {
    constexpr double deviations = 10;
    if (wanted_.particles >= 4 * particles && std::isfinite(small.deviation)) {
      const double spread = std::max(small.deviation, 1.0);
      result.lowest = small.mean - deviations * spread;
      result.highest = small.mean + deviations * spread + 1.5 * spread * spread;
    }
  }

  const Family& family_;
  const OwnSeries& series_;
  std::uint64_t seed_;
  Settings wanted_;
  bool with_paths_;
  PlainModel model_;
};

/// Calls `scalar` and `array` on the members, in one order for storing and for loading.
void each_member(Expectation& one, const auto& scalar, const auto& array) {
  scalar(one.value);
  scalar(one.exact);
  scalar(one.usable);
  scalar(one.steps);
  for (double* number : {&one.lowest, &one.highest, &one.plain_particles, &one.log_likelihood,
                         &one.spread, &one.effective_share, &one.effective_share_spread}) {
    scalar(*number);
  }
  for (auto* numbers : {&one.means, &one.mean_spreads, &one.path_means, &one.path_spreads}) {
    array(*numbers);
  }
}

}  // namespace

std::vector<Expectation> find_expectations(const Family& family, const sdk::Arguments& point,
                                           const OwnSeries& series, std::uint64_t seed) {
  constexpr std::size_t most_values = 16;
  const double cost =
      family.cost ? family.cost(Values(point)) : static_cast<double>(family.variables.size());
  // Some 15 seconds of one core, or for a timed model 5, and then 2 or 3 for a prefix.
  const double budget = family.form.is_timed ? 1.1e8 : 6e8 / cost;
  const double prefix_budget = family.form.is_timed ? 3e7 : 1e8 / cost;
  constexpr std::size_t long_series = 200;
  const bool takes_prefix = (family.form.is_timed || series.steps >= long_series) &&
                            point.integer("particles") >= std::int64_t{fewest_checked_particles};
  const std::size_t values = plugins::value_count(point);
  const double affordable = budget / (plain_runs * 1280.0 * series.moves(series.steps));
  const auto count = std::min(
      values, std::clamp<std::size_t>(static_cast<std::size_t>(affordable), 1, most_values));
  std::vector<Expectation> expectations;
  for (std::size_t index = 0; index < count; ++index) {
    const std::size_t value = (2 * index + 1) * values / (2 * count);
    const Values given(point, value);
    const PlainFilters filters(family, given, series, seed);
    Expectation& one =
        expectations.emplace_back(filters.over_whole_series(budget / static_cast<double>(count)));
    // A recursion that prunes unlikely states is trusted only where particles find the likely ones.
    const bool ruled_out = one.log_likelihood == -HUGE_VAL;
    auto exact = family.exact && (one.usable || ruled_out)
                     ? family.exact(given, series.observations, count)
                     : std::nullopt;
    if (exact && (one.usable || exact->log_likelihood == -HUGE_VAL)) {
      one.exact = one.usable = true;
      one.log_likelihood = exact->log_likelihood;
      one.means = std::move(exact->means);
    }
    if (!one.usable && !ruled_out && takes_prefix) {
      one = filters.over_prefix(one, prefix_budget);
    }
    one.value = value;
  }
  return expectations;
}

void store_expectations(const sdk::Preparation& point, std::vector<Expectation> expectations) {
  std::vector<double> flat;
  for (Expectation& one : expectations) {
    each_member(
        one, [&](auto number) { flat.push_back(static_cast<double>(number)); },
        [&](const std::vector<double>& numbers) {
          flat.push_back(static_cast<double>(numbers.size()));
          flat.insert(flat.end(), numbers.begin(), numbers.end());
        });
  }
  std::ranges::copy(flat, point.add_oracle<double>("expectations", {std::ssize(flat)}).begin());
}

std::vector<Expectation> load_expectations(const sdk::Checking& point) {
  const auto flat = point.oracle<double>("expectations");
  std::vector<Expectation> expectations;
  for (auto next = flat.begin(); next != flat.end();) {
    each_member(
        expectations.emplace_back(),
        [&]<class Number>(Number& number) { number = static_cast<Number>(*next++); },
        [&](std::vector<double>& numbers) {
          const auto size = static_cast<std::ptrdiff_t>(*next++);
          numbers.assign(next, next + size);
          next += size;
        });
  }
  return expectations;
}

Moments moments_of(std::span<const double> numbers) {
  const auto count = static_cast<double>(numbers.size());
  const double mean = std::accumulate(numbers.begin(), numbers.end(), 0.0) / count;
  double squares = 0;
  for (const double number : numbers) {
    squares += (number - mean) * (number - mean);
  }
  return {mean, std::sqrt(squares / (count - 1))};
}

double log_mean(std::span<const double> logarithms) {
  const double top = *std::ranges::max_element(logarithms);
  double sum = 0;
  for (const double logarithm : logarithms) {
    sum += logarithm == top ? 1 : std::exp(logarithm - top);
  }
  return top + std::log(sum / static_cast<double>(logarithms.size()));
}

}  // namespace twinbench::particle_filter::detail

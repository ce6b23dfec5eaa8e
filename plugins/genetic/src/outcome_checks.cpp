// The checks that need no statistics.
#include <twinbench/plugin_common/detail/traffic.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "checks.hpp"
#include "metrics.hpp"
#include "trial_checks.hpp"

namespace twinbench::genetic::detail {
namespace {

bool is_same(double left, double right) {
  return left == right || (std::isnan(left) && std::isnan(right));
}

double fittest(std::span<const double> fitnesses) {
  return *std::ranges::min_element(fitnesses, is_fitter);
}

/// The objective's own code, with room for another implementation to round differently.
Oracle kernel_oracle(const Definition& definition, const Answer& answer) {
  return with_precision(answer.point, [&]<class Real>(Real /*zero*/) -> Oracle {
    const auto& model = definition.objective.in<Real>();
    return [objective = with_data_of<Real>(answer.point, definition,
                                           model.make(plugins::Values(answer.point))),
            evaluate = model.cpu(default_instruction_set()).evaluate,
            epsilon = answer.epsilon](std::span<const double> genome) -> Expected {
      const std::vector<Real> genes(genome.begin(), genome.end());
      const double fitness = evaluate(objective.get(), genes.data(), genes.size());
      const double roundings = 16 * (static_cast<double>(genes.size()) + 16);
      return {fitness, roundings * epsilon * std::max(std::abs(fitness), 1.0)};
    };
  });
}

class OutcomeChecks {
 public:
  OutcomeChecks(const Definition& definition, const Answer& answer, Oracle oracle)
      : answer_(answer),
        settings_(answer.settings),
        least_fitness_(definition.least_fitness),
        oracle_(std::move(oracle)),
        has_costs_(definition.cost_form == CostForm::negated),
        mean_tolerance_(
            std::min(answer.epsilon * (16 + static_cast<double>(settings_.population)), 5e-4)) {}

  /// Returns whether the run's `last` generation is one that it can have.
  bool add_run(std::size_t run, std::int32_t last) {
    const std::size_t entries = settings_.generations + 1;
    const double best = answer_.reals("best_fitness", run, 1)[0];
    add_genome(run, answer_.reals("best_genome", run, settings_.dimensions), best, nullptr, 0);
    history_.forbid(has_costs_ && !is_same(answer_.reals("best_cost", run, 1)[0], -best),
                    "best_cost is not the negative of best_fitness", {{"run", run}});
    const bool possible = last >= 0 && static_cast<std::size_t>(last) < entries;
    stop_.forbid(!possible, "the number of generations is out of range", {{"run", run}});
    if (possible) {
      bests_ = answer_.reals("generation_best", run, entries);
      means_ = answer_.point.output<double>("generation_mean").subspan(run * entries, entries);
      history_.forbid(!is_same(best, fittest(std::span(bests_).first(last + 1))),
                      "best_fitness is not the best of any generation", {{"run", run}});
      add_history(run, last);
      add_stop(run, last);
    }
    return possible;
  }

  /// Of the run that was added last. Returns whether its genes are within their bounds.
  bool add_population(std::size_t run, std::size_t generation, const Population& population) {
    const double earlier_faults = bounds_.count();
    double sum = 0;
    double size = 0;
    double count = 0;
    for (std::size_t place = 0; place < settings_.population; ++place) {
      const double fitness = population.fitnesses[place];
      add_genome(run, population.genome(place), fitness, "individual", place);
      if (!std::isnan(fitness)) {
        sum += fitness;
        size += std::abs(fitness);
        count += 1;
      }
    }
    history_.forbid(!is_same(bests_[generation], fittest(population.fitnesses)),
                    "the best is not that of the population",
                    {{"run", run}, {"generation", generation}});
    const double error = std::abs(means_[generation] - sum / count);
    history_.forbid(
        !is_same(means_[generation], sum / count) && !(error <= mean_tolerance_ * size / count),
        "the mean is not that of the population", {{"run", run}, {"generation", generation}});
    return bounds_.count() == earlier_faults;
  }

  void report() {
    const sdk::Checking& point = answer_.point;
    stop_.forbid(point.converged() && surely_short_,
                 "the target was not reached, but the call was not reported as unconverged",
                 {{"run", short_run_}});
    stop_.forbid(
        !point.converged() && !perhaps_short_,
        "as in every run, the target was reached, but the call was reported as unconverged",
        {{"run", 0}});
    plugins::scores::report(point, {bounds_.score("bounds")});
    point.add_check("fitness", worst_error_, 1, worst_genome_);
    plugins::scores::report(point, {history_.score("history")});
    plugins::scores::report(point, {stop_.score("stop")});
  }

 private:
  void add_genome(std::size_t run, std::span<const double> genome, double fitness, const char* item,
                  std::size_t place) {
    bool inside = true;
    for (std::size_t gene = 0; gene < genome.size(); ++gene) {
      const double lower = answer_.lower(gene);
      const double upper = answer_.upper(gene);
      inside = inside && genome[gene] >= std::min(lower, answer_.rounded(lower)) &&
               genome[gene] <= std::max(upper, answer_.rounded(upper));
    }
    bounds_.forbid(!inside,
                   item != nullptr ? "a gene is NaN or out of bounds"
                                   : "a gene of the best genome is NaN or out of bounds",
                   {{"run", run}, {item, place}});
    if (!inside) {
      return;  // an objective need not be defined there
    }
    const Expected expected = oracle_(genome);
    const double ratio = std::abs(fitness - expected.fitness) / expected.tolerance;
    const double error = std::isnan(ratio) ? std::numeric_limits<double>::infinity() : ratio;
    if (!is_same(fitness, expected.fitness) && error > worst_error_) {
      worst_error_ = error;
      worst_genome_ = "in run " + std::to_string(run) + ", " +
                      (item != nullptr ? item + (' ' + std::to_string(place)) : "the best genome") +
                      " has " + fmt::format("{:g}", expected.fitness) +
                      ", and the one returned differs by " +
                      fmt::format("{:g}", fitness - expected.fitness);
    }
  }

  void add_history(std::size_t run, std::size_t last) {
    const auto population = static_cast<double>(settings_.population);
    const double rounding = answer_.epsilon * (static_cast<double>(settings_.dimensions) + 16);
    for (std::size_t generation = 0; generation < bests_.size(); ++generation) {
      const double best = bests_[generation];
      const double mean = means_[generation];
      const auto note = [&](bool faulty, const char* fault) {
        history_.forbid(faulty, fault, {{"run", run}, {"generation", generation}});
      };
      if (generation > last) {
        note(!std::isnan(best) || !std::isnan(mean), "there is a number after the last generation");
        continue;
      }
      // Infinities of both signs have no mean.
      note(std::isnan(best) != std::isnan(mean) && !(std::isinf(best) && best > 0),
           "only one of the best and the mean is NaN");
      const double margin = mean_tolerance_ * std::abs(best);
      note(mean > best + margin, "the mean is above the best");
      const double floor = least_fitness_ + (best - least_fitness_) / population;
      note(mean < floor - mean_tolerance_ * std::abs(floor), "the mean is too low for the best");
      note(settings_.elites > 0 && settings_.method == Method::genetic && generation > 0 &&
               is_fitter(bests_[generation - 1], best + rounding * std::abs(best)) &&
               !std::isinf(best),
           "the elite was lost");
    }
  }

  /// The generation at which the run's bests up to `last` would stop it.
  [[nodiscard]] std::size_t end_of_patience(std::size_t last) const {
    std::size_t best = 0;
    for (std::size_t generation = 1; generation <= std::min(last, best + settings_.patience);
         ++generation) {
      best = is_fitter(bests_[generation], bests_[best]) ? generation : best;
    }
    return settings_.patience > 0 ? best + settings_.patience : settings_.generations;
  }

  /// An implementation may compare with the target as given, or as rounded.
  void add_stop(std::size_t run, std::size_t last) {
    const std::size_t end = std::min(settings_.generations, end_of_patience(last));
    stop_.forbid(last > end, "it had lost patience but went on", {{"run", run}});
    if (!settings_.target) {
      stop_.forbid(last < end, "it stopped early without a target", {{"run", run}});
      return;
    }
    const double target = *settings_.target;
    const double low = std::min(target, answer_.rounded(target));
    const double high = std::max(target, answer_.rounded(target));
    for (std::size_t generation = 0; generation < last; ++generation) {
      stop_.forbid(bests_[generation] >= high, "the target was reached but the run went on",
                   {{"run", run}, {"generation", generation}});
    }
    perhaps_short_ = perhaps_short_ || !(bests_[last] >= high);
    if (!(bests_[last] >= low)) {
      stop_.forbid(last < end, "it stopped short of the target", {{"run", run}});
      surely_short_ = true;
      short_run_ = run;
    }
  }

  const Answer& answer_;
  const Settings& settings_;
  double least_fitness_;
  Oracle oracle_;
  bool has_costs_;
  double mean_tolerance_;
  std::vector<double> bests_;
  std::span<const double> means_;
  Faults bounds_;
  Faults history_;
  Faults stop_;
  double worst_error_ = 0;
  std::string worst_genome_;
  bool perhaps_short_ = false;
  bool surely_short_ = false;
  std::size_t short_run_ = 0;
};

}  // namespace

void check(const Definition& definition, const sdk::Checking& point) {
  const Answer answer(definition, point);
  const Settings& settings = answer.settings;
  const auto lasts = point.output<std::int32_t>("generations");
  const bool recorded = point.boolean("keep_populations");
  const bool shows_start = recorded && settings.generations <= 1 && !settings.target;
  const Oracle oracle =
      definition.oracle ? definition.oracle(point) : kernel_oracle(definition, answer);
  const bool is_differential = settings.method != Method::genetic;
  OutcomeChecks outcome(definition, answer, oracle);
  TrialChecks trials(answer, oracle);
  BreedingChecks breeding(answer);
  StartCheck start(answer);
  double generations = 0;
  double stopped_early = 0;
  bool bred = false;
  for (std::size_t run = 0; run < settings.runs; ++run) {
    if (!outcome.add_run(run, lasts[run])) {
      continue;
    }
    const auto last = static_cast<std::size_t>(lasts[run]);
    generations += static_cast<double>(last + 1);
    if (!recorded) {
      continue;
    }
    const Population before(answer, run, 0);
    const Population after(answer, run, 1);
    const bool sound = outcome.add_population(run, last, after);
    if (last > 0 && outcome.add_population(run, last - 1, before) && sound) {
      const std::size_t size = 2 * settings.population;
      if (is_differential) {
        trials.add(run, before, after);
      } else {
        breeding.add(
            {run, before, after, point.output<std::int32_t>("parents").subspan(run * size, size)});
      }
      stopped_early += last < settings.generations ? 1 : 0;
      bred = true;
    }
    if (shows_start) {
      start.add(last > 0 ? before : after);
    }
  }
  outcome.report();
  if (bred) {
    // A generation that ended its run is no fair sample: it has a lucky child, of two winners.
    is_differential ? trials.report(2 * stopped_early) : breeding.report(2 * stopped_early);
  }
  if (shows_start) {
    start.report();
  }
  point.set_work(generations * static_cast<double>(settings.population), "individuals");
  with_precision(point, [&]<class Real>(Real /*zero*/) {
    const std::size_t numbers = settings.population * (settings.dimensions + 1);
    plugins::detail::set_cost_of_steps(point, static_cast<double>(numbers * sizeof(Real)),
                                       generations);
  });
  add_metrics(answer, definition.cost_form);
}

}  // namespace twinbench::genetic::detail

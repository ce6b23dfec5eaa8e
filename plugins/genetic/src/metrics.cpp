#include "metrics.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace twinbench::genetic::detail {
namespace {

double median(std::vector<double> values) {
  std::ranges::sort(values, is_fitter);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

double cost_of(double fitness, CostForm form) {
  return form == CostForm::reciprocal ? (1 - fitness) / fitness : 0 - fitness;
}

/// A run that has stopped keeps its best.
void add_progress(const Answer& answer, CostForm form, std::size_t last) {
  constexpr std::size_t most_stops = 64;
  const Settings& settings = answer.settings;
  std::vector<std::size_t> stops;
  for (std::size_t stop = 0; stop <= most_stops; ++stop) {
    stops.push_back(last * stop * stop / (most_stops * most_stops));
  }
  stops.erase(std::ranges::unique(stops).begin(), stops.end());
  std::vector<std::vector<double>> bests(stops.size());
  for (std::size_t run = 0; run < settings.runs; ++run) {
    const std::vector<double> history =
        answer.reals("generation_best", run, settings.generations + 1);
    double best = history[0];
    for (std::size_t generation = 0, stop = 0; generation <= last; ++generation) {
      best = std::fmax(best, history[generation]);
      if (generation == stops[stop]) {
        bests[stop++].push_back(best);
      }
    }
  }
  std::vector<double> evaluations;
  std::vector<double> costs;
  for (std::size_t stop = 0; stop < stops.size(); ++stop) {
    evaluations.push_back(static_cast<double>((stops[stop] + 1) * settings.population));
    costs.push_back(cost_of(median(std::move(bests[stop])), form));
  }
  answer.point.add_metric("evaluations_so_far", evaluations);
  answer.point.add_metric("cost_so_far", costs);
}

}  // namespace

void add_metrics(const Answer& answer, CostForm form) {
  const sdk::Checking& point = answer.point;
  const Settings& settings = answer.settings;
  const std::vector<double> bests = answer.reals("best_fitness", 0, settings.runs);
  const auto lasts = point.output<std::int32_t>("generations");
  point.add_metric("best_fitness", median(bests));
  point.add_metric("generations", median({lasts.begin(), lasts.end()}));
  if (form != CostForm::none) {
    point.add_metric("best_cost", cost_of(median(bests), form));
  }
  if (settings.target) {
    const std::int64_t reached =
        std::ranges::count_if(bests, [&](double best) { return best >= *settings.target; });
    point.add_metric("runs_at_target", reached);
    point.add_metric("share_at_target",
                     static_cast<double>(reached) / static_cast<double>(settings.runs));
  }
  add_progress(answer, form,
               std::clamp<std::int64_t>(std::ranges::max(lasts), 0,
                                        static_cast<std::int64_t>(settings.generations)));
}

}  // namespace twinbench::genetic::detail

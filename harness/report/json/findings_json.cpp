#include "report/json/findings_json.hpp"

#include <array>

#include "record/json.hpp"
#include "report/findings.hpp"

namespace twinbench::harness {
namespace {

Json comparison_json(const SweepComparison& comparison, const Answer& answer, bool has_axis) {
  constexpr std::array winners{"cpu", "neither", "gpu"};
  const auto winner = [&](const DeviceComparison& versus) {
    return winners.at(static_cast<std::size_t>(versus.winner()));
  };
  Json crossovers = Json::array();
  for (const Crossing& crossing : comparison.crossings) {
    crossovers.push_back({{"below", number_to_json(crossing.below.value)},
                          {"above", number_to_json(crossing.above.value)},
                          {"winner_above", winner(crossing.above.versus)},
                          {"estimate", estimate_to_json(crossing.value)}});
  }
  Json points = Json::array();
  for (const auto& [value, versus] : comparison.steps) {
    const bool repays = versus.winner() == Winner::gpu;
    points.push_back(
        {{"value", has_axis ? number_to_json(value) : Json()},
         {"cpu", versus.cpu->first().name},
         {"gpu", versus.gpu->first().name},
         {"winner", winner(versus)},
         {"speedup", estimate_to_json(versus.ratio)},
         {"by_seed", numbers_to_json({versus.least_seed, versus.greatest_seed})},
         {"calls_to_repay", repays ? number_to_json(versus.calls_to_repay()) : Json()},
         {"calls_to_repay_start",
          repays ? number_to_json(versus.calls_to_repay(versus.gpu->start)) : Json()}});
  }
  return {{"verdict", answer.verdict}, {"crossovers", crossovers}, {"points", points}};
}

}  // namespace

std::string findings_to_json(const RunAnalysis& analysis, const std::string& report,
                             const std::vector<std::string>& figures) {
  Json findings = Json::array();
  for (const Finding& finding : make_findings(analysis)) {
    const auto& [sweep, compute, total] = analysis.sweeps[finding.sweep];
    const bool has_axis = !sweep.axis.empty();
    findings.push_back({{"problem", sweep.example().problem},
                        {"axis", has_axis ? Json(sweep.axis) : Json()},
                        {"parameters", values_to_json(sweep.fixed)},
                        {"conditions", values_to_json(sweep.example().conditions)},
                        {"seeds", sweep.stops.front().point->seeds},
                        {"compute", comparison_json(compute, finding.answers[0], has_axis)},
                        {"total", comparison_json(total, finding.answers[1], has_axis)}});
  }
  return json_text({{"run", analysis.run.header.id},
                    {"report", report},
                    {"figures", figures},
                    {"findings", findings}});
}

}  // namespace twinbench::harness

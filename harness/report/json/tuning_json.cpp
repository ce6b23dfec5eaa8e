#include "report/json/tuning_json.hpp"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <string>
#include <vector>

#include "record/json.hpp"

namespace twinbench::harness {
namespace {

Json tuned_json(const TunedImplementation& result) {
  const BestSettings& best = result.best;
  const CaseRecord& record = best.example;
  Json ties = Json::array();
  std::ranges::transform(best.ties, std::back_inserter(ties), values_to_json);
  Json failures = Json::array();
  for (const Failures& some : best.failures) {
    failures.push_back({{"status", status_name(some.status)},
                        {"count", some.count},
                        {"shared", values_to_json(some.shared)},
                        {"reason", some.first_reason}});
  }
  return {
      {"problem", record.problem},
      {"parameters", values_to_json(record.parameters)},
      {"implementation", record.implementation},
      {"settings", best.has_winner ? values_to_json(record.settings) : Json()},
      {"seconds", best.has_winner ? Json(best.timing().estimate.median) : Json()},
      {"ties", ties},
      {"time", time_name(best.time)},
      {"interval", best.has_winner ? estimate_to_json(best.timing().estimate) : Json()},
      {"gain", best.gain ? estimate_to_json(*best.gain) : Json()},
      {"over_baseline", result.over_baseline ? estimate_to_json(*result.over_baseline) : Json()},
      {"tried", best.tried},
      {"untried", result.untried},
      {"failures", failures}};
}

}  // namespace

std::string tuning_to_json(const std::vector<TunedImplementation>& results) {
  std::size_t tried = 0;
  Json best = Json::array();
  for (const TunedImplementation& result : results) {
    tried += result.best.tried;
    best.push_back(tuned_json(result));
  }
  return json_text({{"tried", tried}, {"best", best}});
}

}  // namespace twinbench::harness

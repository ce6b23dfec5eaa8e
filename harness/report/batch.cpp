#include "report/batch.hpp"

namespace twinbench::harness {

std::optional<Batch> batch_of(const CaseRecord& record) {
  const auto* varied = find_value<std::string>(record.parameters, "vary");
  const auto* values = find_value<std::vector<double>>(
      varied != nullptr ? record.parameters : record.metrics, "values");
  if (values == nullptr || (varied == nullptr && !record.parameters.contains("parameter_sets"))) {
    return std::nullopt;
  }
  Batch batch{varied != nullptr ? *varied : "parameter", values, {}};
  for (const auto& [name, metric] : record.metrics) {
    const auto* numbers = std::get_if<std::vector<double>>(&metric);
    if (numbers != nullptr && numbers != values && numbers->size() == values->size()) {
      batch.metrics.emplace_back(name, numbers);
    }
  }
  return batch;
}

}  // namespace twinbench::harness

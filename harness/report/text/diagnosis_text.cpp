#include "report/text/diagnosis_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analysis/pooling.hpp"
#include "base/text.hpp"
#include "record/json.hpp"

namespace twinbench::harness {
namespace {

Cell concern_cell(Concern concern) {
  const std::array<Cell, 3> cells{{{"ok", Style::good}, {"note"}, {"warning", Style::warning}}};
  return cells.at(static_cast<std::size_t>(concern));
}

}  // namespace

std::string format_diagnosis(const Machine& machine, std::span<const Diagnosis> diagnoses,
                             const Painter& paint) {
  std::vector<Row> rows{{{"verdict"}, {"check"}, {"finding"}}};
  for (const Diagnosis& diagnosis : diagnoses) {
    rows.push_back({concern_cell(diagnosis.concern), {diagnosis.name}, {diagnosis.finding}});
    if (!diagnosis.remedy.empty()) {
      rows.push_back({{}, {}, {"-> " + diagnosis.remedy, Style::dim}});
    }
  }
  const auto warnings = std::ranges::count(diagnoses, Concern::warning, &Diagnosis::concern);
  return fmt::format("{}\n{}{}\n", paint(hardware_of(machine), Style::bold),
                     format_table(rows, paint),
                     warnings == 0 ? "Nothing was found that would spoil a measurement."
                                   : count_of(warnings, "thing") + " would spoil a measurement.");
}

std::string diagnosis_to_json(const Machine& machine, std::span<const Diagnosis> diagnoses) {
  Json checks = Json::array();
  for (const Diagnosis& diagnosis : diagnoses) {
    checks.push_back({{"name", diagnosis.name},
                      {"verdict", concern_cell(diagnosis.concern).text},
                      {"finding", diagnosis.finding},
                      {"remedy", diagnosis.remedy}});
  }
  return json_text({{"hardware", hardware_of(machine)}, {"checks", checks}});
}

}  // namespace twinbench::harness

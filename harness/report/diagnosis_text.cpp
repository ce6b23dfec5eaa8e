#include "report/diagnosis_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analysis/pooling.hpp"
#include "base/text.hpp"
#include "base/value_json.hpp"

namespace twinbench::harness {
namespace {

Cell concern_cell(Concern concern) {
  const std::array<Cell, 3> cells{{{"ok", Style::good}, {"note"}, {"warning", Style::warning}}};
  return cells.at(static_cast<std::size_t>(concern));
}

}  // namespace

std::string format_diagnosis(const Machine& machine, std::span<const Symptom> symptoms,
                             const Painter& paint) {
  std::vector<Row> rows{{{"verdict"}, {"check"}, {"finding"}}};
  for (const Symptom& symptom : symptoms) {
    rows.push_back({concern_cell(symptom.concern), {symptom.name}, {symptom.finding}});
    if (!symptom.remedy.empty()) {
      rows.push_back({{}, {}, {"-> " + symptom.remedy, Style::dim}});
    }
  }
  const auto warnings = std::ranges::count(symptoms, Concern::warning, &Symptom::concern);
  return fmt::format("{}\n{}{}\n", paint(hardware_of(machine), Style::bold),
                     format_table(rows, paint),
                     warnings == 0 ? "Nothing was found that would spoil a measurement."
                                   : count_of(warnings, "thing") + " would spoil a measurement.");
}

std::string diagnosis_to_json(const Machine& machine, std::span<const Symptom> symptoms) {
  Json checks = Json::array();
  for (const Symptom& symptom : symptoms) {
    checks.push_back({{"name", symptom.name},
                      {"verdict", concern_cell(symptom.concern).text},
                      {"finding", symptom.finding},
                      {"remedy", symptom.remedy}});
  }
  return json_text({{"hardware", hardware_of(machine)}, {"checks", checks}});
}

}  // namespace twinbench::harness

// What `doctor` prints.
#pragma once

#include <span>
#include <string>

#include "report/table.hpp"
#include "run/diagnosis.hpp"

namespace twinbench::harness {

std::string format_diagnosis(const Machine& machine, std::span<const Symptom> symptoms,
                             const Painter& paint);

std::string diagnosis_to_json(const Machine& machine, std::span<const Symptom> symptoms);

}  // namespace twinbench::harness

// What `doctor` prints.
#pragma once

#include <span>
#include <string>

#include "machine/diagnosis.hpp"
#include "report/text/table.hpp"

namespace twinbench::harness {

std::string format_diagnosis(const Machine& machine, std::span<const Diagnosis> diagnoses,
                             const Painter& paint);

std::string diagnosis_to_json(const Machine& machine, std::span<const Diagnosis> diagnoses);

}  // namespace twinbench::harness

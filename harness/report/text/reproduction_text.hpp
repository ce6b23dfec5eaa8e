// What `reproduce` prints.
#pragma once

#include <string>

#include "report/text/table.hpp"
#include "study/reproduction.hpp"

namespace twinbench::harness {

std::string format_reproduction(const Reproduction& reproduction, const Painter& paint);

std::string reproduction_to_json(const Reproduction& reproduction);

}  // namespace twinbench::harness

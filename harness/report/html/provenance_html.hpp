// Where a run came from, for the report.
#pragma once

#include <string>

#include "record/record.hpp"

namespace twinbench::harness {

std::string provenance_html(const RunRecord& run);

}  // namespace twinbench::harness

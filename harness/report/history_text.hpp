// Series and their changes, for a terminal.
#pragma once

#include <span>
#include <string>

#include "report/table.hpp"
#include "tracking/gate.hpp"

namespace twinbench::harness {

std::string format_history(std::span<const Assessment> assessments, const Painter& paint);

}  // namespace twinbench::harness

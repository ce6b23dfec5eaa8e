// How well the runs did.
#pragma once

#include "point.hpp"

namespace twinbench::genetic::detail {

void add_metrics(const Answer& answer, CostForm form);

}  // namespace twinbench::genetic::detail

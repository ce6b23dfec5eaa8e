// Series and their changes, for a terminal.
#pragma once

#include <span>
#include <string>

#include "report/text/table.hpp"
#include "store/store.hpp"
#include "tracking/gate.hpp"

namespace twinbench::harness {

std::string format_history(const History& history, std::span<const Assessment> assessments,
                           const Painter& paint);

/// What `import` added from each file.
std::string format_imports(std::span<const ImportCount> counts, const Painter& paint);

}  // namespace twinbench::harness

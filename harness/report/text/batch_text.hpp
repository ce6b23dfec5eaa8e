// The results of a batch, for a terminal.
#pragma once

#include <span>
#include <string>

#include "record/record.hpp"
#include "report/text/table.hpp"

namespace twinbench::harness {

/// For the cases of a point with `vary` and `values`: a row for each value, with the metrics that
/// have an entry for each. They are those of the first case with the best status. Otherwise empty.
std::string format_batch(std::span<const CaseRecord> cases, const Painter& paint);

}  // namespace twinbench::harness

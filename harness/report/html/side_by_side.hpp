// Several runs on one page, such as those of one spec on different machines.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "record/record.hpp"
#include "report/html/elements.hpp"

namespace twinbench::harness {

/// Cases are matched by name and conditions, and their seeds are pooled.
std::string side_by_side_html(std::span<const RunRecord> runs,
                              const std::vector<HtmlSection>& more);

}  // namespace twinbench::harness

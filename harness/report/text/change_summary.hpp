// A verdict with a table of findings, for a terminal or a pull request.
#pragma once

#include <string>
#include <vector>

#include "report/text/table.hpp"

namespace twinbench::harness {

struct ChangeSummary {
  std::string headline{};
  Style style = Style::plain;
  std::vector<Row> rows{};  ///< the heading, and then the gravest first
  std::vector<std::string> notes{};
};

std::string summary_text(const ChangeSummary& summary, const Painter& paint);

/// It leaves out the last rows, and says so, to stay well within GitHub's 65,536 characters.
std::string summary_markdown(const ChangeSummary& summary);

}  // namespace twinbench::harness

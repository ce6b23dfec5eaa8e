// A verdict with a table of findings, for a terminal or a pull request.
#pragma once

#include <string>
#include <vector>

#include "report/table.hpp"

namespace twinbench::harness {

struct Bulletin {
  std::string headline{};
  Style style = Style::plain;
  std::vector<Row> rows{};  ///< the heading, and then the gravest first
  std::vector<std::string> notes{};
};

std::string bulletin_text(const Bulletin& bulletin, const Painter& paint);

/// It leaves out the last rows, and says so, to stay well within GitHub's 65,536 characters.
std::string bulletin_markdown(const Bulletin& bulletin);

}  // namespace twinbench::harness

#include "report/text/change_summary.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "report/markup.hpp"

namespace twinbench::harness {
namespace {

std::string markdown_row(const Row& row) {
  constexpr std::size_t longest_cell = 400;
  std::string text = "|";
  for (const Cell& cell : row) {
    std::string shown = printable(cell.text);
    if (shown.size() > longest_cell) {
      shown.resize(longest_cell);
      shown = shown.substr(0, find_invalid_utf8(shown)) + "...";  // the cut may split a character
    }
    text +=
        fmt::format(" {0}{1}{0} |", cell.style == Style::bad ? "**" : "", escape_markdown(shown));
  }
  return text + '\n';
}

}  // namespace

std::string summary_text(const ChangeSummary& summary, const Painter& paint) {
  std::string text = summary.rows.size() > 1 ? format_table(summary.rows, paint) + '\n' : "";
  text += paint(summary.headline, summary.style) + '\n';
  for (const std::string& note : summary.notes) {
    text += paint(note) + '\n';
  }
  return text;
}

std::string summary_markdown(const ChangeSummary& summary) {
  constexpr std::size_t longest = 30'000;
  std::string text = "### " + escape_markdown(summary.headline) + "\n\n";
  if (summary.rows.size() > 1) {
    text += markdown_row(summary.rows[0]) + '|';
    for (std::size_t column = 0; column < summary.rows[0].size(); ++column) {
      text += "---|";
    }
    text += '\n';
    std::size_t shown = 1;
    for (; shown < summary.rows.size() && text.size() < longest; ++shown) {
      text += markdown_row(summary.rows[shown]);
    }
    text += shown < summary.rows.size()
                ? fmt::format("\nLeft out: {}.\n\n", count_of(summary.rows.size() - shown, "row"))
                : "\n";
  }
  for (const std::string& note : summary.notes) {
    text += escape_markdown(note) + "\n\n";
  }
  text.pop_back();
  return text;
}

}  // namespace twinbench::harness

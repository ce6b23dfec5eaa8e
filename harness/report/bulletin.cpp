#include "report/bulletin.hpp"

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

std::string bulletin_text(const Bulletin& bulletin, const Painter& paint) {
  std::string text = bulletin.rows.size() > 1 ? format_table(bulletin.rows, paint) + '\n' : "";
  text += paint(bulletin.headline, bulletin.style) + '\n';
  for (const std::string& note : bulletin.notes) {
    text += paint(note) + '\n';
  }
  return text;
}

std::string bulletin_markdown(const Bulletin& bulletin) {
  constexpr std::size_t longest = 30'000;
  std::string text = "### " + escape_markdown(bulletin.headline) + "\n\n";
  if (bulletin.rows.size() > 1) {
    text += markdown_row(bulletin.rows[0]) + '|';
    for (std::size_t column = 0; column < bulletin.rows[0].size(); ++column) {
      text += "---|";
    }
    text += '\n';
    std::size_t shown = 1;
    for (; shown < bulletin.rows.size() && text.size() < longest; ++shown) {
      text += markdown_row(bulletin.rows[shown]);
    }
    text += shown < bulletin.rows.size()
                ? fmt::format("\nLeft out: {}.\n\n", count_of(bulletin.rows.size() - shown, "row"))
                : "\n";
  }
  for (const std::string& note : bulletin.notes) {
    text += escape_markdown(note) + "\n\n";
  }
  text.pop_back();
  return text;
}

}  // namespace twinbench::harness

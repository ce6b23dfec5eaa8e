#include "report/text/table.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.hpp"

namespace twinbench::harness {
namespace {

std::size_t character_count(std::string_view text) {
  return std::ranges::count_if(printable(text), [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

Painter Painter::for_descriptor(int descriptor) {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value != nullptr ? value : "");
  };
  return {isatty(descriptor) != 0 && variable("NO_COLOR").empty() && variable("TERM") != "dumb"};
}

std::string Painter::operator()(std::string_view text, Style style) const {
  return colour && style != Style::plain
             ? fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(style), printable(text))
             : printable(text);
}

std::string format_table(const std::vector<Row>& rows, const Painter& paint) {
  std::vector<std::size_t> widths(rows.at(0).size());
  for (std::size_t column = 0; column < widths.size(); ++column) {
    for (std::size_t row = 1; row < rows.size(); ++row) {
      widths[column] = std::max(widths[column], character_count(rows[row].at(column).text));
    }
    if (widths[column] > 0) {
      widths[column] = std::max(widths[column], character_count(rows[0][column].text));
    }
  }
  std::string text;
  for (const Row& row : rows) {
    std::size_t gap = 2;
    for (std::size_t column = 0; column < widths.size(); ++column) {
      const Cell& cell = row[column];
      if (widths[column] == 0) {
        continue;
      }
      if (!cell.text.empty()) {
        text.append(std::exchange(gap, 0), ' ');
        text += paint(cell.text, &row == rows.data() ? Style::dim : cell.style);
      }
      gap += widths[column] - character_count(cell.text) + 2;
    }
    text += '\n';
  }
  return text;
}

}  // namespace twinbench::harness

// Columns of text for a terminal.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace twinbench::harness {

/// The values are ANSI codes.
enum class Style : std::uint8_t { plain = 0, bold = 1, dim = 2, bad = 31, good = 32, warning = 33 };

/// Makes text printable, and colours it if it may.
struct Painter {
  bool colour = false;

  /// Colours only a terminal, and only where NO_COLOR is not set.
  static Painter for_descriptor(int descriptor);

  [[nodiscard]] std::string operator()(std::string_view text, Style style = Style::plain) const;
};

struct Cell {
  std::string text;
  Style style = Style::plain;
};

using Row = std::vector<Cell>;

/// The first row is the heading. A column that has nothing under its heading is left out.
std::string format_table(const std::vector<Row>& rows, const Painter& paint);

}  // namespace twinbench::harness

// Shapes and text as SVG. A drawing needs no style sheet, script or font of its own, so the same
// one serves a page and a paper.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace twinbench::harness {

struct Place {
  double x = 0;
  double y = 0;
};

inline constexpr const char* ink = "#1a1a1a";
inline constexpr const char* faint_ink = "#595959";
inline constexpr const char* grid_ink = "#e2e2e2";
inline constexpr const char* alarm_ink = "#b00020";

/// Each style has a colour of Okabe and Ito's set, which the colour-blind can tell apart, and a
/// marker of its own shape for print.
const char* colour_of(std::size_t style);

/// An estimate for the drawings' font, which differs between machines.
double text_width(std::string_view text);

/// `text`, cut in the middle if it is wider than `width`.
std::string fit_text(const std::string& text, double width);

struct LegendEntry {
  std::string label;
  std::size_t style = 0;
  bool dashed = false;
  bool marked = true;
  bool cross = false;
};

/// Arguments named `attributes` are written as they are. All other text is escaped.
class Svg {
 public:
  explicit Svg(double width) : width_(width) {}

  void line(std::span<const Place> places, const char* colour, std::string_view attributes = "");
  void line(Place from, Place to, const char* colour, std::string_view attributes = "");
  void box(Place corner, Place size, const char* colour, std::string_view attributes = "");
  void text(Place place, std::string_view words, std::string_view attributes = "");
  void marker(Place place, std::size_t style, bool hollow, std::string_view tip = "");
  void cross(Place place, std::string_view tip = "");

  // These two start at `top`, take as many lines as they need, and give the height after them.
  double heading(double top, const std::string& title, const std::string& subtitle);
  double legend(double top, std::span<const LegendEntry> entries);

  /// `description` is what a screen reader says.
  [[nodiscard]] std::string finish(double height, std::string_view description) const;

 private:
  void path(Place place, std::string_view outline, const std::string& paint, std::string_view tip);

  double width_;
  std::string body_;
};

inline constexpr std::string_view dashes = R"(stroke-dasharray="5 3")";

}  // namespace twinbench::harness

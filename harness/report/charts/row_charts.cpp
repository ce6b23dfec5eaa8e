#include "report/charts/row_charts.hpp"

#include <fmt/format.h>

#include <array>

#include "report/charts/chart.hpp"
#include "report/charts/svg.hpp"

namespace twinbench::harness {
namespace {

constexpr double row_height = 20;
constexpr const char* right_aligned = R"(text-anchor="end")";

struct Segment {
  const char* name;
  const char* colour;  // three steps of lightness, for print
  const char* text_paint;
};

constexpr std::array<Segment, 3> segments{{{"setup", "#dddddd", ""},
                                           {"transfer", "#e69f00", ""},
                                           {"compute", "#004f7c", R"(fill="#fff")"}}};

constexpr double bar_width = 190;

void draw_bar(Svg& svg, Place corner, const std::array<double, 3>& seconds) {
  const double whole = seconds[0] + seconds[1] + seconds[2];
  svg.text({corner.x + bar_width + 6, corner.y + 12}, format_time({whole}));
  for (std::size_t index = 0; index < segments.size(); ++index) {
    const double share = seconds.at(index) / whole;
    if (share > 0) {
      svg.box(corner, {share * bar_width, row_height - 4}, segments.at(index).colour);
    }
    if (constexpr double fits_label = 0.18; share > fits_label) {
      svg.text({corner.x + 3, corner.y + 12}, fmt::format("{:.0f}%", 100 * share),
               fmt::format(R"(font-size="11" {})", segments.at(index).text_paint));
    }
    corner.x += share * bar_width;
  }
}

}  // namespace

std::string draw_times(const std::string& title, const std::string& subtitle,
                       std::span<const TimeRow> rows) {
  constexpr double width = 440;
  constexpr double left = 170;
  Svg svg(width);
  const double top = svg.heading(0, title, subtitle);
  const double bottom = top + row_height * static_cast<double>(rows.size());
  std::vector<double> values;
  for (const TimeRow& row : rows) {
    values.insert(values.end(), {row.seconds.low.value_or(row.seconds.median),
                                 row.seconds.high.value_or(row.seconds.median)});
  }
  const Scale scale(values, Spacing::from_zero, left, width - 24);
  double free_from = 0;
  for (const double tick : scale.ticks()) {
    const double place = scale.place(tick);
    const std::string label = format_time_tick(tick);
    svg.line({place, top}, {place, bottom + 4}, grid_ink);
    if (place - text_width(label) / 2 >= free_from) {
      svg.text({place, bottom + 17}, label, R"(text-anchor="middle")");
      free_from = place + text_width(label) / 2 + 12;
    }
  }
  double middle = top + row_height / 2;
  for (const TimeRow& row : rows) {
    const Estimate& time = row.seconds;
    svg.text({left - 8, middle + 4}, fit_text(row.label, left - 12), right_aligned);
    svg.line({left, middle}, {width - 24, middle}, grid_ink);
    svg.line({scale.place(time.low.value_or(time.median)), middle},
             {scale.place(time.high.value_or(time.median)), middle}, colour_of(row.style),
             R"(stroke-width="1.5")");
    const std::string tip = row.label + ": " + format_time(time);
    if (row.wrong) {
      svg.cross({scale.place(time.median), middle}, tip);
    } else {
      svg.marker({scale.place(time.median), middle}, row.style, row.hollow, tip);
    }
    middle += row_height;
  }
  return svg.finish(bottom + 26, title + ": " + subtitle);
}

std::string draw_split(const std::string& title, const std::string& subtitle,
                       std::span<const SplitRow> rows) {
  constexpr double width = 896;
  constexpr double first_bar = 370;
  constexpr double second_bar = first_bar + bar_width + 74;
  Svg svg(width);
  double top = svg.heading(0, title, subtitle);
  svg.text({first_bar, top + 8}, "First call");
  svg.text({second_bar, top + 8}, "Each later call");
  top += 14;
  for (const SplitRow& row : rows) {
    svg.text({first_bar - 8, top + 12}, fit_text(row.label, first_bar - 12), right_aligned);
    draw_bar(svg, {first_bar, top}, {row.setup, row.transfer, row.compute});
    draw_bar(svg, {second_bar, top}, {0, row.transfer, row.compute});
    top += row_height;
  }
  double left = first_bar;
  for (const Segment& segment : segments) {
    svg.box({left, top + 6}, {12, 12}, segment.colour);
    svg.text({left + 16, top + 16}, segment.name);
    left += 84;
  }
  return svg.finish(top + 26, title + ": " + subtitle);
}

}  // namespace twinbench::harness

#include "report/charts/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "report/charts/svg.hpp"

namespace twinbench::harness {
namespace {

constexpr double plot_left = 72;
constexpr double plot_height = 220;
constexpr const char* centred = R"(text-anchor="middle")";

bool is_drawable(const ChartMark& mark) {
  return std::isfinite(mark.x) && std::isfinite(mark.y.median);
}

bool has_whisker(const ChartMark& mark) {
  return mark.y.low && mark.y.high && std::isfinite(*mark.y.low + *mark.y.high);
}

struct ChartValues {
  explicit ChartValues(const Chart& chart) {
    for (const ChartLine& line : chart.lines) {
      for (const ChartMark& mark : line.marks) {
        if (is_drawable(mark)) {
          x.push_back(mark.x);
          y.push_back(mark.y.median);
        }
        if (is_drawable(mark) && has_whisker(mark)) {
          y.insert(y.end(), {*mark.y.low, *mark.y.high});
        }
      }
    }
    if (chart.level) {
      y.push_back(*chart.level);
    }
  }

  std::vector<double> x;
  std::vector<double> y;
};

class ChartPainter {
 public:
  ChartPainter(const Chart& chart, const ChartValues& values)
      : chart_(chart),
        svg_(chart.width),
        top_(svg_.heading(0, chart.title, chart.subtitle) + 4),
        bottom_(top_ + plot_height),
        right_(chart.width - 16),
        tried_(values.x.begin(), values.x.end()),
        x_(values.x, chart.x.spacing, plot_left, right_),
        y_(values.y, chart.y.spacing, bottom_, top_) {}

  std::string paint() {
    paint_axes();
    for (std::size_t index = 0; index < chart_.bands.size(); ++index) {
      paint_band(chart_.bands[index], index);
    }
    std::vector<LegendEntry> legend;
    for (const ChartLine& line : chart_.lines) {
      paint_line(line);
      if (!line.label.empty()) {
        legend.push_back({line.label, line.style, line.dashed, line.marked});
      }
    }
    if (has_cross_) {
      legend.push_back({.label = "did not pass", .cross = true});
    }
    return svg_.finish(svg_.legend(bottom_ + 42, legend), chart_.title + ": " + chart_.subtitle);
  }

 private:
  void paint_axes() {
    for (const double tick : y_.ticks()) {
      svg_.line({plot_left, y_.place(tick)}, {right_, y_.place(tick)}, grid_ink);
      svg_.text({plot_left - 6, y_.place(tick) + 4}, chart_.y.format(tick), R"(text-anchor="end")");
    }
    // A few values that were tried say more than round ones.
    constexpr std::size_t few = 9;
    double free_from = 0;
    for (const double tick :
         tried_.size() <= few ? std::vector(tried_.begin(), tried_.end()) : x_.ticks()) {
      const double place = x_.place(tick);
      const std::string label = chart_.x.format(tick);
      svg_.line({place, top_}, {place, bottom_ + 4}, grid_ink);
      if (place - text_width(label) / 2 >= free_from) {
        svg_.text({place, bottom_ + 17}, label, centred);
        free_from = place + text_width(label) / 2 + 4;
      }
    }
    svg_.line(std::array<Place, 3>{{{plot_left, top_}, {plot_left, bottom_}, {right_, bottom_}}},
              faint_ink);
    if (chart_.level) {
      svg_.line({plot_left, y_.place(*chart_.level)}, {right_, y_.place(*chart_.level)}, ink);
    }
    svg_.text({(plot_left + right_) / 2, bottom_ + 34},
              fit_text(chart_.x.label, right_ - plot_left), centred);
    svg_.text({-(top_ + bottom_) / 2, 16}, fit_text(chart_.y.label, plot_height),
              R"*(text-anchor="middle" transform="rotate(-90)")*");
  }

  void paint_band(const ChartBand& band, std::size_t index) {
    const double at = x_.place(band.at);
    const double from = x_.place(band.from);
    svg_.box({from, top_}, {std::max(x_.place(band.to) - from, 0.0), plot_height},
             colour_of(band.style), R"(fill-opacity="0.1" class="band")");
    svg_.line({at, top_}, {at, bottom_}, colour_of(band.style), band.dashed ? dashes : "");
    const bool on_left = at + text_width(band.label) > right_;
    svg_.text({at + (on_left ? -4 : 4), bottom_ - 6 - 14 * static_cast<double>(index % 4)},
              band.label, on_left ? R"(text-anchor="end" font-size="11")" : R"(font-size="11")");
  }

  void paint_line(const ChartLine& line) {
    std::vector<Place> places;
    for (const ChartMark& mark : line.marks) {
      if (is_drawable(mark) && !mark.wrong) {
        places.push_back({x_.place(mark.x), y_.place(mark.y.median)});
      }
    }
    if (line.joined && places.size() > 1) {
      svg_.line(places, colour_of(line.style),
                fmt::format(R"(stroke-width="1.5" {})", line.dashed ? dashes : ""));
    }
    for (const ChartMark& mark : line.marks) {
      if (is_drawable(mark)) {
        paint_mark(line, mark);
      }
    }
  }

  void paint_mark(const ChartLine& line, const ChartMark& mark) {
    const Place place{x_.place(mark.x), y_.place(mark.y.median)};
    // A whisker that the marker would hide is only bulk.
    if (has_whisker(mark) && y_.place(*mark.y.low) - y_.place(*mark.y.high) > 4) {
      svg_.line({place.x, y_.place(*mark.y.low)}, {place.x, y_.place(*mark.y.high)},
                colour_of(line.style), R"(stroke-width="1.5")");
    }
    if (mark.wrong) {
      svg_.cross(place, mark.tip);
      has_cross_ = true;
    } else if (line.marked) {
      svg_.marker(place, line.style, line.dashed, mark.tip);
    }
  }

  const Chart& chart_;
  Svg svg_;
  double top_;
  double bottom_;
  double right_;
  std::set<double> tried_;
  Scale x_;
  Scale y_;
  bool has_cross_ = false;
};

}  // namespace

std::string draw_chart(const Chart& chart) {
  return ChartPainter(chart, ChartValues(chart)).paint();
}

std::string format_time_tick(double seconds) {
  constexpr std::array units{"s", "ms", "us", "ns"};
  std::size_t unit = 0;
  for (; seconds > 0 && seconds < 0.9995 && unit + 1 < units.size(); ++unit) {
    seconds *= 1000;
  }
  return seconds == 0 ? "0" : fmt::format("{:.4g} {}", seconds, units.at(unit));
}

}  // namespace twinbench::harness

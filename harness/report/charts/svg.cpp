#include "report/charts/svg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "report/markup.hpp"

namespace twinbench::harness {
namespace {

constexpr double letter_width = 6.6;
constexpr double line_height = 16;
constexpr double page_margin = 8;

bool starts_character(char byte) {
  return (byte & 0xC0) != 0x80;
}

}  // namespace

const char* colour_of(std::size_t style) {
  // Their yellow is too pale for a line.
  constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                               "#000000", "#e69f00", "#56b4e9"};
  return colours.at(style % colours.size());
}

double text_width(std::string_view text) {
  return letter_width * static_cast<double>(std::ranges::count_if(text, starts_character));
}

std::string fit_text(const std::string& text, double width) {
  if (text_width(text) <= width) {
    return text;
  }
  std::size_t head = std::min(text.size(), static_cast<std::size_t>(width / letter_width)) / 2;
  std::size_t tail = text.size() - head + 1;
  while (head > 0 && !starts_character(text[head])) {
    --head;
  }
  while (tail < text.size() && !starts_character(text[tail])) {
    ++tail;
  }
  return text.substr(0, head) + "…" + text.substr(std::min(tail, text.size()));
}

void Svg::line(std::span<const Place> places, const char* colour, std::string_view attributes) {
  body_ += R"(<polyline points=")";
  for (const Place& place : places) {
    body_ += fmt::format("{:.1f},{:.1f} ", place.x, place.y);
  }
  body_ += fmt::format(R"(" fill="none" stroke="{}" {}/>)", colour, attributes);
}

void Svg::line(Place from, Place to, const char* colour, std::string_view attributes) {
  line(std::array{from, to}, colour, attributes);
}

void Svg::box(Place corner, Place size, const char* colour, std::string_view attributes) {
  body_ +=
      fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}" {}/>)",
                  corner.x, corner.y, size.x, size.y, colour, attributes);
}

void Svg::text(Place place, std::string_view words, std::string_view attributes) {
  body_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" {}>{}</text>)", place.x, place.y, attributes,
                       escape_xml(words));
}

void Svg::path(Place place, std::string_view outline, const std::string& paint,
               std::string_view tip) {
  body_ += fmt::format(R"(<path d="M{:.1f} {:.1f}{}" {})", place.x, place.y, outline, paint);
  body_ += tip.empty() ? "/>" : fmt::format("><title>{}</title></path>", escape_xml(tip));
}

void Svg::marker(Place place, std::size_t style, bool hollow, std::string_view tip) {
  // Six shapes and seven colours give 42 different pairs.
  constexpr std::array outlines{"m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0z",
                                "m-3-3h6v6h-6z",
                                "m0-4.5l4 7h-8z",
                                "m0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z",
                                "m0 4.5l4-7h-8z",
                                "m4.5 0l-7 4v-8z"};
  path(
      place, outlines.at(style % outlines.size()),
      fmt::format(R"(fill="{}" stroke="{}")", hollow ? "#fff" : colour_of(style), colour_of(style)),
      tip);
}

void Svg::cross(Place place, std::string_view tip) {
  path(place, "m-5-5l10 10m0-10l-10 10",
       fmt::format(R"(stroke="{}" stroke-width="2.5")", alarm_ink), tip);
}

double Svg::heading(double top, const std::string& title, const std::string& subtitle) {
  const double room = width_ - 2 * page_margin;
  text({page_margin, top + line_height}, fit_text(title, 0.85 * room),
       R"(font-size="13" font-weight="bold")");
  std::vector<std::string> lines{subtitle};
  const std::size_t space = subtitle.rfind(' ', static_cast<std::size_t>(room / letter_width));
  if (text_width(subtitle) > room && space != std::string::npos) {
    lines = {subtitle.substr(0, space), subtitle.substr(space + 1)};
  }
  for (const std::string& words : lines) {
    top += words.empty() ? 0 : line_height;
    text({page_margin, top + line_height}, fit_text(words, room),
         fmt::format(R"(fill="{}")", faint_ink));
  }
  return top + 1.5 * line_height;
}

double Svg::legend(double top, std::span<const LegendEntry> entries) {
  constexpr double sample = 26;
  Place next{page_margin, top + line_height / 2};
  for (const LegendEntry& entry : entries) {
    const std::string label = fit_text(entry.label, width_ - 3 * page_margin - sample);
    const double width = sample + text_width(label) + 2 * page_margin;
    if (next.x > page_margin && next.x + width > width_) {
      next = {page_margin, next.y + line_height};
    }
    if (entry.cross) {
      cross({next.x + sample / 2, next.y});
    } else {
      line(next, {next.x + sample, next.y}, colour_of(entry.style), entry.dashed ? dashes : "");
    }
    if (entry.marked && !entry.cross) {
      marker({next.x + sample / 2, next.y}, entry.style, entry.dashed);
    }
    text({next.x + sample + 4, next.y + 4}, label);
    next.x += width;
  }
  return entries.empty() ? top : next.y + line_height;
}

std::string Svg::finish(double height, std::string_view description) const {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1:.0f}" width="{0}" )"
      R"(height="{1:.0f}" role="img" aria-label="{2}" font-family="Helvetica, Arial, sans-serif" )"
      R"(font-size="12" fill="{3}"><rect width="{0}" height="{1:.0f}" fill="#fff"/>{4}</svg>)"
      "\n",
      width_, height, escape_xml(description), ink, body_);
}

}  // namespace twinbench::harness

// Charts with a row for each case, as SVG.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "record/record.hpp"

namespace twinbench::harness {

struct TimeRow {
  std::string label;
  std::size_t style = 0;
  Estimate seconds;
  bool hollow = false;
  bool wrong = false;
};

/// A dot and its interval for each row.
std::string draw_times(const std::string& title, const std::string& subtitle,
                       std::span<const TimeRow> rows);

struct SplitRow {
  std::string label;
  double setup = 0;
  double transfer = 0;
  double compute = 0;
};

/// Two bars for each row, of the first call and of a later one, each divided by where its time
/// goes.
std::string draw_split(const std::string& title, const std::string& subtitle,
                       std::span<const SplitRow> rows);

}  // namespace twinbench::harness

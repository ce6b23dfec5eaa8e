#include <twinbench/particle_filter/timeline.hpp>

#include <twinbench/particle_filter/detail/cloud.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <stdexcept>
#include <string>

namespace twinbench::particle_filter {
namespace {

/// Of an interval. Times are often written with too few digits to be exact.
constexpr double forgiven_share = 1e-6;

std::size_t substeps_in(double interval, double dt) {
  const double count = dt > 0 ? std::max(std::ceil(interval / dt - forgiven_share), 1.0) : 1;
  if (!(count <= max_substeps)) {
    throw std::invalid_argument("dt is so small that an interval would have more than " +
                                std::to_string(max_substeps) + " substeps");
  }
  return interval > 0 ? static_cast<std::size_t>(count) : 0;
}

/// `row` is a row of the table at or before `time`, and is moved on.
void append_instant(double time, double length, const Covariates& table, std::size_t& row,
                    std::vector<double>& instants) {
  instants.insert(instants.end(), {time, length});
  if (table.columns.empty()) {
    return;
  }
  while (row + 2 < table.times.size() && table.times[row + 1] <= time) {
    ++row;
  }
  const double share =
      std::clamp((time - table.times[row]) / (table.times[row + 1] - table.times[row]), 0.0, 1.0);
  for (const std::vector<double>& column : table.columns) {
    instants.push_back(column[row] + share * (column[row + 1] - column[row]));
  }
}

bool rises(std::span<const double> times) {
  return std::ranges::all_of(times, [](double time) { return std::isfinite(time); }) &&
         std::ranges::adjacent_find(times, std::greater_equal()) == times.end();
}

}  // namespace

bool Covariates::covers(double time) const {
  const std::size_t count = times.size();
  return count >= 2 && time >= times[0] - forgiven_share * (times[1] - times[0]) &&
         time <= times.back() + forgiven_share * (times.back() - times[count - 2]);
}

Timeline make_timeline(double start, std::span<const double> times, double dt,
                       const Covariates& covariates) {
  if (times.empty() || !rises(times) || !(start <= times[0]) || std::isinf(start) || !(dt >= 0)) {
    throw std::invalid_argument(
        "the times of the observations must rise from the start, and dt cannot be negative");
  }
  const auto is_whole = [&](const std::vector<double>& column) {
    return column.size() == covariates.times.size();
  };
  if (!covariates.columns.empty() &&
      (!rises(covariates.times) || !std::ranges::all_of(covariates.columns, is_whole) ||
       !covariates.covers(start) || !covariates.covers(times.back()))) {
    throw std::invalid_argument(
        "the covariates need a value at each of their times, which must rise and span those of the "
        "filter");
  }
  const std::size_t width = detail::instant_header + covariates.columns.size();
  Timeline timeline{.firsts = {0}};
  for (std::size_t step = 0; step < times.size(); ++step) {
    timeline.firsts.push_back(timeline.firsts.back() +
                              substeps_in(times[step] - (step > 0 ? times[step - 1] : start), dt) +
                              1);
    if (timeline.firsts.back() * width > max_instant_numbers) {
      throw std::invalid_argument(
          "the substeps' times and covariates would take over 1 GB; raise dt");
    }
  }
  timeline.instants.reserve(timeline.firsts.back() * width);
  std::size_t row = 0;
  for (std::size_t step = 0; step < times.size(); ++step) {
    const double from = step > 0 ? times[step - 1] : start;
    const std::size_t count = timeline.firsts[step + 1] - timeline.firsts[step] - 1;
    for (std::size_t substep = 0; substep < count; ++substep) {
      const double length = (times[step] - from) / static_cast<double>(count);
      append_instant(from + static_cast<double>(substep) * length, length, covariates, row,
                     timeline.instants);
    }
    append_instant(times[step], 0, covariates, row, timeline.instants);
  }
  return timeline;
}

}  // namespace twinbench::particle_filter

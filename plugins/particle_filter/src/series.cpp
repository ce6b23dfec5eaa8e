#include "series.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "data_files.hpp"
#include "point.hpp"

namespace twinbench::particle_filter::detail {
namespace {

void check_timed_parameters(const Family& family, const sdk::Arguments& point) {
  for (const std::string name : {"start", "dt", "covariates"}) {
    if (!family.form.is_timed && has_ours(family, point, name)) {
      throw sdk::InvalidParameter(
          name,
          fmt::format("{} moves once for each observation, so it takes no {}", family.name, name));
    }
  }
  const bool has_table = has_ours(family, point, "covariates");
  if (has_table && family.covariates.empty()) {
    throw sdk::InvalidParameter("covariates", family.name + " has no covariates");
  }
  // Made-up covariates suit only made-up data.
  if (!has_table && !family.covariates.empty() &&
      (point.has("data") || !family.timing.covariates)) {
    throw sdk::InvalidParameter(
        "data", fmt::format("{} needs `covariates`, a file with a time and the columns {}",
                            family.name, fmt::join(family.covariates, ", ")));
  }
}

struct Times {
  double start;
  std::vector<double> observed;
};

Times times_of(const Family& family, const sdk::Arguments& point, const Covariates& table) {
  const bool has_start = has_ours(family, point, "start");
  const double start = has_start ? read_start(family, point.text("start")) : 0;
  const double interval =
      has_ours(family, point, "interval") ? point.real("interval") : family.timing.interval;
  const auto steps = static_cast<std::size_t>(point.integer("steps"));
  if (std::vector<double> given =
          point.has("data") ? read_data(family, point).times : std::vector<double>{};
      !given.empty()) {
    const double usual_start = given[0] - (given.size() > 1 ? given[1] - given[0] : interval);
    if (has_start && start > given[0]) {
      throw sdk::InvalidParameter(
          "start",
          fmt::format("start is {}, which is after the first observation, at {}", start, given[0]));
    }
    given.resize(steps);
    return {has_start ? start : usual_start, std::move(given)};
  }
  const double usual_start = table.times.empty() ? family.timing.start : table.times[0];
  Times times{has_start ? start : usual_start, {}};
  while (times.observed.size() < steps) {
    times.observed.push_back(times.start +
                             static_cast<double>(times.observed.size() + 1) * interval);
  }
  return times;
}

void make_up_covariates(const Family& family, Timeline& timeline) {
  std::vector<double> rows;
  for (std::size_t first = 0; first < timeline.instants.size(); first += instant_header) {
    const std::vector<double> values = family.timing.covariates(timeline.instants[first]);
    if (values.size() != family.covariates.size()) {
      throw std::invalid_argument(
          "the model's `timing.covariates` must give a value for each covariate");
    }
    rows.insert(rows.end(), {timeline.instants[first], timeline.instants[first + 1]});
    rows.insert(rows.end(), values.begin(), values.end());
  }
  timeline.instants = std::move(rows);
}

}  // namespace

std::int64_t usual_steps(const Family& family, const sdk::Arguments& point) {
  constexpr std::int64_t simulated_steps = 100;
  check_timed_parameters(family, point);
  if (point.has("data")) {
    const std::int64_t rows =
        std::ssize(read_data(family, point).observations) / family.form.observations;
    if (point.has("steps") && point.integer("steps") > rows) {
      throw sdk::InvalidParameter("steps", "data has only " + std::to_string(rows) + " rows");
    }
    return rows;
  }
  if (point.has("column")) {
    throw sdk::InvalidParameter("column", "column needs data, the file that holds it");
  }
  if (!family.simulate && !is_simulation(family, point)) {
    throw sdk::InvalidParameter(
        "data", family.name + " needs data, since it has no `observe` to simulate any");
  }
  return simulated_steps;
}

Timeline timeline_of(const Family& family, const sdk::Arguments& point) {
  if (!family.form.is_timed) {
    return {};
  }
  const Covariates none;
  const Covariates& table =
      has_ours(family, point, "covariates") ? read_covariates(family, point) : none;
  const Times times = times_of(family, point, table);
  if (!table.times.empty() &&
      (!table.covers(times.start) || !table.covers(times.observed.back()))) {
    throw sdk::InvalidParameter(
        "covariates",
        fmt::format("the covariates span the times {:.10g} to {:.10g}, but the filter starts at "
                    "{:.10g} and ends at {:.10g}",
                    table.times[0], table.times.back(), times.start, times.observed.back()));
  }
  try {
    Timeline timeline =
        make_timeline(times.start, times.observed,
                      has_ours(family, point, "dt") ? point.real("dt") : family.timing.dt, table);
    if (table.times.empty() && !family.covariates.empty()) {
      make_up_covariates(family, timeline);
    }
    return timeline;
  } catch (const std::invalid_argument& refusal) {
    throw sdk::InvalidParameter("dt", refusal.what());
  }
}

OwnSeries series_of(const Family& family, const sdk::Preparation& point) {
  constexpr std::uint32_t data_stream = 0xFFFFFFFF;  // which no filter has
  OwnSeries series{family.form,
                   static_cast<std::size_t>(point.integer("steps")),
                   {},
                   timeline_of(family, point)};
  const std::size_t size = series.steps * family.form.observations;
  series.observations.assign(size, std::nan(""));
  if (!is_simulation(family, point) && point.needs_input_values()) {
    series.observations = point.has("data")
                              ? read_data(family, point).observations
                              : family.simulate(Values(point), series.view(), series.steps,
                                                {point.seed(), data_stream});
    series.observations.resize(size);
  }
  return series;
}

}  // namespace twinbench::particle_filter::detail

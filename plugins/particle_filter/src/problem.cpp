#include "problem.hpp"

#include <twinbench/plugin_common/batch.hpp>
#include <twinbench/plugin_common/detail/defaults.hpp>
#include <twinbench/plugin_common/detail/traffic.hpp>

#include <fmt/format.h>

#include "checks.hpp"
#include "data_files.hpp"
#include "expectation.hpp"
#include "point.hpp"
#include "series.hpp"
#include "simulation_check.hpp"

namespace twinbench::particle_filter::detail {
namespace {

/// Where there are several models, the default of each one's parameter applies only with it.
sdk::Parameter for_one_model(sdk::Parameter parameter, const std::string& model) {
  parameter.help = fmt::format("{}: {}; {:g} unless given", model, parameter.help,
                               plugins::default_number(parameter));
  parameter.default_value = {};
  return parameter;
}

/// A model's own parameter hides one of these that has its name.
std::vector<sdk::Parameter> hideable_parameters(const Family& family) {
  const bool is_timed = family.form.is_timed;
  const std::string only = is_timed ? "" : "for a timed model: ";
  std::vector<sdk::Parameter> parameters{
      plugins::detail::parameter_sets_parameter(),
      sdk::boolean("simulate", false,
                   "observe nothing, and output each particle's path and its drawn observations")
          .opt_in(),
      sdk::file("covariates", only + "a CSV file with a time and a column for each covariate"),
      sdk::text("start", sdk::no_default,
                only + "a number or a date; one interval before the first observation"),
      sdk::real("dt", is_timed ? std::optional(family.timing.dt) : std::nullopt,
                only + "the longest substep; 0 is one for each observation")
          .range(0, 1e300)};
  if (is_timed) {
    parameters.push_back(sdk::real("interval", family.timing.interval,
                                   "between observations, where no file gives their times")
                             .range(1e-300, 1e300));
  }
  return parameters;
}

std::vector<sdk::Parameter> parameters_of(const Definition& definition) {
  const bool several = definition.families.size() > 1;
  std::vector<sdk::Parameter> parameters;
  std::vector<std::string> models;
  std::vector<std::string> variable;
  for (const Family& family : definition.families) {
    models.push_back(family.name);
    for (const sdk::Parameter& own : family.parameters) {
      parameters.push_back(several ? for_one_model(own, family.name) : own);
      if (own.kind == TWINBENCH_REAL || own.kind == TWINBENCH_INTEGER) {
        variable.push_back(own.name);
      }
    }
  }
  if (several) {
    parameters.insert(parameters.begin(),
                      sdk::choice("model", models[0], models, "the state-space model"));
  }
  parameters.insert(
      parameters.end(),
      {sdk::integer("particles", definition.particles, "in each filter")
           .range(1, max_particles)
           .size(),
       sdk::integer("filters", 1, "independent filters, for each of `values`")
           .range(1, 0x1p24)
           .size(),
       definition.families[0].model.parameter("float", "of states and log-weights"),
       sdk::file("data", "a CSV or .npy file of observations; an empty cell, NA or NaN is missing"),
       sdk::text("column", sdk::no_default, "the column of `data`, if it has several"),
       sdk::integer("steps", sdk::no_default,
                    "observations: 100 simulated ones, or the rows of `data`")
           .range(1, 0x1p27)
           .size(),
       sdk::real("ess_threshold", 1,
                 "resample below this share of effective particles; 1 is always")
           .range(0, 1),
       sdk::vector("times", sdk::no_default,
                   "observations, from 0, at which to output the particles"),
       sdk::integer("trajectories", 0, "paths to trace through the ancestors")
           .range(0, max_particles),
       sdk::text("variables", sdk::no_default,
                 "the names of those to keep in `states` and `trajectories`")});
  if (!variable.empty()) {
    plugins::add_batch_parameters(parameters, variable);
  }
  for (const sdk::Parameter& ours : hideable_parameters(definition.families[0])) {
    if (std::ranges::count(parameters, ours.name, &sdk::Parameter::name) == 0) {
      parameters.push_back(ours);
    }
  }
  return parameters;
}

void resolve_model(const Definition& definition, const Family& family,
                   const sdk::Resolution& point) {
  for (const Family& other : definition.families) {
    for (const sdk::Parameter& parameter : other.parameters) {
      const bool varied = point.has("vary") && point.text("vary") == parameter.name;
      if (&other == &family && definition.families.size() > 1) {
        point.set_default(parameter.name, parameter.default_value);
      } else if (&other != &family && (varied || point.has(parameter.name))) {
        throw sdk::InvalidParameter(
            varied ? "vary" : parameter.name,
            parameter.name + " belongs to the model " + other.name + ", not to " + family.name);
      }
    }
  }
  plugins::check_batch(point, family.parameters);
  with_precision(point, [&]<class Real>(Real /*zero*/) {
    for (std::size_t index = 0, count = plugins::value_count(point); index < count; ++index) {
      family.model.in<Real>().make(Values(point, index, family.parameters));
    }
  });
}

void resolve(const Definition& definition, const sdk::Resolution& point) {
  const Family& family = family_of(definition, point);
  resolve_model(definition, family, point);
  plugins::detail::Defaults defaults(point);
  defaults.set("steps", usual_steps(family, point));
  timeline_of(family, defaults.arguments());
  const Recording recording = recording_of(family, point, defaults.arguments().integer("steps"));
  if (point.integer("trajectories") > point.integer("particles")) {
    throw sdk::InvalidParameter("trajectories", "there cannot be more trajectories than particles");
  }
  if (point.has("variables") && recording.times.empty() && recording.trajectories == 0) {
    throw sdk::InvalidParameter("variables",
                                "variables has no effect without times or trajectories");
  }
}

void add_timeline(const Timeline& timeline, const sdk::Preparation& point) {
  const std::int64_t rows = timeline.firsts.back();
  std::ranges::copy(
      timeline.instants,
      point.add_input<double>("instants", {rows, std::ssize(timeline.instants) / rows}).begin());
  std::ranges::copy(
      timeline.firsts,
      point.add_input<std::uint32_t>("firsts", {std::ssize(timeline.firsts)}).begin());
}

void prepare(const Family& family, const sdk::Preparation& point) {
  const OwnSeries series = series_of(family, point);
  const std::vector<double>& observations = series.observations;
  const std::int64_t steps = point.integer("steps");
  const std::int64_t width = family.form.observations;
  const auto filters = static_cast<std::int64_t>(filter_count(point));
  const std::int64_t particles = point.integer("particles");
  const Recording recording = recording_of(family, point, steps);
  const std::int64_t times = std::ssize(recording.times);
  const std::int64_t kept = std::ssize(recording.variables);
  point.add_output<double>("log_likelihood", {filters});
  point.add_output<double>("means", {filters, steps, std::ssize(family.variables)});
  point.add_output<double>("effective_sizes", {filters, steps});
  if (family.form.is_timed) {
    add_timeline(series.timeline, point);
    point.add_output<double>("running_log_likelihood", {filters, steps});
  }
  with_precision(point, [&]<class Real>(Real /*zero*/) {
    const auto input = point.add_input<Real>(
        "observations", width > 1 ? sdk::Shape{steps, width} : sdk::Shape{steps});
    for (std::size_t step = 0; step < input.size(); ++step) {
      if (std::abs(observations[step]) > std::numeric_limits<Real>::max()) {
        throw std::range_error("the simulated data overflow at observation " +
                               std::to_string(step / width));
      }
      input[step] = static_cast<Real>(observations[step]);
    }
    const std::size_t particle_bytes = (family.variables.size() + 1) * sizeof(Real);
    plugins::detail::set_cost_of_steps(point, static_cast<double>(particles * particle_bytes),
                                       static_cast<double>(filters) * static_cast<double>(steps));
    if (times > 0) {
      point.add_output<Real>("states", {times, filters, particles, kept});
      point.add_output<Real>("log_weights", {times, filters, particles});
    }
    if (is_simulation(family, point) && family.observes_anywhere) {
      point.add_output<Real>("simulated", {times, filters, particles, width});
    }
    if (recording.trajectories > 0) {
      point.add_output<Real>("trajectories", {filters, point.integer("trajectories"), steps, kept});
    }
  });
  point.set_work(
      static_cast<double>(filters) * static_cast<double>(particles) * static_cast<double>(steps),
      "particle-steps");
  if (point.needs_oracle()) {
    store_expectations(point, find_expectations(family, point, series, point.seed()));
    add_simulation_oracle(family, series, point);
  }
}

}  // namespace

sdk::Problem make_problem(const std::shared_ptr<const Definition>& definition) {
  const bool is_timed = definition->families[0].form.is_timed;
  sdk::Problem problem{
      .name = definition->name,
      .summary = definition->summary,
      .revision = definition->revision,
      .parameters = parameters_of(*definition),
      .inputs = {{"observations",
                  "NaN where one is missing: float32 or float64[steps], or [steps][observations]"}},
      .outputs = {{"log_likelihood", "float64[all filters], those of the first value first"},
                  {"means", "filtered: float64[all filters][steps][the model's variables]",
                   is_timed},
                  {"effective_sizes", "before resampling: float64[all filters][steps]", is_timed},
                  {"states", "with `times`: [times][all filters][particles][variables]"},
                  {"log_weights", "of those states: [times][all filters][particles]"},
                  {"trajectories", "[all filters][trajectories][steps][variables]"},
                  {"simulated", "with `simulate`: [times][all filters][particles][observations]"}},
      .checks = {{"valid",
                  "no NaN, and effective sizes from 1 to `particles`, unless all is ruled out"},
                 {"log_likelihood", "each filter's, within 10 standard deviations of the oracle's"},
                 {"pooled", "the mean likelihood of a value's filters, which has less spread"},
                 {"independence", "a value's filters do not repeat one another"},
                 {"means", "the filtered means at every step"},
                 {"effective_sizes", "their average, against that of plain filters"},
                 {"states", "weighed by `log_weights`, they give the filtered means"},
                 {"trajectories", "their level and roughness, against those of plain filters"},
                 {"whole_series",
                  "where only a prefix is held to plain filters: loose bounds on the total"},
                 {"simulated", "their law at several times, against that of plain paths"}},
      .metrics = {{"log_likelihood",
                   "the logarithm of the filters' mean likelihood, for each value"},
                  {"log_likelihood_sd", "with several `filters`: one filter's standard deviation"},
                  {"exact_log_likelihood", "where the model has an exact oracle"}},
      .random = true,
      .resolve = [definition](const sdk::Resolution& point) { resolve(*definition, point); },
      .prepare =
          [definition](const sdk::Preparation& point) {
            prepare(family_of(*definition, point), point);
          },
      .check =
          [definition](const sdk::Checking& point) { check(family_of(*definition, point), point); },
      .admit =
          [definition](const sdk::Admission& point) {
            admit_inputs(family_of(*definition, point), point);
          }};
  if (is_timed) {
    problem.inputs.push_back({"instants",
                              "each substep's and observation's time, length and covariates: "
                              "float64[rows][2 + covariates]"});
    problem.inputs.push_back(
        {"firsts", "the row at which each step's substeps begin: uint32[steps + 1]"});
    problem.outputs.push_back(
        {"running_log_likelihood", "up to each observation: float64[all filters][steps]"});
  }
  return problem;
}

}  // namespace twinbench::particle_filter::detail

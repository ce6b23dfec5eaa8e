// What every cubature problem has: its parameters, outputs and checks.
#include <twinbench/cubature/plugin.hpp>

#include <cmath>

#include "members.hpp"
#include "oracle.hpp"
#include "verdict.hpp"

namespace twinbench::cubature::detail {
namespace {

/// How often the integrators' default answers have changed, whatever the integrand.
constexpr std::int32_t integrator_revisions = 1;

/// So that one hopeless member does not hold up the rest for long.
constexpr std::int64_t evaluations_of_a_member = 10'000'000;

void resolve_box(Defaults& defaults, const Box& box, bool any_dimensions) {
  const sdk::Arguments point = defaults.arguments();
  std::int64_t dimensions = box.dimensions();
  for (const char* name : {"lower", "upper"}) {
    if (any_dimensions && point.has(name) && point.vector(name).size() > 1) {
      dimensions = std::min<std::int64_t>(std::ssize(point.vector(name)), max_dimensions);
    }
  }
  defaults.set("dimensions", dimensions);
  defaults.set("lower", any_dimensions ? std::vector{box.lower[0]} : box.lower);
  defaults.set("upper", any_dimensions ? std::vector{box.upper[0]} : box.upper);
}

void validate_point(const sdk::Arguments& point, const SourceFunction& source) {
  const Box box = box_of(point);
  try {
    validate(box);
  } catch (const std::invalid_argument& refusal) {
    throw sdk::InvalidParameter("upper", refusal.what());
  }
  const Source own = source(point, false);
  const int components = own.components;
  try {
    validate(Plan{box.dimensions(), components, options_of(point)});
  } catch (const std::invalid_argument& refusal) {
    throw sdk::InvalidParameter("rtol", refusal.what());  // the ranges have covered the others
  }
  if (point.has("exact")) {
    const std::span<const double> exact = point.vector("exact");
    const std::size_t numbers = components * std::max<std::size_t>(own.members, 1);
    if (exact.size() != numbers ||
        !std::all_of(exact.begin(), exact.end(), [](double one) { return std::isfinite(one); })) {
      throw sdk::InvalidParameter(
          "exact", std::string("exact must have a finite number for each component") +
                       (own.members > 0 ? " of each member" : "") + ", of which there " +
                       (numbers == 1 ? "is 1" : "are " + std::to_string(numbers)));
    }
  }
}

/// The shipped integrands' `a` and `u` go by axis, where one number may stand for all.
std::vector<sdk::Parameter> variables_of(std::vector<sdk::Parameter> parameters, bool is_shipped) {
  std::erase_if(parameters, [&](const sdk::Parameter& own) {
    return is_shipped && (own.name == "a" || own.name == "u");
  });
  return parameters;
}

std::vector<sdk::Parameter> shared_parameters(const ProblemDescription& description) {
  const Options usual;
  const int own = description.box.dimensions();
  const bool fixed = !description.any_dimensions;
  return {
      sdk::integer("dimensions", sdk::no_default, "the number of axes")
          .range(fixed ? own : 1, fixed ? own : max_dimensions),
      sdk::vector("lower", sdk::no_default, "where each axis starts; it may be -.inf"),
      sdk::vector("upper", sdk::no_default,
                  "where each axis ends; it may be .inf, or below `lower`"),
      sdk::choice("method", "auto", {"auto", "adaptive", "vegas", "suave"},
                  "auto runs two methods, and holds each against the other"),
      sdk::real("rtol", usual.rtol, "the error allowed, as a share of the integral").range(0, 1),
      sdk::real("atol", usual.atol, "an error that is allowed whatever the integral")
          .range(0, 1e300),
      sdk::integer("max_evaluations", sdk::no_default,
                   "of the integrand; 1e9, or 1e7 for each member of a batch")
          .range(1, 0x1p62),
      sdk::integer("max_memory", usual.max_memory, "in bytes, for regions, maps and their sums")
          .range(0x1p20, 0x1p50),
      sdk::vector("exact", sdk::no_default, "the integral to check against, if you know it")};
}

}  // namespace

std::vector<double> per_axis(const sdk::Arguments& point, const std::string& name, int dimensions) {
  const std::span<const double> given = point.vector(name);
  if (given.size() != 1 && std::ssize(given) != dimensions) {
    throw sdk::InvalidParameter(name, name + " has " + std::to_string(given.size()) +
                                          " numbers, but there are " + std::to_string(dimensions) +
                                          " dimensions; give one number, or one for each");
  }
  std::vector<double> numbers(given.begin(), given.end());
  numbers.resize(dimensions, given[0]);
  return numbers;
}

Box box_of(const sdk::Arguments& point) {
  const int dimensions = static_cast<int>(point.integer("dimensions"));
  return {per_axis(point, "lower", dimensions), per_axis(point, "upper", dimensions)};
}

Options options_of(const sdk::Arguments& point) {
  return {parse_method(point.text("method")), point.real("rtol"), point.real("atol"),
          point.integer("max_evaluations"), point.integer("max_memory")};
}

sdk::Problem problem_of(ProblemDescription description, const SourceFunction& source,
                        void (*resolve)(Defaults&)) {
  if (description.box.dimensions() == 0 && resolve == nullptr) {
    throw std::invalid_argument("the problem '" + description.name + "' needs a box");
  }
  validate(description.box);
  const std::vector<sdk::Parameter> variable =
      variables_of(description.parameters, resolve != nullptr);
  const bool batches = takes_batches(description.parameters);
  if (batches) {
    std::vector<sdk::Parameter> added = variable;
    add_member_parameters(added);
    description.parameters.insert(description.parameters.end(),
                                  added.begin() + std::ssize(variable), added.end());
  }
  const std::vector<sdk::Parameter> shared = shared_parameters(description);
  description.parameters.insert(description.parameters.end(), shared.begin(), shared.end());
  return {
      .name = description.name,
      .summary = description.summary,
      .revision = description.revision + integrator_revisions,
      .parameters = description.parameters,
      .outputs = {{"integral", "float64[components]; in a batch, float64[members, components]"},
                  {"error", "the integrator's own bound, likewise"},
                  {"evaluations", "of the integrand: int64[1], or int64[members]"},
                  {"outcome", "in a batch, 0 for a member that has converged: int32[members]"}},
      .checks = {{"exact", "the distance from the exact integral, in tolerances"},
                 {"vegas", "without one: from an independent run, in tolerances plus its bound"},
                 {"adaptive", "and from a stricter run of the rule, if that can be trusted"},
                 {"error", "the integrator's own bound, in tolerances"},
                 {"outcome",
                  "faults: members that have not converged, in a batch that says they all have"},
                 {"evaluations", "their count is positive, and at most a step over the budget"}},
      .metrics = {{"integral", "the estimate; in a batch, one for each member"},
                  {"error", "the integrator's own bound on its error"},
                  {"evaluations", "of the integrand"},
                  {"true_error", "the distance from the exact integral, if that is known"},
                  {"outcome", "in a batch, that output"},
                  {"values", "the column of parameter_sets, if it has only one"}},
      .resolve =
          [box = description.box, any = description.any_dimensions, source, variable, batches,
           resolve](const sdk::Resolution& point) {
            Defaults defaults(point);
            if (resolve != nullptr) {
              resolve(defaults);
            } else {
              resolve_box(defaults, box, any);
            }
            const bool is_batch = batches && (point.has("vary") || point.has("parameter_sets"));
            defaults.set("max_evaluations",
                         is_batch ? evaluations_of_a_member : Options{}.max_evaluations);
            if (batches) {
              check_members(defaults.arguments(), variable);
            }
            validate_point(defaults.arguments(), source);
          },
      .prepare =
          [exact = description.exact, source](const sdk::Preparation& point) {
            prepare_oracle(point, source(point, false), exact);
          },
      .check = check_answer};
}

}  // namespace twinbench::cubature::detail

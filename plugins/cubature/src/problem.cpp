// What every cubature problem has: its parameters, outputs and checks.
#include <twinbench/cubature/plugin.hpp>

#include <cmath>

#include "verdict.hpp"

namespace twinbench::cubature::detail {
namespace {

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

void validate_point(const sdk::Arguments& point, SourceFunction source) {
  const Box box = box_of(point);
  try {
    validate(box);
  } catch (const std::invalid_argument& refusal) {
    throw sdk::InvalidParameter("upper", refusal.what());
  }
  const int components = source(point, false).components;
  try {
    validate(Plan{box.dimensions(), components, options_of(point)});
  } catch (const std::invalid_argument& refusal) {
    throw sdk::InvalidParameter("rtol", refusal.what());  // the ranges have covered the others
  }
  if (point.has("exact")) {
    const std::span<const double> exact = point.vector("exact");
    if (std::ssize(exact) != components ||
        !std::all_of(exact.begin(), exact.end(), [](double one) { return std::isfinite(one); })) {
      throw sdk::InvalidParameter(
          "exact", "exact must have a finite number for each component, of which there " +
                       (components == 1 ? "is 1" : "are " + std::to_string(components)));
    }
  }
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
      sdk::integer("max_evaluations", usual.max_evaluations, "of the integrand").range(1, 0x1p62),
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

sdk::Problem problem_of(ProblemDescription description, SourceFunction source,
                        void (*resolve)(Defaults&)) {
  if (description.box.dimensions() == 0 && resolve == nullptr) {
    throw std::invalid_argument("the problem '" + description.name + "' needs a box");
  }
  validate(description.box);
  const std::vector<sdk::Parameter> shared = shared_parameters(description);
  description.parameters.insert(description.parameters.end(), shared.begin(), shared.end());
  return {
      .name = description.name,
      .summary = description.summary,
      .revision = description.revision,
      .parameters = description.parameters,
      .outputs = {{"integral", "float64[components]"},
                  {"error", "the integrator's own bound: float64[components]"},
                  {"evaluations", "of the integrand: int64[1]"}},
      .checks = {{"exact", "the distance from the exact integral, in tolerances"},
                 {"vegas", "without one: from an independent run, in tolerances plus its bound"},
                 {"adaptive", "and from a stricter run of the rule, if that agrees with vegas"},
                 {"error", "the integrator's own bound, in tolerances"},
                 {"evaluations", "their count is positive, and at most a step over the budget"}},
      .metrics = {{"integral", "the estimate"},
                  {"error", "the integrator's own bound on its error"},
                  {"evaluations", "of the integrand"},
                  {"true_error", "the distance from the exact integral, if that is known"}},
      .resolve =
          [box = description.box, any = description.any_dimensions, source,
           resolve](const sdk::Resolution& point) {
            Defaults defaults(point);
            if (resolve != nullptr) {
              resolve(defaults);
            } else {
              resolve_box(defaults, box, any);
            }
            validate_point(defaults.arguments(), source);
          },
      .prepare =
          [exact = description.exact, source](const sdk::Preparation& point) {
            prepare_oracle(point, source(point, false),
                           exact && point.needs_oracle() ? exact(point, box_of(point))
                                                         : std::vector<double>());
          },
      .check = check_answer};
}

}  // namespace twinbench::cubature::detail

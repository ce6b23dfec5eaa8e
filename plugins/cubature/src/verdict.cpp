#include "verdict.hpp"

#include <twinbench/plugin_common/detail/parameter_sets.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace twinbench::cubature::detail {
namespace {

/// An oracle array has a value and a bound on its error for each component of each member.
struct Reference {
  std::span<const double> numbers;

  [[nodiscard]] bool exists() const { return !numbers.empty(); }
  [[nodiscard]] double value(std::size_t component) const { return numbers[2 * component]; }
  [[nodiscard]] double bound(std::size_t component) const { return numbers[2 * component + 1]; }
};

bool is_batch(const sdk::Checking& point) {
  return sdk::detail::find_named(point.abi().outputs, "outcome") != nullptr;
}

/// The places in `integral` that claim to have converged. A batch that says so as a whole claims it
/// for every member.
std::vector<std::size_t> claims_of(const sdk::Checking& point) {
  const std::size_t size = point.output<double>("integral").size();
  const auto outcomes =
      is_batch(point) ? point.output<std::int32_t>("outcome") : std::span<const std::int32_t>();
  std::vector<std::size_t> claims;
  for (std::size_t place = 0; place < size; ++place) {
    if (point.converged() || (!outcomes.empty() && outcomes[place * outcomes.size() / size] == 0)) {
      claims.push_back(place);
    }
  }
  return claims;
}

std::string name_of(const sdk::Checking& point, std::size_t place) {
  const std::size_t components =
      point.output<double>("integral").size() / point.output<std::int64_t>("evaluations").size();
  return (components > 1 ? fmt::format(" in component {}", place % components) : "") +
         (is_batch(point) ? fmt::format(" for member {}", place / components + 1) : "");
}

struct Comparison {
  double distance = 0;  ///< the worst, in what is allowed
  bool sharp = true;    ///< the reference's own error is within the tolerance
  std::string detail;
};

Comparison compare(const sdk::Checking& point, const Reference& reference) {
  const std::span<const double> integral = point.output<double>("integral");
  const double atol = point.real("atol");
  const double rtol = point.real("rtol");
  Comparison worst;
  for (const std::size_t component : claims_of(point)) {
    const double value = reference.value(component);
    const double tolerance = std::max(atol, rtol * std::abs(value));
    const double gap = std::abs(integral[component] - value);
    double distance = gap == 0 ? 0 : gap / (tolerance + reference.bound(component));
    distance = std::isnan(distance) ? HUGE_VAL : distance;
    worst.sharp = worst.sharp && reference.bound(component) <= tolerance;
    if (distance > worst.distance) {
      worst.distance = distance;
      worst.detail = fmt::format("it claims to have converged to {}, against {}{}",
                                 integral[component], value, name_of(point, component));
    }
  }
  return worst;
}

void add_numbers(const sdk::Checking& point, const std::string& name, std::span<const double> all) {
  point.add_metric(name, all.size() == 1 && !is_batch(point)
                             ? sdk::Value(all[0])
                             : sdk::Value(std::vector(all.begin(), all.end())));
}

template <class Whole>
std::vector<double> as_doubles(std::span<const Whole> numbers) {
  return {numbers.begin(), numbers.end()};
}

Reference reference_of(const sdk::Checking& point, const char* name) {
  const bool present = sdk::detail::find_named(point.abi().oracle, name) != nullptr;
  return {present ? point.oracle<double>(name) : std::span<const double>()};
}

/// A reference that is too loose to confirm an answer can still refute one. False if none does
/// either.
bool check_against_runs(const sdk::Checking& point) {
  std::vector<std::pair<const char*, Comparison>> comparisons;
  bool decisive = false;
  for (const char* name : {"vegas", "adaptive"}) {
    if (const Reference reference = reference_of(point, name); reference.exists()) {
      const Comparison& last = comparisons.emplace_back(name, compare(point, reference)).second;
      decisive = decisive || last.sharp || last.distance > 1;
    }
  }
  if (!decisive && point.converged()) {
    point.explain_unchecked("no independent method reached this tolerance; give `exact`");
    return false;
  }
  for (const auto& [name, comparison] : comparisons) {
    point.add_check(name, comparison.distance, 1, comparison.detail);
  }
  return true;
}

/// A converged answer's own error must be within the tolerance. One far below the last digit says
/// that the answer is exact, which must then be so.
void check_own_error(const sdk::Checking& point, const Reference& exact) {
  const std::span<const double> integral = point.output<double>("integral");
  const std::span<const double> error = point.output<double>("error");
  double worst = 0;
  for (const std::size_t component : claims_of(point)) {
    const double size = std::abs(integral[component]);
    const double tolerance = std::max(point.real("atol"), point.real("rtol") * size);
    const bool boasts = exact.exists() && error[component] < 1e-20 * size &&
                        std::abs(integral[component] - exact.value(component)) > 1e-12 * size;
    const double share = error[component] == 0 ? 0 : error[component] / tolerance;
    worst = std::max(worst, share >= 0 && !boasts ? share : HUGE_VAL);
  }
  point.add_check("error", worst, 1);
}

/// Other libraries look at the budget only between steps, so they may pass it by a step.
void check_evaluations(const sdk::Checking& point) {
  const auto [least, most] = std::ranges::minmax(point.output<std::int64_t>("evaluations"));
  const double step = std::ldexp(4, static_cast<int>(point.integer("dimensions"))) + 1e5;
  const bool plausible =
      least > 0 || (least == 0 && (!point.converged() || point.output<double>("integral")[0] == 0));
  point.add_check("evaluations", plausible ? static_cast<double>(most) : HUGE_VAL,
                  static_cast<double>(point.integer("max_evaluations")) + step);
}

void add_member_metrics(const sdk::Checking& point) {
  for (const auto& [name, numbers] :
       {std::pair("evaluations", as_doubles(point.output<std::int64_t>("evaluations"))),
        {"outcome", as_doubles(point.output<std::int32_t>("outcome"))}}) {
    point.add_metric(name, numbers);
  }
  if (const auto sets = plugins::detail::parameter_sets_of(point);
      sets && sets->names.size() == 1) {
    point.add_metric("values", sets->columns.front());
  }
}

}  // namespace

void check_answer(const sdk::Checking& point) {
  const std::span<const double> integral = point.output<double>("integral");
  add_numbers(point, "integral", integral);
  add_numbers(point, "error", point.output<double>("error"));
  if (is_batch(point)) {
    add_member_metrics(point);
  } else {
    point.add_metric("evaluations", point.output<std::int64_t>("evaluations")[0]);
  }
  const Reference exact = reference_of(point, "exact");
  if (exact.exists()) {
    std::vector<double> errors(integral.size());
    for (std::size_t component = 0; component < integral.size(); ++component) {
      errors[component] = std::abs(integral[component] - exact.value(component));
    }
    add_numbers(point, "true_error", errors);
  }
  if (claims_of(point).empty()) {
    return;
  }
  if (exact.exists()) {
    const Comparison comparison = compare(point, exact);
    point.add_check("exact", comparison.distance, 1, comparison.detail);
  } else if (!check_against_runs(point)) {
    return;
  }
  check_own_error(point, exact);
  check_evaluations(point);
  if (is_batch(point) && point.converged()) {
    const auto outcomes = point.output<std::int32_t>("outcome");
    point.add_check("outcome",
                    static_cast<double>(std::ssize(outcomes) - std::ranges::count(outcomes, 0)), 0);
  }
}

}  // namespace twinbench::cubature::detail

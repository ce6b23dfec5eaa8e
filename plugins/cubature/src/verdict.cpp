#include "verdict.hpp"

#include <fmt/format.h>

#include <cmath>

namespace twinbench::cubature::detail {
namespace {

/// An oracle array has a value and a bound on its error for each component.
struct Reference {
  std::span<const double> numbers;

  [[nodiscard]] bool exists() const { return !numbers.empty(); }
  [[nodiscard]] double value(std::size_t component) const { return numbers[2 * component]; }
  [[nodiscard]] double bound(std::size_t component) const { return numbers[2 * component + 1]; }
};

void add_reference(const sdk::Preparation& point, const std::string& name, const Result& result) {
  const std::span<double> numbers =
      point.add_oracle<double>(name, {std::ssize(result.integral), 2});
  for (std::size_t component = 0; component < result.integral.size(); ++component) {
    numbers[2 * component] = result.integral[component];
    numbers[2 * component + 1] = result.error[component];
  }
}

/// To a quarter of the tolerance, with a seed that no implementation gets, and a budget of its own.
Result run_independently(const sdk::Preparation& point, const Source& source, Method method) {
  Options options = options_of(point);
  options = {method, options.rtol / 4, options.atol / 4,
             std::clamp<std::int64_t>(options.max_evaluations, 1 << 22,
                                      method == Method::vegas ? 1 << 26 : 1 << 28)};
  const Box box = box_of(point);
  const CpuOptions cpu;
  return cpu_solver({box.dimensions(), source.components, options},
                    source.cpu(cpu.instruction_set).vector, cpu)
      ->solve(source.integrand.get(), box, {point.seed() ^ std::uint64_t{1} << 62});
}

/// The rule's estimate is no guarantee, so it is kept only if it converged to what sampling allows.
bool is_confirmed(const Result& rule, const Result& sampled) {
  bool confirmed = rule.converged();
  for (std::size_t component = 0; component < rule.integral.size(); ++component) {
    confirmed = confirmed && std::isfinite(sampled.error[component]) &&
                std::abs(rule.integral[component] - sampled.integral[component]) <=
                    rule.error[component] + sampled.error[component];
  }
  return confirmed;
}

struct Comparison {
  double distance = 0;  ///< the worst, in what is allowed
  bool sharp = true;    ///< the reference's own error is within the tolerance
  std::string detail;
};

Comparison compare(const sdk::Checking& point, const Reference& reference) {
  const std::span<const double> integral = point.output<double>("integral");
  Comparison worst;
  for (std::size_t component = 0; component < integral.size(); ++component) {
    const double value = reference.value(component);
    const double tolerance = std::max(point.real("atol"), point.real("rtol") * std::abs(value));
    const double gap = std::abs(integral[component] - value);
    double distance = gap == 0 ? 0 : gap / (tolerance + reference.bound(component));
    distance = std::isnan(distance) ? HUGE_VAL : distance;
    worst.sharp = worst.sharp && reference.bound(component) <= tolerance;
    if (distance > worst.distance) {
      worst.distance = distance;
      worst.detail =
          fmt::format("it claims to have converged to {}, against {}", integral[component], value);
      if (integral.size() > 1) {
        worst.detail += " in component " + std::to_string(component);
      }
    }
  }
  return worst;
}

void add_numbers(const sdk::Checking& point, const std::string& name, std::span<const double> all) {
  point.add_metric(
      name, all.size() == 1 ? sdk::Value(all[0]) : sdk::Value(std::vector(all.begin(), all.end())));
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
  if (!decisive) {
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
  for (std::size_t component = 0; component < integral.size(); ++component) {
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
  const auto count = static_cast<double>(point.output<std::int64_t>("evaluations")[0]);
  const double step = std::ldexp(4, static_cast<int>(point.integer("dimensions"))) + 1e5;
  const bool plausible = count > 0 || (count == 0 && point.output<double>("integral")[0] == 0);
  point.add_check("evaluations", plausible ? count : HUGE_VAL,
                  static_cast<double>(point.integer("max_evaluations")) + step);
}

}  // namespace

void prepare_oracle(const sdk::Preparation& point, const Source& source,
                    std::vector<double> known) {
  point.add_output<double>("integral", {source.components});
  point.add_output<double>("error", {source.components});
  point.add_output<std::int64_t>("evaluations", {1});
  point.set_work(1, "integrals");  // speed is the time to the tolerance, whatever points it takes
  if (!point.needs_oracle()) {
    return;
  }
  if (point.has("exact")) {
    known.assign(point.vector("exact").begin(), point.vector("exact").end());
  }
  if (!known.empty()) {
    if (std::ssize(known) != source.components) {
      throw std::invalid_argument("the problem's `exact` must give a number for each component");
    }
    add_reference(point, "exact", {.integral = known, .error = std::vector<double>(known.size())});
    return;
  }
  const Result sampled = run_independently(point, source, Method::vegas);
  if (sampled.status == Status::non_finite || sampled.status == Status::only_zeros) {
    return;
  }
  add_reference(point, "vegas", sampled);
  if (const Result rule = run_independently(point, source, Method::adaptive);
      is_confirmed(rule, sampled)) {
    add_reference(point, "adaptive", rule);
  }
}

void check_answer(const sdk::Checking& point) {
  const std::span<const double> integral = point.output<double>("integral");
  add_numbers(point, "integral", integral);
  add_numbers(point, "error", point.output<double>("error"));
  point.add_metric("evaluations", point.output<std::int64_t>("evaluations")[0]);
  const Reference exact = reference_of(point, "exact");
  if (exact.exists()) {
    std::vector<double> errors(integral.size());
    for (std::size_t component = 0; component < integral.size(); ++component) {
      errors[component] = std::abs(integral[component] - exact.value(component));
    }
    add_numbers(point, "true_error", errors);
  }
  if (!point.converged()) {
    return;  // it claims nothing
  }
  if (exact.exists()) {
    const Comparison comparison = compare(point, exact);
    point.add_check("exact", comparison.distance, 1, comparison.detail);
  } else if (!check_against_runs(point)) {
    return;
  }
  check_own_error(point, exact);
  check_evaluations(point);
}

}  // namespace twinbench::cubature::detail

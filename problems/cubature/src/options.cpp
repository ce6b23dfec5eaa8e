#include <twinbench/cubature/detail/solver.hpp>

#include <array>
#include <charconv>
#include <cmath>
#include <stdexcept>

namespace twinbench::cubature {
namespace {

constexpr std::array<std::string_view, 4> method_names{"auto", "adaptive", "vegas", "suave"};

std::string shortest(double number) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
}

void require(bool holds, const std::string& message) {
  if (!holds) {
    throw std::invalid_argument(message);
  }
}

void validate_dimensions(int dimensions) {
  require(dimensions >= 1 && dimensions <= max_dimensions,
          "an integral has 1 to 30 dimensions, not " + std::to_string(dimensions));
}

std::string describe_fault(const std::vector<double>& where) {
  if (where.empty()) {
    return "a sum of the integrand's values overflowed; scale it down";
  }
  std::string text = "the integrand is not finite at (";
  for (const double& coordinate : where) {
    text += shortest(coordinate);
    text += &coordinate == &where.back() ? ")" : ", ";
  }
  return text;
}

}  // namespace

Box Box::cube(int dimensions, double from, double to) {
  validate_dimensions(dimensions);
  return {std::vector<double>(dimensions, from), std::vector<double>(dimensions, to)};
}

Method parse_method(std::string_view name) {
  for (std::size_t index = 0; index < method_names.size(); ++index) {
    if (name == method_names[index]) {
      return static_cast<Method>(index);
    }
  }
  throw std::invalid_argument("there is no method '" + std::string(name) +
                              "'; choose auto, adaptive, vegas or suave");
}

std::string_view to_string(Method method) {
  return method_names.at(static_cast<std::size_t>(method));
}

Result BatchResult::operator[](std::size_t member) const {
  if (const auto found = hard.find(member); found != hard.end()) {
    return found->second;
  }
  const auto own = [&](const std::vector<double>& all) {
    return std::vector(&all[member * components], &all[member * components] + components);
  };
  return {status.at(member), own(integral), own(error), evaluations[member], Method::adaptive};
}

std::string describe(const Result& result) {
  const std::string after = " after " + std::to_string(result.evaluations) + " evaluations";
  switch (result.status) {
    case Status::converged:
      return "converged" + after;
    case Status::budget_spent:
      return result.evaluations == 0
                 ? "the budget is too small for one estimate; raise max_evaluations"
                 : "the budget was spent" + after + "; raise max_evaluations or the tolerance";
    case Status::memory_full:
      return "memory was full" + after + "; raise max_memory or the tolerance";
    case Status::non_finite:
      return describe_fault(result.where);
    case Status::only_zeros:
      return "nothing but zeros had been seen" + after + "; if there is a peak, narrow the bounds";
    case Status::rounding:
      return "double precision could go no further" + after +
             "; an integral near 0 needs atol, and one with a singularity may diverge";
  }
  return {};
}

void detail::validate(const Plan& plan) {
  constexpr std::int64_t least_memory = 1 << 20;
  const Options& options = plan.options;
  validate_dimensions(plan.dimensions);
  require(options.method <= Method::suave, "the method is none of those in cubature::Method");
  require(options.rtol >= 0 && options.rtol < 1,
          "rtol must be at least 0 and below 1, not " + shortest(options.rtol));
  require(options.atol >= 0 && std::isfinite(options.atol),
          "atol must be finite and at least 0, not " + shortest(options.atol));
  require(options.rtol > 0 || options.atol > 0, "rtol and atol are both 0; set one");
  require(options.max_evaluations >= 1,
          "max_evaluations must be at least 1, not " + std::to_string(options.max_evaluations));
  require(options.max_memory >= least_memory,
          "max_memory must be at least 2^20 bytes, not " + std::to_string(options.max_memory));
}

void detail::validate(const Box& box) {
  require(box.lower.size() == box.upper.size(),
          "the box has " + std::to_string(box.lower.size()) + " lower bounds and " +
              std::to_string(box.upper.size()) + " upper ones");
  for (int axis = 0; axis < box.dimensions(); ++axis) {
    const double lower = box.lower[axis];
    const double upper = box.upper[axis];
    if (!std::isfinite(upper - lower) && !(std::isinf(lower) || std::isinf(upper))) {
      throw std::invalid_argument("axis " + std::to_string(axis + 1) + " runs from " +
                                  shortest(lower) + " to " + shortest(upper) +
                                  ", whose distance is not a finite number");
    }
    if (std::isnan(lower) || std::isnan(upper)) {
      throw std::invalid_argument("a bound of axis " + std::to_string(axis + 1) + " is NaN");
    }
  }
}

void detail::validate(const Box& box, const Plan& plan) {
  validate(box);
  if (box.dimensions() != plan.dimensions) {
    throw std::invalid_argument("the box has " + std::to_string(box.dimensions()) +
                                " dimensions, but the integrator was made for " +
                                std::to_string(plan.dimensions));
  }
}

}  // namespace twinbench::cubature

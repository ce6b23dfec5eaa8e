#include "point.hpp"

#include <fmt/format.h>
#include <bit>
#include <cmath>
#include <twinbench/plugin_common/detail/parameter_sets.hpp>

namespace twinbench::cubature_plugin {
namespace {

using cubature::detail::per_axis;
using plugins::detail::Defaults;

constexpr std::int64_t usual_dimensions = 5;

int dimensions_of(const sdk::Arguments& point) {
  return static_cast<int>(point.integer("dimensions"));
}

/// Calls `action`, and blames the expression for what is wrong with it.
template <class Action>
auto blaming_expression(const Action& action) {
  try {
    return action();
  } catch (const expression::Error& error) {
    throw sdk::InvalidParameter("expression", error.what());
  }
}

void resolve_dimensions(Defaults& defaults) {
  const sdk::Arguments point = defaults.arguments();
  std::int64_t dimensions = usual_dimensions;
  if (point.has("expression")) {
    dimensions = expression::implied_dimensions(
        blaming_expression([&] { return expression::parse(point.text("expression")); }));
  }
  for (const char* name : {"upper", "lower", "u", "a"}) {
    if (point.has(name) && point.vector(name).size() > 1) {
      dimensions = std::ssize(point.vector(name));
      if (dimensions > cubature::max_dimensions) {
        throw sdk::InvalidParameter(name, "an integral has at most 30 dimensions, but " +
                                              std::string(name) + " has " +
                                              std::to_string(dimensions) + " numbers");
      }
    }
  }
  if (dimensions > 0) {
    defaults.set("dimensions", dimensions);
  } else if (!point.has("dimensions")) {
    throw sdk::InvalidParameter(
        "expression", "this expression does not say how many axes it has; give dimensions");
  }
}

/// Whether `vary` or `parameter_sets` sets that one of `p`.
bool is_varied(const sdk::Arguments& point, int constant) {
  const std::string name = fmt::format("p{}", constant + 1);
  const auto sets = plugins::detail::parameter_sets_of(point);
  return sets ? sets->find(name) != nullptr : point.has("vary") && point.text("vary") == name;
}

expression::Constants constants_of(const sdk::Arguments& point) {
  expression::Constants constants{point.has("p") ? point.vector("p") : std::span<const double>()};
  for (int constant = 0; constant < std::ssize(constants.p); ++constant) {
    if (is_varied(point, constant)) {
      constants.varied.push_back(constant);
    }
  }
  return constants;
}

/// `p` may be left out if a batch sets all that the expression reads.
void resolve_constants(Defaults& defaults) {
  const sdk::Arguments point = defaults.arguments();
  if (point.has("p") &&
      (!point.has("expression") || std::ssize(point.vector("p")) > expression::max_constants ||
       !std::ranges::all_of(point.vector("p"), [](double one) { return std::isfinite(one); }))) {
    throw sdk::InvalidParameter("p", "p is for an expression, and has up to 32 finite numbers");
  }
  if (point.has("p") || !point.has("expression")) {
    return;
  }
  int count = 0;
  for (const expression::Node& node :
       blaming_expression([&] { return expression::parse(point.text("expression")); })) {
    if (node.constant >= 0 && !is_varied(point, node.constant)) {
      return;
    }
    count = std::max(count, node.constant + 1);
  }
  if (count > 0) {
    defaults.set("p", std::vector<double>(count));
  }
}

void require_finite(const sdk::Arguments& point, const std::string& name) {
  for (const double number : per_axis(point, name, dimensions_of(point))) {
    if (!std::isfinite(number)) {
      throw sdk::InvalidParameter(name, "every number of " + name + " must be finite");
    }
  }
}

void validate_member(const sdk::Arguments& point) {
  const Member member = member_of(point);
  const std::string name(point.text("integrand"));
  if ((member.family == Family::product_peak || member.family == Family::rotated_gaussian) &&
      std::ranges::count(member.a, 0.0) > 0) {
    throw sdk::InvalidParameter("a", "no number of a may be 0 for " + name);
  }
  const cubature::Box box = cubature::detail::box_of(point);
  for (int axis = 0; axis < box.dimensions() && member.family == Family::beta; ++axis) {
    for (const auto& [end, bound] :
         {std::pair("lower", box.lower[axis]), {"upper", box.upper[axis]}}) {
      if (!(bound >= 0 && bound <= 1)) {
        throw sdk::InvalidParameter(end, "the bounds of beta must be within 0 and 1");
      }
    }
  }
  if (!std::isfinite(exact_integral(member, box).value_or(0))) {
    throw sdk::InvalidParameter(
        "integrand", "the integral of " + name + " over these bounds is not a finite double");
  }
}

}  // namespace

std::vector<sdk::Parameter> integrand_parameters() {
  return {
      sdk::choice("integrand", sdk::no_default, {family_names.begin(), family_names.end()},
                  "a test family; gaussian unless there is an `expression`"),
      sdk::text("expression", sdk::no_default,
                "your own integrand, such as exp(-x1^2) * cos(x2) or prod(x^a)"),
      sdk::vector("a", sdk::no_default,
                  "each axis's steepness; by default equal shares of the family's usual sum"),
      sdk::vector("u", std::vector{0.5}, "each axis's shift"),
      sdk::vector("p", sdk::no_default, "constants that an expression reads as p1, p2 and so on")
          .opt_in(),
      sdk::real("alpha", sdk::no_default, "the first shape of `beta`; 1").range(1e-3, 1e3),
      sdk::real("beta", sdk::no_default, "its second shape; 2").range(1e-3, 1e3)};
}

void resolve_integrand(Defaults& defaults) {
  const sdk::Arguments point = defaults.arguments();
  const bool written = point.has("expression");
  if (written && point.has("integrand")) {
    throw sdk::InvalidParameter("expression", "give either integrand or expression, not both");
  }
  resolve_dimensions(defaults);
  resolve_constants(defaults);
  defaults.set("lower", std::vector{0.0});
  defaults.set("upper", std::vector{1.0});
  double steepness = 1;
  if (!written) {
    defaults.set("integrand", "gaussian");
    const auto family = static_cast<std::size_t>(family_named(point.text("integrand")));
    steepness = usual_difficulty[family] / dimensions_of(point);
  }
  defaults.set("a", std::vector{steepness});
  require_finite(point, "a");
  require_finite(point, "u");
  for (const auto& [shape, usual] : {std::pair("alpha", 1.0), {"beta", 2.0}}) {
    if (!written && point.text("integrand") == "beta") {
      defaults.set(shape, usual);
    } else if (point.has(shape)) {
      throw sdk::InvalidParameter(shape, std::string(shape) + " applies only to integrand: beta");
    }
  }
  if (!written) {
    validate_member(point);
  }
}

Member member_of(const sdk::Arguments& point) {
  Member member{family_named(point.text("integrand")), per_axis(point, "a", dimensions_of(point)),
                per_axis(point, "u", dimensions_of(point))};
  if (member.family == Family::beta) {
    member.alpha = point.real("alpha");
    member.beta = point.real("beta");
  }
  return member;
}

expression::Program program_of(const sdk::Arguments& point) {
  const expression::Constants constants = constants_of(point);
  return blaming_expression([&] {
    return expression::compile(expression::parse(point.text("expression")),
                               per_axis(point, "a", dimensions_of(point)),
                               per_axis(point, "u", dimensions_of(point)), constants);
  });
}

Source expression_source(const sdk::Arguments& point, const CompiledModel& kernels,
                         std::shared_ptr<const void> program) {
  struct Members {
    std::shared_ptr<const void> program;
    std::vector<double> words;  ///< of each member's header and varied numbers
  };
  const std::vector<int> varied = constants_of(point).varied;
  const auto all = std::make_shared<Members>(Members{std::move(program), {}});
  const auto add = [&](const sdk::Arguments& member) {
    all->words.push_back(std::bit_cast<double>(expression::MemberHeader{all->program.get()}));
    for (const int constant : varied) {
      all->words.push_back(member.vector("p")[constant]);
    }
  };
  const std::size_t members = cubature::detail::batch_size(point);
  cubature::detail::each_member(point, members, add);
  return {kernels, {all, all->words.data()}, 1, members, (1 + varied.size()) * sizeof(double)};
}

Source source_of(const sdk::Arguments& point) {
  using cubature::detail::Kernels;
  if (point.has("expression")) {
    const auto interpreters = [](InstructionSet set) {
      return dispatch(set, [](auto known) {
        return Kernels::Cpu{expression::interpret_member_plainly,
                            expression::interpret_member<known()>};
      });
    };
    return expression_source(point, {interpreters},
                             std::make_shared<expression::Program>(program_of(point)));
  }
  return cubature::detail::source_of<NamedIntegrand>(
      point, true, [](const sdk::Arguments& member) { return integrand_of(member_of(member)); },
      {cubature::detail::cpu_kernels<Kernels, NamedIntegrand>});
}

}  // namespace twinbench::cubature_plugin

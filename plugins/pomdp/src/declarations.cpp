#include "declarations.hpp"

#include <algorithm>
#include <charconv>

namespace twinbench::pomdp::detail {
namespace {

/// An expectation's numbers, in the order of its oracle. The last two say which parts it has.
constexpr std::size_t expectation_size = 12;

}  // namespace

int action_named(const sdk::Arguments& point, const std::string& name, const Facts& facts,
                 const std::string& others) {
  const std::string_view word = point.text(name);
  const std::vector<std::string>& names = facts.action_names;
  int action = static_cast<int>(std::find(names.begin(), names.end(), word) - names.begin());
  if (action == std::ssize(names)) {
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), action);
    action = error == std::errc{} && end == word.data() + word.size() ? action : -1;
  }
  if (action >= 0 && action < facts.outline.actions) {
    return action;
  }
  constexpr std::size_t most_listed = 12;
  std::string known;
  for (std::size_t index = 0; index < std::min(names.size(), most_listed); ++index) {
    known += ", " + names[index];
  }
  throw sdk::InvalidParameter(name, name + " must be " + others + " or an action (0 to " +
                                        std::to_string(facts.outline.actions - 1) + known +
                                        (names.size() > most_listed ? ", ..." : "") + "), not '" +
                                        std::string(word) + "'");
}

void add_expectation(const sdk::Preparation& point, const std::string& name,
                     const Expectation& expected) {
  const ReturnLaw law = expected.law.value_or(ReturnLaw{});
  const ReturnBounds bounds = expected.bounds.value_or(ReturnBounds{});
  const std::array<double, expectation_size> numbers{
      law.mean,       law.variance,      law.fourth_moment,      law.lowest,
      law.highest,    law.mean_steps,    bounds.best_mean,       bounds.lowest,
      bounds.highest, expected.rounding, expected.law ? 1.0 : 0, expected.bounds ? 1.0 : 0};
  std::copy(numbers.begin(), numbers.end(),
            point.add_oracle<double>(name, {expectation_size}).begin());
}

Expectation read_expectation(const sdk::Checking& point, const std::string& name) {
  const std::span<const double> at = point.oracle<double>(name);
  const ReturnLaw law{at[0], at[1], at[2], at[3], at[4], at[5]};
  const ReturnBounds bounds{at[6], at[7], at[8]};
  return {.law = at[10] != 0 ? std::optional(law) : std::nullopt,
          .bounds = at[11] != 0 ? std::optional(bounds) : std::nullopt,
          .rounding = at[9]};
}

std::vector<sdk::Item> model_inputs(const ModelSet& models) {
  if (!models.is_built_in) {
    return {};
  }
  return {{"tables", "with `file`: the model as alias tables, uint32[words]; see docs/pomdp.md"}};
}

void refuse_inputs(const sdk::Admission& point) {
  throw std::invalid_argument(std::string(point.abi().inputs[0]->name) +
                              " follows from the parameters, and cannot be given as an array");
}

void add_backends(sdk::Plugin& plugin, const std::string& problem, const ModelSet& models,
                  const SetUp& set_up, const std::vector<sdk::Parameter>& cuda_settings) {
  plugins::detail::add_implementations(
      plugin, {.problem = problem,
               .set_up = set_up,
               .has_cuda = models.has_cuda,
               .cpu_summary = "an episode or a simulation in each SIMD lane of each thread",
               .cuda_summary = "an episode or a simulation in each thread of the GPU",
               .cuda_settings = cuda_settings,
               .model_parameters = models.parameters});
}

}  // namespace twinbench::pomdp::detail

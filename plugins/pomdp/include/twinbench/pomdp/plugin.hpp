// Makes a model of your own into problems that twinbench can run, check and time. Link
// twinbench::pomdp_plugin, and name the model in twinbench_add_model.
#pragma once

#include <twinbench/plugin_common/values.hpp>
#include <twinbench/pomdp/detail/model_set.hpp>
#include <twinbench/pomdp/detail/runners.hpp>
#include <twinbench/sdk.hpp>

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace twinbench::pomdp {

/// Use designated initialisers: later releases may add members.
template <class Model>
struct Description {
  std::string name{};
  std::string summary{};
  std::int32_t revision = 1;
  /// The model's own. Each integer or real one can be named by `vary`.
  std::vector<sdk::Parameter> parameters{};
  /// It may throw, to refuse the point.
  std::function<Model(const Values&)> make{};
  /// Optional: lets a spec name actions, and not only number them.
  std::vector<std::string> action_names{};
  /// The default of that parameter. About the span of the rewards is a fair start.
  double exploration = 1;
  /// Optional: the same model as matrices, written apart from its `step`, in which an episode that
  /// is done enters a final state. The results are then checked against its exact laws.
  std::function<SparseModel(const Values&)> tabulate{};
  /// The default of POMCP's parameter of that name, at which `check-plugin` runs it.
  std::int64_t episodes = 100;
};

namespace detail {

template <class Model>
Facts facts_of(const Description<Model>& description, const Values& values) {
  const Model model = description.make(values);
  Facts facts{.outline = outline_of(model),
              .action_names = description.action_names,
              .exploration = description.exploration};
  if constexpr (requires { model.observations; }) {
    facts.observations = static_cast<int>(model.observations);
  }
  if (description.tabulate) {
    facts.tabulate = [&description, values] { return description.tabulate(values); };
  }
  return facts;
}

}  // namespace detail

/// Adds the problem NAME, which is `pomcp` on this model, and NAME_rollout, which is
/// `pomdp_rollout`, each with `reference`, `cpu` and `cuda`.
/// Rollouts of a controller need the model to have a member `observations`, their number.
template <class Model>
void add_problem(sdk::Plugin& plugin, const Description<Model>& description) {
  if (!description.make) {
    throw std::invalid_argument("add_problem: '" + description.name + "' has no function `make`");
  }
  const detail::ModelSet models{
      .summary = description.summary,
      .revision = description.revision,
      .parameters = description.parameters,
      .facts =
          [description](const Values& values) { return detail::facts_of(description, values); },
      .play_plainly =
          [make = description.make](const Values& values, const Search& search, const Batch& batch,
                                    RandomStream stream) {
            return reference_pomcp<Model>({{make(values), search}}, batch, stream);
          },
      .has_laws = static_cast<bool>(description.tabulate),
      .has_cuda = plugins::detail::built_with_cuda,
      .episodes = description.episodes};
  const auto& make = description.make;
  const auto& facts = models.facts;
  detail::add_pomcp(plugin, description.name, models,
                    [make, facts](const detail::Start& setup, detail::Backend backend) {
                      return detail::pomcp_runner<Model>(setup, backend, make, facts);
                    });
  detail::add_rollouts(plugin, description.name + "_rollout", models,
                       [make, facts](const detail::Start& setup, detail::Backend backend) {
                         const Values values(setup);
                         return detail::rollout_runner(setup, backend, make(values), facts(values));
                       });
}

}  // namespace twinbench::pomdp

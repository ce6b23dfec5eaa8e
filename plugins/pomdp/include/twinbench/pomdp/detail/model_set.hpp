// The part of the two problems that is the same for every model, and so is compiled once.
#pragma once

#include <twinbench/plugin_common/detail/implementations.hpp>
#include <twinbench/plugin_common/values.hpp>
#include <twinbench/pomdp/batch.hpp>
#include <twinbench/pomdp/detail/kernels.hpp>
#include <twinbench/pomdp/sparse_model.hpp>
#include <twinbench/sdk.hpp>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace twinbench::pomdp {
using plugins::Values;
}

namespace twinbench::pomdp::detail {

/// What is known of the model at one value of a point. It lasts as long as the step that asked.
struct Facts {
  Outline outline{};
  std::uint32_t first_preferred = ~0U;  // the actions that an informed first move may try
  int observations = 0;                 // or 0, if that is not known
  std::vector<std::string> action_names{};
  double exploration = 1;
  std::function<SparseModel()> tabulate{};  // empty where there are no matrices
  std::optional<TigerParameters> tiger{};
  std::optional<RockSampleParameters> rocksample{};
};

template <class Model>
std::uint32_t first_preferred(const Model& model) {
  Random<> random(0, {});
  return Listed<Model> && model.actions >= 1 && model.actions <= 32
             ? Knowledge<Model, std::uint32_t>(model, {}).allowed(model.start(random), {})
             : ~0U;
}

/// The models that a problem runs.
struct ModelSet {
  std::string summary{};
  std::int32_t revision = 1;
  std::vector<sdk::Parameter> parameters{};
  std::function<Facts(const Values&)> facts{};
  std::function<Results(const Values&, const Search&, const Batch&, RandomStream)> play_plainly{};
  bool has_laws = false;  // otherwise results can be compared only with the plain forms
  bool has_cuda = false;
  std::int64_t episodes = 100;  // of POMCP, by default
  bool is_built_in = false;
  void (*resolve)(const sdk::Resolution&) = nullptr;
  void (*add_inputs)(const sdk::Preparation&) = nullptr;
};

using plugins::detail::Backend;
using plugins::detail::Run;
using plugins::detail::SetUp;
using plugins::detail::Start;

void add_rollouts(sdk::Plugin& plugin, const std::string& name, const ModelSet& models,
                  const SetUp& set_up);
void add_pomcp(sdk::Plugin& plugin, const std::string& name, const ModelSet& models,
               const SetUp& set_up);

Episodes episodes_of(const sdk::Arguments& point);

/// A controller's has no graph yet: that is the input `controller`.
Policy policy_of(const sdk::Arguments& point, const Facts& facts);

Batch batch_of(const sdk::Arguments& point);
Search search_of(const Values& values, const Facts& facts);

ResultPointers outputs_of(const sdk::Call& call);

/// Makes the call unconverged if there are any such episodes.
void report_lost(std::size_t episodes, const sdk::Call& call);

void copy_to_outputs(const Results& results, const sdk::Call& call);

}  // namespace twinbench::pomdp::detail

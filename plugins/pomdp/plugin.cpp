// The implementations for the built-in models, and the plugin's declarations.
#include <twinbench/pomdp/detail/runners.hpp>
#include <twinbench/pomdp/qmdp.hpp>
#ifdef TWINBENCH_WITH_CUDA
#include <twinbench/pomdp/device_qmdp.hpp>
#endif

#include "built_in.hpp"

namespace twinbench::pomdp_plugin {
namespace {

using pomdp::Values;
using pomdp::detail::Backend;
using pomdp::detail::Facts;
using pomdp::detail::returns_output;
using pomdp::detail::Run;
using pomdp::detail::totals_output;

/// Calls `set_up(make)`, where `make(values)` gives the point's model on the backend's device.
template <class SetUp>
Run with_model(const plugins::detail::Start& setup, [[maybe_unused]] Backend backend,
               const SetUp& set_up) {
  if (!setup.has("file")) {
    return setup.text("model") == "tiger"
               ? set_up([](const Values& values) { return pomdp::Tiger(*facts_at(values).tiger); })
               : set_up([](const Values& values) {
                   return pomdp::RockSample(*facts_at(values).rocksample);
                 });
  }
  std::vector<double> discounts(plugins::value_count(setup));
  for (std::size_t index = 0; index < discounts.size(); ++index) {
    discounts[index] = Values(setup, index).real("discount");
  }
  std::ranges::sort(discounts);
  discounts.erase(std::ranges::unique(discounts).begin(), discounts.end());
  const auto tables = std::make_shared<const pomdp::Tables>(file_model(setup), discounts);
  std::shared_ptr<const void> owner = tables;
  const std::uint32_t* words = tables->words().data();
#ifdef TWINBENCH_WITH_CUDA
  if (backend == Backend::cuda) {
    const auto copy = std::make_shared<DeviceArray<std::uint32_t>>(tables->words());
    owner = copy;
    words = copy->data();
  }
#endif
  const Run run = set_up([&](const Values& values) {
    return tables->model_at(
        words, std::ranges::lower_bound(discounts, values.real("discount")) - discounts.begin());
  });
  return [run, owner](const sdk::Call& call) { run(call); };
}

Run qmdp_runner(const plugins::detail::Start& setup, Backend backend, const Facts& facts) {
  const pomdp::Episodes episodes = pomdp::detail::episodes_of(setup);
  const auto policy = std::make_shared<const pomdp::Qmdp>(facts.tabulate(), episodes.horizon);
#ifdef TWINBENCH_WITH_CUDA
  if (backend == Backend::cuda) {
    const auto device = pomdp::detail::set_up_device(setup, [&](const CudaOptions& options) {
      return std::make_shared<pomdp::DeviceQmdp>(*policy, episodes, options);
    });
    return [device](const sdk::Call& call) {
      device->launch({call.seed()}, totals_output(call), returns_output(call));
    };
  }
#endif
  const CpuOptions options = backend == Backend::cpu ? plugins::cpu_options(setup) : CpuOptions{};
  return [=](const sdk::Call& call) {
    *totals_output(call) =
        backend == Backend::cpu
            ? pomdp::rollout(*policy, episodes, {call.seed()}, returns_output(call), options)
            : pomdp::reference_rollout(*policy, episodes, {call.seed()}, returns_output(call));
  };
}

Run rollouts(const plugins::detail::Start& setup, Backend backend) {
  const Values values(setup);
  const Facts facts = facts_at(values);
  if (setup.text("policy") == "qmdp") {
    return qmdp_runner(setup, backend, facts);
  }
  return with_model(setup, backend, [&](const auto& make) {
    return pomdp::detail::rollout_runner(setup, backend, make(values), facts);
  });
}

Run pomcp(const plugins::detail::Start& setup, Backend backend) {
  return with_model(setup, backend, [&](const auto& make) {
    return pomdp::detail::pomcp_runner<decltype(make(Values(setup)))>(setup, backend, make,
                                                                      facts_at);
  });
}

void declare(sdk::Plugin& plugin) {
  pomdp::detail::ModelSet models = built_in_models();
  models.has_cuda = plugins::detail::built_with_cuda;
  pomdp::detail::add_rollouts(plugin, "pomdp_rollout", models, rollouts);
  pomdp::detail::add_pomcp(plugin, "pomcp", models, pomcp);
}

}  // namespace
}  // namespace twinbench::pomdp_plugin

TWINBENCH_PLUGIN(plugin, "pomdp", TWINBENCH_VERSION) {
  twinbench::pomdp_plugin::declare(plugin);
}

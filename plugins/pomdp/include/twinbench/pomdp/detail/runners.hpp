// The implementations `reference`, `cpu` and `cuda` of both problems, for any model.
#pragma once

#include <twinbench/pomdp/detail/model_set.hpp>
#include <twinbench/pomdp/pomcp.hpp>
#include <twinbench/pomdp/reference.hpp>
#include <twinbench/pomdp/rollout.hpp>
#ifdef TWINBENCH_WITH_CUDA
#include <twinbench/pomdp/device_pomcp.hpp>
#include <twinbench/pomdp/device_rollout.hpp>
#endif

#include <functional>
#include <memory>

namespace twinbench::pomdp::detail {

using plugins::detail::set_up_device;

inline Totals* totals_output(const sdk::Call& call) {
  return reinterpret_cast<Totals*>(call.output<double>("totals").data());
}

inline std::span<float> returns_output(const sdk::Call& call) {
  return plugins::detail::output_if_any<float>(call, "returns");
}

inline Policy with_graph(Policy policy, const sdk::Call& call) {
  policy.graph = policy.observations > 0 ? call.input<std::uint32_t>("controller").data() : nullptr;
  return policy;
}

template <class Model>
Run rollout_runner(const Start& setup, Backend backend, const Model& model, const Facts& facts) {
  const Policy policy = policy_of(setup, facts);
  const Episodes episodes = episodes_of(setup);
#ifdef TWINBENCH_WITH_CUDA
  if (backend == Backend::cuda) {
    const auto device = setup.keep([&] {
      return set_up_device(setup, [&](const CudaOptions& options) {
        return std::make_shared<DeviceRollout<Model>>(episodes, options);
      });
    });
    return [=](const sdk::Call& call) {
      device->launch(model, with_graph(policy, call), {call.seed()}, totals_output(call),
                     returns_output(call));
    };
  }
#endif
  const CpuOptions options = backend == Backend::cpu ? plugins::cpu_options(setup) : CpuOptions{};
  return [=](const sdk::Call& call) {
    const Policy whole = with_graph(policy, call);
    *totals_output(call) =
        backend == Backend::cpu
            ? rollout(model, whole, episodes, {call.seed()}, returns_output(call), options)
            : reference_rollout(model, whole, episodes, {call.seed()}, returns_output(call));
  };
}

template <class Model, class Make>
Run pomcp_runner(const Start& setup, Backend backend, const Make& make,
                 const std::function<Facts(const Values&)>& facts) {
  std::vector<Job<Model>> jobs;
  for (std::size_t index = 0; index < plugins::value_count(setup); ++index) {
    const Values values(setup, index);
    jobs.push_back({make(values), search_of(values, facts(values))});
  }
  const Batch batch = batch_of(setup);
  const auto take_jobs = [&](auto& solver) { return solver.set_jobs(jobs); };
#ifdef TWINBENCH_WITH_CUDA
  if (backend == Backend::cuda) {
    const std::size_t limit = setup.has("memory_mib") ? setup.integer("memory_mib") << 20 : 0;
    const auto device = setup.keep(
        [&] {
          return set_up_device(setup, [&](const CudaOptions& options) {
            return std::make_shared<DevicePomcp<Model>>(jobs, batch, options, limit);
          });
        },
        take_jobs);
    return [device](const sdk::Call& call) {
      report_lost(device->launch({call.seed()}, outputs_of(call)), call);
    };
  }
#endif
  if (backend == Backend::cpu) {
    const auto solver = setup.keep(
        [&] { return std::make_shared<Pomcp<Model>>(jobs, batch, plugins::cpu_options(setup)); },
        take_jobs);
    return [solver](const sdk::Call& call) {
      report_lost(solver->run({call.seed()}, outputs_of(call)), call);
    };
  }
  return [jobs, batch](const sdk::Call& call) {
    copy_to_outputs(reference_pomcp(jobs, batch, {call.seed()}), call);
  };
}

}  // namespace twinbench::pomdp::detail

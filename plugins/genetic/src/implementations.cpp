// The implementations, which differ only in the engine that they make.
#include <twinbench/plugin_common/detail/implementations.hpp>

#include <fmt/format.h>

#include "point.hpp"
#include "problem.hpp"

namespace twinbench::genetic::detail {
namespace {

using plugins::detail::Backend;
using plugins::detail::output_if_any;
using plugins::detail::Run;

template <class Real>
std::shared_ptr<Engine<Real>> make_engine(
    const sdk::Setup& setup, Backend backend, const Settings& settings,
    const twinbench::detail::CompiledModel<Kernels<Real>>& model) {
  if (backend == Backend::reference) {
    return host_engine(model.cpu(default_instruction_set()).plain, settings, 1);
  }
  if (backend == Backend::cpu) {
    const CpuOptions options = plugins::cpu_options(setup);
    return host_engine(model.cpu(options.instruction_set).vector, settings, options.threads);
  }
  return plugins::detail::set_up_device(setup, [&](const CudaOptions& options) {
    return model.cuda().make_engine(model.cuda(), settings, options);
  });
}

template <class Real>
void evolve(Engine<Real>& engine, const void* objective, const std::optional<double>& target_cost,
            const sdk::Call& call) {
  const Outputs<Real> outputs{call.output<Real>("best_genome"),
                              call.output<Real>("best_fitness"),
                              call.output<std::int32_t>("generations"),
                              call.output<Real>("generation_best"),
                              call.output<double>("generation_mean"),
                              output_if_any<Real>(call, "populations"),
                              output_if_any<Real>(call, "fitnesses"),
                              output_if_any<std::int32_t>(call, "parents"),
                              output_if_any<Real>(call, "best_cost"),
                              output_if_any<Real>(call, "trials"),
                              output_if_any<std::int32_t>(call, "donors"),
                              output_if_any<Real>(call, "controls")};
  engine.run(objective, {call.seed()}, outputs, {});
  const std::size_t runs = outputs.generations.size();
  const std::size_t short_runs = call.has("target") ? runs - engine.runs_at_target() : 0;
  if (short_runs > 0) {
    call.report_unconverged(
        fmt::format("{} of {} runs did not reach {:g} in {} generations", short_runs, runs,
                    target_cost ? *target_cost : call.real("target"), call.integer("generations")));
  }
}

}  // namespace

void declare(sdk::Plugin& plugin, Definition definition) {
  if (!definition.columns.empty() &&
      (definition.with_data == nullptr || declares(definition.parameters, "data"))) {
    throw std::invalid_argument(
        definition.name +
        " has columns, so it needs a member `Data<Real> data`, and no parameter of that name");
  }
  const auto shared = std::make_shared<const Definition>(std::move(definition));
  const auto set_up = [shared](const plugins::detail::Start& setup, Backend backend) {
    return with_precision(setup, [&]<class Real>(Real /*zero*/) -> Run {
      const Settings settings = settings_of(setup, shared->parameters);
      const auto& model = shared->objective.in<Real>();
      return
          [engine = setup.keep([&] { return make_engine<Real>(setup, backend, settings, model); }),
           shared, cost = settings.target_cost,
           objective = model.make(plugins::Values(setup))](const sdk::Call& call) {
            evolve(*engine, with_data_of<Real>(call, *shared, objective).get(), cost, call);
          };
    });
  };
  plugin.add_problem(make_problem(shared));
  plugins::detail::add_implementations(plugin,
                                       {.problem = shared->name,
                                        .set_up = set_up,
                                        .has_cuda = shared->objective.has_cuda(),
                                        .cuda_summary = "one fused kernel for all generations",
                                        .model_parameters = shared->parameters});
}

}  // namespace twinbench::genetic::detail

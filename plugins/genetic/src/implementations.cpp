// The implementations, which differ only in the engine that they make.
#include <twinbench/plugin_common/cpu_settings.hpp>
#include <twinbench/plugin_common/detail/implementations.hpp>

#include "point.hpp"
#include "problem.hpp"
#include "shares.hpp"

namespace twinbench::genetic::detail {
namespace {

enum class Kind : std::uint8_t { reference, cpu, cuda };

template <class Real>
std::shared_ptr<Engine<Real>> make_engine(const sdk::Setup& setup, const Kernels<Real>& kernels,
                                          Kind kind) try {
  const Settings settings = settings_of(setup);
  if (kind == Kind::reference) {
    return host_engine(kernels.host(default_instruction_set()).plain, settings, 1);
  }
  if (kind == Kind::cpu) {
    const CpuOptions options = plugins::cpu_options(setup);
    return host_engine(kernels.host(options.instruction_set).vector, settings, options.threads);
  }
  const auto wanted = static_cast<int>(setup.has("block_size") ? setup.integer("block_size") : 0);
  auto engine = kernels.device(settings, setup.stream(), wanted);
  setup.resolve_setting("block_size", std::int64_t{engine->block_size()});
  return engine;
} catch (const std::invalid_argument& refusal) {
  throw sdk::Declined(refusal.what());
}

template <class Real>
void evolve(Engine<Real>& engine, const void* objective, const sdk::Call& call) {
  Outputs<Real> outputs{call.output<Real>("best_genome"), call.output<Real>("best_fitness"),
                        call.output<std::int32_t>("generations"),
                        call.output<Real>("generation_best"),
                        call.output<double>("generation_mean")};
  if (call.has_output("populations")) {
    outputs.populations = call.output<Real>("populations");
    outputs.fitnesses = call.output<Real>("fitnesses");
    outputs.parents = call.output<std::int32_t>("parents");
  }
  engine.run(objective, {call.seed()}, outputs, {});
  const std::size_t runs = outputs.generations.size();
  const std::size_t short_runs = call.has("target") ? runs - engine.runs_at_target() : 0;
  if (short_runs > 0) {
    call.report_unconverged(std::to_string(short_runs) + " of " + std::to_string(runs) +
                            " runs did not reach " + brief(call.real("target")) + " in " +
                            std::to_string(call.integer("generations")) + " generations");
  }
}

using Run = std::function<void(const sdk::Call&)>;

Run make_run(const sdk::Setup& setup, Kind kind) {
  const Catalog& catalog = *static_cast<const Catalog*>(setup.abi().context);
  return with_precision(setup, [&]<class Real>(Real /*zero*/) -> Run {
    const auto& kernels = std::get<Kernels<Real>>(catalog.kernels);
    return [engine = make_engine(setup, kernels, kind), objective = kernels.make(setup)](
               const sdk::Call& call) { evolve(*engine, objective.get(), call); };
  });
}

template <Kind kind>
struct Runner {
  explicit Runner(const sdk::Setup& setup) : run(make_run(setup, kind)) {}

  Run run;
};

}  // namespace

void declare(sdk::Plugin& plugin, Catalog catalog) {
  const auto shared = std::make_shared<Catalog>(std::move(catalog));
  const auto& [in_float, in_double] = shared->kernels;
  const bool with_cuda = in_float.device != nullptr || in_double.device != nullptr;
  plugin.add_problem(make_problem(shared));
  plugins::detail::add_own_implementations(
      plugin, {.problem = shared->name,
               .reference = sdk::steps<Runner<Kind::reference>>(),
               .cpu = sdk::steps<Runner<Kind::cpu>>(),
               .cuda = with_cuda ? sdk::steps<Runner<Kind::cuda>>()
                                 : sdk::unavailable("it was built without CUDA"),
               .cuda_summary = "one fused kernel for all generations",
               .context = shared});
}

}  // namespace twinbench::genetic::detail

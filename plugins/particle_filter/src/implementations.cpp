// The implementations, which differ only in the engine that they make.
#include <twinbench/particle_filter/detail/engine.hpp>
#include <twinbench/plugin_common/detail/implementations.hpp>

#include "point.hpp"
#include "problem.hpp"

namespace twinbench::particle_filter::detail {
namespace {

using plugins::detail::Backend;
using plugins::detail::output_if_any;
using plugins::detail::Run;

template <class Real>
std::vector<std::byte> model_bytes(const sdk::Setup& setup, const Family& family) {
  const auto& model = family.model.in<Real>();
  std::vector<std::byte> bytes;
  for (std::size_t value = 0, count = plugins::value_count(setup); value < count; ++value) {
    const auto made = model.make(Values(setup, value));
    const auto* first = static_cast<const std::byte*>(made.get());
    for (std::int64_t left = setup.integer("filters"); left > 0; --left) {
      bytes.insert(bytes.end(), first, first + model.bytes);
    }
  }
  return bytes;
}

template <class Real>
std::shared_ptr<Engine<Real>> make_engine(const sdk::Setup& setup, Backend backend,
                                          const Family& family, std::span<const std::byte> bytes) {
  const auto& model = family.model.in<Real>();
  const ModelBytes models{bytes, filter_count(setup), family.variables.size(), family.form};
  if (backend == Backend::cuda) {
    return plugins::detail::set_up_device(setup, [&](const CudaOptions& options) {
      return model.cuda().make_engine(model.cuda(), models, settings_of(setup), options);
    });
  }
  const CpuOptions options = backend == Backend::cpu ? plugins::cpu_options(setup) : CpuOptions{1};
  return host_engine<Real>(model.cpu(options.instruction_set), models, settings_of(setup), options,
                           backend == Backend::cpu ? Loops::vector : Loops::plain);
}

template <class Real>
void run_filters(Engine<Real>& engine, const Recording& recording, const sdk::Call& call) {
  engine.restart({call.seed()});
  engine.advance(
      call.input<Real>("observations"),
      {call.output<double>("log_likelihood"), call.output<double>("means"),
       call.output<double>("effective_sizes"), output_if_any<Real>(call, "states"),
       output_if_any<Real>(call, "log_weights"), output_if_any<Real>(call, "trajectories"),
       output_if_any<double>(call, "running_log_likelihood"),
       output_if_any<Real>(call, "simulated")},
      recording,
      call.has_input("firsts")
          ? Schedule{call.input<double>("instants"), call.input<std::uint32_t>("firsts")}
          : Schedule{});
}

}  // namespace

void declare(sdk::Plugin& plugin, Definition definition) {
  const auto shared = std::make_shared<const Definition>(std::move(definition));
  const auto set_up = [shared](const plugins::detail::Start& setup, Backend backend) {
    const Family& family = family_of(*shared, setup);
    return with_precision(setup, [&]<class Real>(Real /*zero*/) -> Run {
      const std::vector<std::byte> models = model_bytes<Real>(setup, family);
      const auto engine =
          setup.keep([&] { return make_engine<Real>(setup, backend, family, models); },
                     [&](Engine<Real>& kept) {
                       kept.set_models(models);
                       return true;
                     });
      return [engine, recording = recording_of(family, setup, setup.integer("steps"))](
                 const sdk::Call& call) { run_filters(*engine, recording, call); };
    });
  };
  std::vector<sdk::Parameter> own;
  for (const Family& family : shared->families) {
    own.insert(own.end(), family.parameters.begin(), family.parameters.end());
  }
  plugin.add_problem(make_problem(shared));
  plugins::detail::add_implementations(
      plugin, {.problem = shared->name,
               .set_up = set_up,
               .has_cuda = shared->families[0].model.has_cuda(),
               .cuda_summary = "resampling and moves together, with no wait for the host",
               .model_parameters = own});
}

}  // namespace twinbench::particle_filter::detail

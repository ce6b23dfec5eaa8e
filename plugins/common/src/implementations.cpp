#include <twinbench/plugin_common/detail/implementations.hpp>

#include <memory>
#include <stdexcept>
#include <utility>

namespace twinbench::plugins::detail {
namespace {

struct Context {
  SetUp set_up;
  Backend backend;
};

struct Runner {
  explicit Runner(const sdk::Setup& setup) try {
    const auto& [set_up, backend] = *static_cast<const Context*>(setup.abi().context);
    run = set_up(setup, backend);
  } catch (const std::invalid_argument& refusal) {
    throw sdk::Declined(refusal.what());
  }

  Run run;
};

}  // namespace

void add_backend(sdk::Plugin& plugin, const Implementations& own, Backend backend,
                 sdk::Implementation declared) {
  const bool on_gpu = backend == Backend::cuda;
  declared.problem = own.problem;
  declared.device = on_gpu ? "cuda" : "cpu";
  declared.steps = on_gpu && !own.has_cuda ? sdk::unavailable("it was built without CUDA")
                                           : sdk::steps<Runner>();
  declared.context = std::make_shared<Context>(Context{own.set_up, backend});
  plugin.add_implementation(std::move(declared));
}

void add_implementations(sdk::Plugin& plugin, const Implementations& own) {
  add_backend(plugin, own, Backend::reference,
              {.name = "reference", .summary = own.reference_summary});
  add_backend(plugin, own, Backend::cpu,
              {.name = "cpu",
               .summary = own.cpu_summary,
               .settings = cpu_settings(),
               .same_bits_as = own.same_bits ? "reference" : "cpu"});
  add_backend(plugin, own, Backend::cuda,
              {.name = "cuda",
               .summary = own.cuda_summary,
               .settings = own.cuda_settings,
               .same_bits_as = own.same_bits ? "reference" : ""});
}

}  // namespace twinbench::plugins::detail

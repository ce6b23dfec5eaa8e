#include <twinbench/plugin_common/detail/implementations.hpp>

#include <memory>
#include <set>
#include <stdexcept>
#include <utility>

namespace twinbench::plugins::detail {
namespace {

struct Context {
  SetUp set_up;
  Backend backend;
  std::set<std::string, std::less<>> changeable{"values", "parameter_sets"};
};

const Context& context_of(const sdk::Setup& setup) {
  return *static_cast<const Context*>(setup.abi().context);
}

struct Runner {
  explicit Runner(const sdk::Setup& setup) { start(setup); }

  void take_parameters(const sdk::Setup& setup) {
    for (const char* const* name = setup.abi().changed; *name != nullptr; ++name) {
      if (!context_of(setup).changeable.contains(*name)) {
        throw sdk::Declined(std::string(*name) + " needs a new setup");
      }
    }
    start(setup);
  }

  void start(const sdk::Setup& setup) try {
    run = context_of(setup).set_up({setup, kept}, context_of(setup).backend);
  } catch (const std::invalid_argument& refusal) {
    throw sdk::Declined(refusal.what());
  }

  std::shared_ptr<void> kept;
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
  Context context{own.set_up, backend};
  for (const sdk::Parameter& parameter : own.model_parameters) {
    // A choice may name a model of another type.
    if (parameter.kind != TWINBENCH_CHOICE && parameter.kind != TWINBENCH_TEXT &&
        parameter.kind != TWINBENCH_FILE) {
      context.changeable.insert(parameter.name);
    }
  }
  declared.context = std::make_shared<Context>(std::move(context));
  declared.any_alignment = true;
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

// Collects a plugin's declarations and presents them through the C interface.
#pragma once

#include <twinbench/plugin.h>
#include <twinbench/sdk/declarations.hpp>

#include <cstdio>
#include <exception>
#include <memory>
#include <string>
#include <utility>
#include <vector>

// twinbench_add_plugin generates these, with each language's compiler and flags.
#if __has_include(<twinbench_build_CXX.inc>) && __has_include(<twinbench_build_CUDA.inc>)
#define TWINBENCH_DETAIL_HAS_BUILD_RECORD
#endif

namespace twinbench::sdk {

class Plugin {
 public:
  Plugin(const char* name, const char* version, const char* build)
      : table_{.abi_version = TWINBENCH_ABI_VERSION,
               .size = sizeof(TwinbenchPlugin),
               .name = name,
               .version = version,
               .build = build,
               .problems = nullptr,
               .implementations = nullptr,
               .find_feature = nullptr} {}

  void add_problem(Problem declared) {
    Problem& problem = keep(std::move(declared));
    auto& abi = keep_sized<TwinbenchProblem>();
    abi.revision = problem.revision;
    abi.name = problem.name.c_str();
    abi.summary = problem.summary.c_str();
    abi.context = &problem;
    abi.parameters = list(problem.parameters);
    abi.inputs = list(problem.inputs);
    abi.outputs = list(problem.outputs);
    abi.checks = list(problem.checks);
    abi.metrics = list(problem.metrics);
    abi.reference = problem.reference.c_str();
    abi.rtol = problem.rtol;
    abi.atol = problem.atol;
    abi.flags = problem.random ? TWINBENCH_RANDOM : 0;
    abi.resolve = problem.resolve ? &forward<&Problem::resolve, Resolution> : nullptr;
    abi.prepare = problem.prepare ? &forward<&Problem::prepare, Preparation> : nullptr;
    abi.check = problem.check ? &forward<&Problem::check, Checking> : nullptr;
    abi.admit = problem.admit ? &forward<&Problem::admit, Admission> : nullptr;
    problems_.insert(problems_.end() - 1, &abi);
  }

  void add_implementation(Implementation declared) {
    const Implementation& implementation = keep(std::move(declared));
    auto& abi = keep_sized<TwinbenchImplementation>();
    abi.flags = (implementation.repeatable ? TWINBENCH_REPEATABLE : 0) |
                (implementation.other_work ? TWINBENCH_OTHER_WORK : 0) |
                (implementation.any_alignment ? TWINBENCH_ANY_ALIGNMENT : 0);
    abi.problem = implementation.problem.c_str();
    abi.name = implementation.name.c_str();
    abi.device = implementation.device.c_str();
    abi.summary = implementation.summary.c_str();
    abi.context = implementation.context.get();
    abi.settings = list(implementation.settings);
    abi.same_bits_as = implementation.same_bits_as.c_str();
    abi.unavailable = implementation.steps.unavailable.c_str();
    abi.setup = implementation.steps.setup;
    abi.run = implementation.steps.run;
    abi.teardown = implementation.steps.teardown;
    abi.upload = implementation.steps.upload;
    abi.download = implementation.steps.download;
    abi.knows = list(implementation.knows);
    abi.update = implementation.steps.update;
    implementations_.insert(implementations_.end() - 1, &abi);
  }

  /// Lets `declare` add to this plugin, and returns its table, or null if `declare` throws.
  const TwinbenchPlugin* publish(void (*declare)(Plugin&)) noexcept {
    try {
      declare(*this);
    } catch (const std::exception& error) {
      std::fputs(error.what(), stderr);
      return nullptr;
    }
    table_.problems = problems_.data();
    table_.implementations = implementations_.data();
    return &table_;
  }

 private:
  template <auto step, class View>
  static std::int32_t forward(const TwinbenchCall* call) {
    const Problem& problem = *static_cast<const Problem*>(call->context);
    return detail::guard(call, [&] { (problem.*step)(View(*call)); });
  }

  /// Gives `object` an address that lasts as long as the plugin.
  template <class Type>
  Type& keep(Type object) {
    auto kept = std::make_shared<Type>(std::move(object));
    kept_.push_back(kept);
    return *kept;
  }

  template <class Struct>
  Struct& keep_sized() {
    Struct& kept = keep(Struct{});
    kept.size = sizeof(Struct);
    return kept;
  }

  static const char* entry(const std::string& text) { return text.c_str(); }

  const TwinbenchItem* entry(const Item& item) {
    auto& abi = keep_sized<TwinbenchItem>();
    abi.flags = (item.optional ? TWINBENCH_OPTIONAL : 0) |
                (item.variable_length ? TWINBENCH_VARIABLE_LENGTH : 0);
    abi.name = item.name.c_str();
    abi.help = item.help.c_str();
    return &abi;
  }

  const TwinbenchParameter* entry(const Parameter& parameter) {
    auto& abi = keep_sized<TwinbenchParameter>();
    abi.kind = parameter.kind;
    abi.name = parameter.name.c_str();
    abi.help = parameter.help.c_str();
    abi.flags = parameter.flags;
    if (!std::holds_alternative<std::monostate>(parameter.default_value)) {
      abi.default_value = &keep(detail::to_abi(abi.name, parameter.default_value));
    }
    abi.minimum = parameter.minimum;
    abi.maximum = parameter.maximum;
    abi.choices = list(parameter.choices);
    return &abi;
  }

  template <class Source>
  auto list(const std::vector<Source>& sources) -> decltype(entry(sources[0])) const* {
    std::vector<decltype(entry(sources[0]))> entries(sources.size() + 1, nullptr);
    for (std::size_t index = 0; index < sources.size(); ++index) {
      entries[index] = entry(sources[index]);
    }
    return keep(std::move(entries)).data();
  }

  TwinbenchPlugin table_;
  std::vector<const TwinbenchProblem*> problems_{nullptr};
  std::vector<const TwinbenchImplementation*> implementations_{nullptr};
  std::vector<std::shared_ptr<void>> kept_;
};

namespace detail {

#ifdef TWINBENCH_DETAIL_HAS_BUILD_RECORD
constexpr const char* build_record =
#include <twinbench_build_CXX.inc>

#include <twinbench_build_CUDA.inc>
    ;
#else
constexpr const char* build_record = "C++ " __VERSION__;
#endif

}  // namespace detail
}  // namespace twinbench::sdk

/// Defines the plugin's entry point. The braces that follow add to `plugin`:
///
///     TWINBENCH_PLUGIN(plugin, "my_kernels", "1.0") { plugin.add_problem({...}); }
// NOLINTBEGIN(bugprone-macro-parentheses): `plugin` is the name of a parameter
#ifndef TWINBENCH_KERNELS_ONLY
#define TWINBENCH_PLUGIN(plugin, name, version)                                       \
  static void twinbench_declare(::twinbench::sdk::Plugin&);                           \
  extern "C" const TwinbenchPlugin* twinbench_plugin_entry(const TwinbenchHost*) {    \
    static ::twinbench::sdk::Plugin declared(name, version,                           \
                                             ::twinbench::sdk::detail::build_record); \
    static const TwinbenchPlugin* const table = declared.publish(twinbench_declare);  \
    return table;                                                                     \
  }                                                                                   \
  static void twinbench_declare(::twinbench::sdk::Plugin& plugin)
#else
// A file with a model is compiled again for each set of kernels, and has its entry point only once.
#pragma GCC diagnostic ignored "-Wunused-function"
#if defined(__CUDACC__) && __CUDACC_VER_MAJOR__ == 12
// A template compiles sooner, but in one this nvcc garbles arguments with designated initialisers.
#define TWINBENCH_PLUGIN(plugin, name, version) \
  inline void twinbench_declare(::twinbench::sdk::Plugin& plugin)
#else
#define TWINBENCH_PLUGIN(plugin, name, version) \
  template <class Never>                        \
  void twinbench_declare(::twinbench::sdk::Plugin& plugin)
#endif
#endif
// NOLINTEND(bugprone-macro-parentheses)

#include "worker/process/plugin/loaded_plugin.hpp"

#include <fmt/format.h>

#include <cfenv>

#include <link.h>
#include <filesystem>
#include "base/text.hpp"
#include "worker/process/load_mode.hpp"
#include "worker/process/plugin/abi_reading.hpp"
#include "worker/process/plugin/plugin_call.hpp"
#include "worker/process/plugin/runner.hpp"
#include "worker/process/tasks.hpp"

namespace twinbench::harness {
namespace {

constexpr const char* entry_name = "twinbench_plugin_entry";

/// The loader's own words, which Boost puts in brackets between others that say nothing.
std::string_view loader_message(std::string_view text, const std::string& path) {
  if (const std::size_t at = text.find("(dlerror"); at != std::string_view::npos) {
    const std::size_t start = text.find(": ", at) + 2;
    text = text.substr(start, text.rfind("): ") - start);
  }
  return text.starts_with(path + ": ") ? text.substr(path.size() + 2) : text;
}

const TwinbenchPlugin& enter_library(const std::string& path) {
  boost::dll::shared_library library;
  try {
    library.load(path, load_for_good);
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("it cannot be loaded as a shared library: {}",
                                         loader_message(error.what(), path)));
  }
  if (!library.has(entry_name)) {
    throw std::runtime_error(
        fmt::format("it is not a twinbench plugin: it does not export {}", entry_name));
  }
  const TwinbenchPlugin* table =
      library.get<decltype(twinbench_plugin_entry)>(entry_name)(&host_table());
  // Loading a library that was built with fast-math flushes denormals in the whole process.
  std::fesetenv(FE_DFL_ENV);
  if (table == nullptr) {
    throw std::runtime_error(fmt::format("its {} failed", entry_name));
  }
  if (table->abi_version < 1 || table->abi_version > TWINBENCH_ABI_VERSION) {
    throw std::runtime_error(fmt::format(
        "it was built for plugin ABI version {}, and this twinbench knows versions up to {}; "
        "upgrade twinbench, or rebuild the plugin against this one",
        table->abi_version, TWINBENCH_ABI_VERSION));
  }
  return *table;
}

std::vector<std::string> read_texts(const char* const* list) {
  std::vector<std::string> texts;
  for (; list != nullptr && *list != nullptr; ++list) {
    texts.emplace_back(*list);
  }
  return texts;
}

std::vector<Parameter> read_parameters(const TwinbenchParameter* const* list) {
  std::vector<Parameter> parameters;
  for (const TwinbenchParameter& given : read_list(list)) {
    Parameter parameter{.name = read_text(given.name),
                        .kind = given.kind,
                        .help = read_text(given.help),
                        .required = (given.flags & TWINBENCH_REQUIRED) != 0,
                        .is_size = (given.flags & TWINBENCH_SIZE) != 0,
                        .is_compiled = (given.flags & TWINBENCH_COMPILED) != 0,
                        .is_opt_in = (given.flags & TWINBENCH_OPT_IN) != 0,
                        .choices = read_texts(given.choices)};
    if (given.default_value != nullptr) {
      parameter.default_value =
          read_abi_value(read_sized(given.default_value), given.kind, parameter.name);
    }
    if ((given.flags & TWINBENCH_BOUNDED) != 0) {
      parameter.minimum = given.minimum;
      parameter.maximum = given.maximum;
    }
    parameters.push_back(std::move(parameter));
  }
  return parameters;
}

std::vector<Item> read_items(const TwinbenchItem* const* list) {
  std::vector<Item> items;
  for (const TwinbenchItem& given : read_list(list)) {
    items.push_back({read_text(given.name), read_text(given.help),
                     (given.flags & TWINBENCH_OPTIONAL) != 0,
                     (given.flags & TWINBENCH_VARIABLE_LENGTH) != 0});
  }
  return items;
}

Problem read_problem(const TwinbenchProblem& given) {
  if (given.prepare == nullptr) {
    throw std::invalid_argument(
        fmt::format("problem {} has no prepare step", quote(read_text(given.name))));
  }
  return {.name = read_text(given.name),
          .summary = read_text(given.summary),
          .revision = given.revision,
          .parameters = read_parameters(given.parameters),
          .inputs = read_items(given.inputs),
          .outputs = read_items(given.outputs),
          .checks = read_items(given.checks),
          .metrics = read_items(given.metrics),
          .reference = read_text(given.reference),
          .rtol = given.rtol,
          .atol = given.atol,
          .random = (given.flags & TWINBENCH_RANDOM) != 0,
          .resolves = given.resolve != nullptr};
}

Implementation read_implementation(const TwinbenchImplementation& given) {
  if (given.run == nullptr && read_text(given.unavailable).empty()) {
    throw std::invalid_argument(
        fmt::format("implementation {} has no run step", quote(read_text(given.name))));
  }
  return {.problem = read_text(given.problem),
          .name = read_text(given.name),
          .device = read_text(given.device),
          .summary = read_text(given.summary),
          .settings = read_parameters(given.settings),
          .repeatable = (given.flags & TWINBENCH_REPEATABLE) != 0,
          .other_work = (given.flags & TWINBENCH_OTHER_WORK) != 0,
          .same_bits_as = read_text(given.same_bits_as),
          .unavailable = read_text(given.unavailable),
          .knows = read_texts(given.knows)};
}

/// A build declares the value of each of its constants as that setting's default.
void require_constants(const Implementation& built, const std::vector<Argument>& settings) {
  for (const Argument& wanted : settings) {
    const Parameter* setting = find_by_name(built.settings, wanted.name);
    if (setting != nullptr && setting->is_compiled && setting->default_value != wanted.value) {
      throw Declined(fmt::format(
          "{0} is compiled in as {1}; for other values, name the plugin's source file, in which "
          "the setting's default must be TWINBENCH_CONSTANT({0}, {1})",
          wanted.name, format_value(setting->default_value)));
    }
  }
}

}  // namespace

LoadedPlugin::LoadedPlugin(const std::string& path) {
  const TwinbenchPlugin table = read_sized(&enter_library(path));
  declared_.name = read_text(table.name);
  declared_.version = read_text(table.version);
  declared_.build = read_text(table.build);
  declared_.path = path;
  problems_ = read_list(table.problems);
  implementations_ = read_list(table.implementations);
  std::ranges::transform(problems_, std::back_inserter(declared_.problems), read_problem);
  std::ranges::transform(implementations_, std::back_inserter(declared_.implementations),
                         read_implementation);
  validate_declarations(declared_);
}

TwinbenchProblem LoadedPlugin::problem(const std::string& name) const {
  for (std::size_t index = 0; index < problems_.size(); ++index) {
    if (declared_.problems[index].name == name) {
      return problems_[index];
    }
  }
  throw std::runtime_error(fmt::format("{} no longer has the problem {}", declared_.path, name));
}

TwinbenchImplementation LoadedPlugin::steps_of(const Implementation& implementation,
                                               const std::vector<Argument>& settings) const {
  for (std::size_t index = 0; index < implementations_.size(); ++index) {
    const Implementation& declared = declared_.implementations[index];
    if (declared.problem == implementation.problem && declared.name == implementation.name &&
        declared.unavailable.empty()) {
      require_constants(declared, settings);
      return implementations_[index];
    }
  }
  throw std::runtime_error(fmt::format("{} no longer has {}/{}", declared_.path,
                                       implementation.problem, implementation.name));
}

Plugin perform(const DescribeTask& task) {
  const auto loaded = [] {
    std::vector<std::string> paths;
    dl_iterate_phdr(
        [](dl_phdr_info* object, std::size_t /*size*/, void* found) {
          static_cast<std::vector<std::string>*>(found)->emplace_back(object->dlpi_name);
          return 0;
        },
        &paths);
    return paths;
  };
  const std::vector<std::string> before = loaded();
  const LoadedPlugin library(task.plugin);
  Plugin plugin = library.declared();
  for (const std::string& path : loaded()) {
    if (std::ranges::count(before, path) == 0 && path != task.plugin && !path.starts_with("/lib") &&
        !path.starts_with("/usr/lib")) {
      plugin.loads.push_back(std::filesystem::weakly_canonical(path));
    }
  }
  return plugin;
}

}  // namespace twinbench::harness

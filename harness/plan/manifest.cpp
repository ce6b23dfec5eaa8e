#include "plan/manifest.hpp"

#include <fmt/format.h>

#include <set>

#include "base/files.hpp"
#include "spec/axes.hpp"
#include "spec/scalars.hpp"

namespace twinbench::harness {
namespace {

NodePointer required_key(const Node& map, const char* key) {
  NodePointer node = map.find(key);
  if (!node) {
    map.where.refuse(fmt::format("'{}' is missing here", key));
  }
  return node;
}

std::string text_or(const Node& map, const char* key, const std::string& otherwise = {}) {
  const NodePointer node = map.find(key);
  return node ? node->scalar(key) : otherwise;
}

std::vector<std::string> read_words(const NodePointer& node, const char* what) {
  std::vector<std::string> words;
  for (const NodePointer& word : as_list(node)) {
    words.push_back(word->scalar(what));
  }
  return words;
}

bool flag_or(const Node& map, const char* key, bool otherwise) {
  return map.find(key) ? read_bool(*map.find(key), key) : otherwise;
}

Parameter read_parameter(const Entry& entry) {
  const Node& node = *entry.value;
  node.allow_keys("a parameter or setting",
                  {"kind", "default", "minimum", "maximum", "choices", "help", "required", "size"});
  Parameter parameter{.name = entry.name,
                      .help = text_or(node, "help"),
                      .required = flag_or(node, "required", false),
                      .is_size = flag_or(node, "size", false)};
  const Parameter kinds{.name = "kind",
                        .kind = TWINBENCH_CHOICE,
                        .choices = {"bool", "integer", "real", "choice", "text", "file", "vector"}};
  const auto kind = std::get<std::string>(read_value(*required_key(node, "kind"), kinds));
  while (kind_name(parameter.kind) != kind) {
    ++parameter.kind;
  }
  if (const NodePointer minimum = node.find("minimum")) {
    parameter.minimum = read_real(*minimum, "minimum");
  }
  if (const NodePointer maximum = node.find("maximum")) {
    parameter.maximum = read_real(*maximum, "maximum");
  }
  if (parameter.kind == TWINBENCH_CHOICE) {
    parameter.choices = read_words(required_key(node, "choices"), "a choice");
  }
  if (const NodePointer given = node.find("default")) {
    parameter.default_value = read_value(*given, parameter);
  }
  return parameter;
}

std::vector<Entry> entries_of(const Node& map, const char* key) {
  return map.find(key) ? map.find(key)->map(key) : std::vector<Entry>{};
}

std::vector<Parameter> read_declared_parameters(const Node& map, const char* key) {
  std::vector<Parameter> parameters;
  std::ranges::transform(entries_of(map, key), std::back_inserter(parameters), read_parameter);
  return parameters;
}

/// Each is its help, or a map.
std::vector<Item> read_declared_items(const Node& map, const char* key) {
  std::vector<Item> items;
  for (const Entry& entry : entries_of(map, key)) {
    const Node& node = *entry.value;
    if (node.kind == Node::Kind::map) {
      node.allow_keys(key, {"help", "optional", "variable_length"});
    }
    items.push_back({entry.name, text_or(node, "help", node.text), flag_or(node, "optional", false),
                     flag_or(node, "variable_length", false)});
  }
  return items;
}

std::vector<std::string> read_command(const Node& node) {
  const NodePointer command = required_key(node, "command");
  if (command->items.empty()) {
    command->where.refuse("command must be a list of words, such as [Rscript, sample.R]");
  }
  return read_words(command, "each word of a command");
}

Problem read_problem_entry(const Node& node) {
  node.allow_keys("a problem",
                  {"name", "summary", "revision", "command", "parameters", "inputs", "outputs",
                   "checks", "metrics", "reference", "rtol", "atol", "random", "steps"});
  std::set<Value> steps;
  for (const NodePointer& step :
       node.find("steps") ? as_list(node.find("steps")) : std::vector<NodePointer>{}) {
    steps.insert(read_value(
        *step,
        {.name = "a step", .kind = TWINBENCH_CHOICE, .choices = {"resolve", "prepare", "check"}}));
  }
  const auto real = [&](const char* key) {
    return node.find(key) ? read_real(*node.find(key), key) : 0;
  };
  return {.name = required_key(node, "name")->scalar("name"),
          .summary = text_or(node, "summary"),
          .revision = static_cast<std::int32_t>(
              node.find("revision") ? read_integer(*node.find("revision"), "revision") : 1),
          .parameters = read_declared_parameters(node, "parameters"),
          .inputs = read_declared_items(node, "inputs"),
          .outputs = read_declared_items(node, "outputs"),
          .checks = read_declared_items(node, "checks"),
          .metrics = read_declared_items(node, "metrics"),
          .reference = text_or(node, "reference"),
          .rtol = real("rtol"),
          .atol = real("atol"),
          .random = flag_or(node, "random", false),
          .resolves = steps.contains(std::string("resolve")),
          .checks_itself = steps.contains(std::string("check")),
          .command = read_command(node)};
}

Implementation read_implementation_entry(const Node& node) {
  node.allow_keys("an implementation",
                  {"problem", "name", "device", "summary", "command", "settings", "repeatable",
                   "same_bits_as", "other_work", "knows"});
  return {.problem = required_key(node, "problem")->scalar("problem"),
          .name = required_key(node, "name")->scalar("name"),
          .device = text_or(node, "device", cpu_device),
          .summary = text_or(node, "summary"),
          .settings = read_declared_parameters(node, "settings"),
          .repeatable = flag_or(node, "repeatable", true),
          .other_work = flag_or(node, "other_work", false),
          .same_bits_as = text_or(node, "same_bits_as"),
          .unavailable = "",
          .command = read_command(node),
          .knows = node.find("knows") ? read_words(node.find("knows"), "a parameter")
                                      : std::vector<std::string>{}};
}

Plugin read_plugin(const Node& root, const std::filesystem::path& path) {
  root.allow_keys("a manifest", {"name", "version", "problems", "implementations"});
  Plugin plugin;
  plugin.name = text_or(root, "name", path.parent_path().filename());
  plugin.version = text_or(root, "version");
  plugin.path = path;
  const NodePointer problems = root.find("problems");
  for (const NodePointer& node : problems ? as_list(problems) : std::vector<NodePointer>{}) {
    plugin.problems.push_back(read_problem_entry(*node));
  }
  if (!problems || root.find("implementations")) {
    for (const NodePointer& node : as_list(required_key(root, "implementations"))) {
      plugin.implementations.push_back(read_implementation_entry(*node));
    }
  }
  try {
    validate_declarations(plugin);
  } catch (const std::invalid_argument& error) {
    root.where.refuse(error.what());
  }
  return plugin;
}

}  // namespace

Plugin read_manifest(const std::filesystem::path& path) {
  return read_plugin(
      *parse_yaml(decode_text(read_input_file(path, largest_yaml_bytes), path), path), path);
}

Plugin read_script_manifest(const std::string& text, const std::filesystem::path& script) {
  return read_plugin(*parse_yaml(text, script, false), script);
}

}  // namespace twinbench::harness

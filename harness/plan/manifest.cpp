#include "plan/manifest.hpp"

#include <fmt/format.h>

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

Parameter read_setting(const Entry& entry) {
  const Node& node = *entry.value;
  node.allow_keys("a setting", {"kind", "default", "minimum", "maximum", "choices", "help"});
  Parameter setting{.name = entry.name, .help = text_or(node, "help")};
  const Parameter kinds{.name = "kind",
                        .kind = TWINBENCH_CHOICE,
                        .choices = {"bool", "integer", "real", "choice", "text"}};
  const auto kind = std::get<std::string>(read_value(*required_key(node, "kind"), kinds));
  while (kind_name(setting.kind) != kind) {
    ++setting.kind;
  }
  if (const NodePointer minimum = node.find("minimum")) {
    setting.minimum = read_real(*minimum, "minimum");
  }
  if (const NodePointer maximum = node.find("maximum")) {
    setting.maximum = read_real(*maximum, "maximum");
  }
  if (setting.kind == TWINBENCH_CHOICE) {
    setting.choices = read_words(required_key(node, "choices"), "a choice");
  }
  if (const NodePointer given = node.find("default")) {
    setting.default_value = read_value(*given, setting);
  }
  return setting;
}

Implementation read_command(const Node& node) {
  node.allow_keys("an implementation", {"problem", "name", "device", "summary", "command",
                                        "settings", "repeatable", "same_bits_as", "other_work"});
  const auto flag = [&](const char* key, bool otherwise) {
    return node.find(key) ? read_bool(*node.find(key), key) : otherwise;
  };
  Implementation implementation;
  implementation.problem = required_key(node, "problem")->scalar("problem");
  implementation.name = required_key(node, "name")->scalar("name");
  implementation.device = text_or(node, "device", cpu_device);
  implementation.summary = text_or(node, "summary");
  implementation.same_bits_as = text_or(node, "same_bits_as");
  implementation.repeatable = flag("repeatable", true);
  implementation.other_work = flag("other_work", false);
  const NodePointer command = required_key(node, "command");
  if (command->items.empty()) {
    command->where.refuse("command must be a list of words, such as [Rscript, sample.R]");
  }
  implementation.command = read_words(command, "each word of a command");
  if (const NodePointer settings = node.find("settings")) {
    for (const Entry& entry : settings->map("settings")) {
      implementation.settings.push_back(read_setting(entry));
    }
  }
  return implementation;
}

}  // namespace

Plugin read_manifest(const std::filesystem::path& path) {
  const NodePointer root =
      parse_yaml(decode_text(read_input_file(path, largest_yaml_bytes), path), path);
  root->allow_keys("a manifest", {"name", "version", "implementations"});
  Plugin plugin;
  plugin.name = text_or(*root, "name", path.parent_path().filename());
  plugin.version = text_or(*root, "version");
  plugin.path = path;
  for (const NodePointer& node : as_list(required_key(*root, "implementations"))) {
    plugin.implementations.push_back(read_command(*node));
  }
  try {
    validate_declarations(plugin);
  } catch (const std::invalid_argument& error) {
    root->where.refuse(error.what());
  }
  return plugin;
}

}  // namespace twinbench::harness

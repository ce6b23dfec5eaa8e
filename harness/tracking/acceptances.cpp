#include "tracking/acceptances.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "spec/yaml_tree.hpp"

namespace twinbench::harness {
namespace {

const std::vector<std::string>& change_names() {
  static const std::vector<std::string> names{"slowdown", "status", "digest", "absence"};
  return names;
}

const Node& required_key(const Node& entry, const char* key) {
  const NodePointer node = entry.find(key);
  if (!node || node->kind == Node::Kind::empty || trim(node->scalar(key)).empty()) {
    entry.where.refuse(fmt::format("an accepted change needs a {}", key));
  }
  return *node;
}

Acceptance read_acceptance(const Node& entry) {
  entry.allow_keys("an accepted change", {"series", "change", "time", "machine", "note"});
  Acceptance acceptance{.series = required_key(entry, "series").text,
                        .note = required_key(entry, "note").text};
  const Node& time = required_key(entry, "time");
  if (const std::optional<Timestamp> parsed = parse_timestamp(time.text)) {
    acceptance.time = *parsed;
  } else {
    time.where.refuse(fmt::format("{} is not a time; {}", quote(time.text), timestamp_advice));
  }
  if (const NodePointer change = entry.find("change")) {
    const std::vector<std::string>& names = change_names();
    const auto found = std::ranges::find(names, lower_case(change->scalar("change")));
    if (found == names.end()) {
      change->where.refuse(fmt::format("there is no kind of change {}{}", quote(change->text),
                                       suggest(change->text, names)));
    }
    acceptance.change = static_cast<ChangeKind>(found - names.begin());
  }
  if (const NodePointer machine = entry.find("machine")) {
    acceptance.machine = machine->scalar("machine");
  }
  return acceptance;
}

std::vector<Acceptance> parse_acceptances(const std::string& text, const std::string& source) {
  std::vector<Acceptance> acceptances;
  if (const NodePointer root = parse_yaml(text, source); root->kind != Node::Kind::empty) {
    for (const NodePointer& entry : as_list(root)) {
      acceptances.push_back(read_acceptance(*entry));
    }
  }
  return acceptances;
}

std::string acceptances_text(const std::filesystem::path& path) {
  return decode_text(read_input_file(path, largest_yaml_bytes), path);
}

std::string double_quoted(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (static_cast<unsigned char>(letter) < ' ' || letter == 0x7F) {
      quoted += fmt::format("\\x{:02x}", letter);
    } else {
      quoted.append(letter == '"' || letter == '\\' ? 1 : 0, '\\').push_back(letter);
    }
  }
  return quoted + '"';
}

/// A glob that matches only `name`.
std::string literal_glob(std::string_view name) {
  std::string glob;
  for (const char letter : name) {
    glob.append(std::string_view("*?[\\").find(letter) != std::string_view::npos ? 1 : 0, '\\')
        .push_back(letter);
  }
  return glob;
}

}  // namespace

std::vector<Acceptance> read_acceptances(const std::filesystem::path& path) {
  return parse_acceptances(acceptances_text(path), path);
}

void append_acceptances(const std::filesystem::path& path, std::span<const Acceptance> added) {
  const std::optional<Descriptor> lock = lock_file(path);
  std::string text = acceptances_text(path);
  text = text.empty() ? "# Changes that `twinbench check` accepts.\n" : text;
  text += text.ends_with('\n') ? "" : "\n";
  for (const Acceptance& acceptance : added) {
    text += fmt::format("- series: {}\n  change: {}\n  time: {}\n",
                        double_quoted(literal_glob(acceptance.series)),
                        change_names().at(static_cast<std::size_t>(acceptance.change)),
                        format_timestamp(acceptance.time));
    if (acceptance.machine) {
      text += fmt::format("  machine: {}\n", double_quoted(*acceptance.machine));
    }
    text += fmt::format("  note: {}\n", double_quoted(acceptance.note));
  }
  if (text.size() > largest_yaml_bytes) {
    throw InputError(fmt::format("{} would pass its limit of {} KB; write one entry with a glob",
                                 path.string(), largest_yaml_bytes >> 10));
  }
  const std::string source = path.string() + " (with the new entries at its end)";
  parse_acceptances(decode_text(text, source), source);
  write_file(path, text);
}

}  // namespace twinbench::harness

#include "record/privacy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/digest.hpp"
#include "base/files.hpp"

namespace twinbench::harness {
namespace {

/// With the links in its folders followed, since the current folder is known only in that form.
std::filesystem::path physical_path(const std::filesystem::path& path) {
  std::error_code unreachable;
  const std::filesystem::path whole = absolute(path, unreachable).lexically_normal();
  const std::filesystem::path folder = weakly_canonical(whole.parent_path(), unreachable);
  return unreachable ? whole : folder / whole.filename();
}

bool is_above_home(const std::filesystem::path& folder) {
  const char* variable = std::getenv("HOME");
  const std::filesystem::path home = physical_path(variable != nullptr ? variable : "/");
  const auto [in_folder, in_home] = std::ranges::mismatch(folder, home);
  return in_folder == folder.end() && in_home != home.end() && !in_home->empty();
}

/// Whether a slash after `before` begins a path, as it does in "-I/opt" and not in "cpu/rate=1".
bool begins_path(std::string_view before) {
  const auto is_boundary = [](std::string_view text) {
    return text.empty() ||
           std::string_view(" \t\n'\"`([{<=,:").find(text.back()) != std::string::npos;
  };
  const bool is_option = (before.ends_with("-I") || before.ends_with("-L")) &&
                         is_boundary(before.substr(0, before.size() - 2));
  return is_option || is_boundary(before);
}

bool is_private_path(std::string_view word) {
  constexpr std::array common{"//", "/usr/", "/bin/", "/lib/", "/etc/", "/dev/", "/proc/", "/sys/"};
  return std::ranges::count(word, '/') > 1 &&
         std::ranges::none_of(common, [&](const char* start) { return word.starts_with(start); });
}

void drop_absolute_paths(Values& values) {
  for (auto& [name, value] : values) {
    if (auto* text = std::get_if<std::string>(&value)) {
      *text = without_absolute_paths(*text);
    }
  }
}

}  // namespace

std::string recorded_path(const std::filesystem::path& path, const std::filesystem::path& from) {
  const std::filesystem::path target = physical_path(path);
  const std::filesystem::path start = physical_path(from / "any").parent_path();
  std::filesystem::path shared;
  for (auto part = start.begin(), end = std::ranges::mismatch(start, target).in1; part != end;) {
    shared /= *part++;
  }
  const bool is_beside = target.parent_path() == start;
  if (!is_beside && (shared == shared.root_path() || is_above_home(shared))) {
    return hidden_folders / target.filename();
  }
  return target.lexically_relative(start);
}

std::string without_absolute_paths(std::string_view text) {
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    if (text[at] != '/' || !begins_path(text.substr(0, at))) {
      result += text[at++];
      continue;
    }
    const std::string_view word = text.substr(at, text.find_first_of(" \t\n'\"`)]}>,:;=", at) - at);
    result += is_private_path(word) ? recorded_path(word) : std::string(word);
    at += word.size();
  }
  return result;
}

std::string anonymous_label(std::string_view kind, const std::string& identity) {
  // A name alone could be found by trying likely ones. The system's ids are random and private.
  constexpr std::size_t id_digits = 32;
  constexpr std::size_t label_digits = 8;
  std::string secret = read_system_file("/etc/machine-id");
  if (secret.size() < id_digits) {
    secret = read_system_file("/proc/sys/kernel/random/boot_id");
  }
  secret += identity;
  return fmt::format("{}-{}", kind,
                     digest_bytes(std::as_bytes(std::span(secret))).substr(0, label_digits));
}

void drop_absolute_paths(CaseRecord& record) {
  record.reason = without_absolute_paths(record.reason);
  record.no_device_time = without_absolute_paths(record.no_device_time);
  record.library = without_absolute_paths(record.library);
  for (Check& check : record.checks) {
    check.detail = without_absolute_paths(check.detail);
  }
  for (Flag& flag : record.flags) {
    flag.detail = without_absolute_paths(flag.detail);
  }
}

RunRecord without_private_details(RunRecord run) {
  RunHeader& header = run.header;
  std::vector<std::string*> texts{&header.spec, &header.spec_path};
  for (Machine& machine : header.machines) {
    const bool labelled = machine.host.starts_with("machine-");
    machine.host = labelled ? machine.host : anonymous_label("machine", machine.host);
  }
  for (PluginRecord& plugin : header.plugins) {
    texts.insert(texts.end(), {&plugin.path, &plugin.build});
  }
  for (FileRecord& file : header.files) {
    texts.push_back(&file.path);
  }
  for (std::string& assignment : header.overrides) {
    texts.push_back(&assignment);
  }
  for (CaseRecord& record : run.cases) {
    drop_absolute_paths(record);
    drop_absolute_paths(record.parameters);
    texts.push_back(&record.name);
    if (record.speedup) {
      texts.push_back(&record.speedup->baseline);
    }
  }
  for (std::string* text : texts) {
    *text = without_absolute_paths(*text);
  }
  return run;
}

}  // namespace twinbench::harness

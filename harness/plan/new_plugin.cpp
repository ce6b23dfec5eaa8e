#include "plan/new_plugin.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <string_view>
#include <vector>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

namespace fs = std::filesystem;

/// The folder's name, made fit for a plugin, a CMake target and a YAML word, and unlike any taken.
std::string choose_name(const fs::path& folder, std::vector<std::string> taken) {
  const fs::path whole = fs::absolute(folder).lexically_normal();
  std::string name = (whole.has_filename() ? whole : whole.parent_path()).filename();
  std::ranges::replace_if(
      name, [](char letter) { return !is_name(std::string{'_', letter}); }, '_');
  taken.insert(taken.end(), {"null", "Null", "NULL", "cpu", "cuda"});
  while (!is_name(name) || std::ranges::count(taken, name) > 0) {
    name.insert(0, "my_");
  }
  return name;
}

/// Replaces each `@KEY@`, in one pass, so that a value is never read as a key.
std::string fill_in(const std::string& text, const std::map<std::string, std::string>& values) {
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = text[at] == '@' ? text.find('@', at + 1) : std::string::npos;
    const auto found =
        end != std::string::npos ? values.find(text.substr(at + 1, end - at - 1)) : values.end();
    result += found != values.end() ? found->second : text.substr(at, 1);
    at = found != values.end() ? end + 1 : at + 1;
  }
  return result;
}

/// `text` with a backslash before each of `special`.
std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char letter : text) {
    result.append(special.find(letter) != std::string_view::npos ? 1 : 0, '\\').push_back(letter);
  }
  return result;
}

}  // namespace

std::string write_new_plugin(const fs::path& folder, const std::optional<std::string>& problem_name,
                             const Catalog& catalog, const Installation& installation) {
  if (folder.empty() ||
      (fs::exists(folder) && (!fs::is_directory(folder) || !fs::is_empty(folder)))) {
    throw InputError(fmt::format("{} must be a new or empty folder", quote(folder.string())));
  }
  const fs::path templates = installation.data() / "templates";

  std::map<std::string, std::string> values{
      {"PREFIX", escaped(installation.root.string(), "\\\"$;")}};
  std::vector<std::string> taken;
  std::vector<fs::path> sources{templates / "problem"};  // a later one's files replace an earlier's
  if (problem_name) {
    const Problem& problem = catalog.problem(*problem_name);
    for (const Implementation* implementation : catalog.implementations(problem.name)) {
      taken.push_back(implementation->name);
    }
    std::string baselines;
    for (const Implementation& own : catalog.plugins[problem.plugin].implementations) {
      baselines += own.problem == problem.name ? own.name + ", " : "";
    }
    values.insert({{"PROBLEM", problem.name}, {"BASELINES", baselines}});
    sources = {templates / "implementation"};
    if (const fs::path starter = templates / "starters" / problem.name; fs::exists(starter)) {
      sources.push_back(starter);
    }
  } else {
    for (const Problem* problem : catalog.problems()) {
      taken.push_back(problem->name);
    }
  }
  values["NAME"] = choose_name(folder, taken);

  for (const fs::path& source : sources) {
    for (const fs::directory_entry& file : fs::directory_iterator(source)) {
      write_file(folder / file.path().filename(), fill_in(read_system_file(file), values));
    }
  }
  return values["NAME"];
}

}  // namespace twinbench::harness

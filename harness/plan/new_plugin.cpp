#include "plan/new_plugin.hpp"

#include <fmt/format.h>
#include <boost/algorithm/string/erase.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <string_view>
#include <vector>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "plan/manifest.hpp"

namespace twinbench::harness {
namespace {

namespace fs = std::filesystem;

/// The folder's or file's name, made fit for a plugin, a CMake target and a YAML word, and unlike
/// any taken.
std::string choose_name(const fs::path& folder, std::vector<std::string> taken) {
  const fs::path whole = fs::absolute(folder).lexically_normal();
  std::string name = (whole.has_filename() ? whole : whole.parent_path()).filename();
  name.resize(name.size() - (is_one_file(whole) ? whole.extension().string().size() : 0));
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

/// A template for both devices, as a file that a C++ compiler alone will build.
std::string without_cuda(std::string text) {
  if (const std::size_t start = text.find("#ifdef __CUDACC__"); start != std::string::npos) {
    constexpr std::string_view end = "#endif\n\n";
    text.erase(start, text.find(end, start) + end.size() - start);
  }
  boost::erase_first(text, "sdk::Steps cuda_steps();  // in kernel.cu\n");
  if (const std::size_t use = text.find("TWINBENCH_IF_CUDA"); use != std::string::npos) {
    const std::size_t start = text.rfind("  plugin.add_implementation", use);
    text.erase(start, text.find(";\n", use) + 2 - start);
  }
  return text;
}

fs::path model_template(const fs::path& templates, const std::string& model) {
  std::vector<std::string> known;
  for (const auto& entry : fs::directory_iterator(templates / "models")) {
    known.push_back(entry.path().stem());
  }
  std::ranges::sort(known);
  if (std::ranges::count(known, model) == 0) {
    throw InputError(fmt::format("--model: no problem called {} takes a model{}", quote(model),
                                 suggest(model, known)));
  }
  return templates / "models" / (model + ".cpp");
}

fs::path implementation_template(const fs::path& templates, const std::string& problem) {
  const fs::path starter = templates / "starters" / problem;
  return (fs::exists(starter) ? starter : templates / "implementation") / "plugin.cu";
}

std::string one_file_text(const fs::path& file, const PluginKind& kind, const fs::path& templates) {
  if (is_script(file)) {
    if (kind.model) {
      throw InputError("a model is compiled for both devices, so name a .cpp file");
    }
    return read_system_file(templates /
                            (kind.problem ? "one_file/implementation.py" : "one_file/plugin.py"));
  }
  if (file.extension() == ".c") {
    if (kind.problem || kind.model) {
      throw InputError(
          "the template in C is of a new problem; for --problem or --model, name a .cpp or .cu "
          "file");
    }
    return read_system_file(templates / "one_file/plugin.c");
  }
  if (kind.model) {
    return read_system_file(model_template(templates, *kind.model));
  }
  const bool is_cuda = file.extension() == ".cu";
  const fs::path new_problem = templates / (is_cuda ? "one_file/plugin.cu" : "problem/plugin.cpp");
  const std::string text = read_system_file(
      kind.problem ? implementation_template(templates, *kind.problem) : new_problem);
  return is_cuda ? text : without_cuda(text);
}

void require_new(const fs::path& path, const PluginKind& kind) {
  if (kind.problem && kind.model) {
    throw InputError("--model does not go with --problem");
  }
  if (is_one_file(path) && fs::exists(fs::symlink_status(path))) {
    throw InputError(fmt::format("{} exists already; choose another name", quote(path.string())));
  }
  if (!is_one_file(path) && kind.model) {
    throw InputError("a model is one file; name one such as model.cpp");
  }
  if (path.empty() || (fs::exists(path) && (!fs::is_directory(path) || !fs::is_empty(path)))) {
    throw InputError(fmt::format("{} must be a new or empty folder", quote(path.string())));
  }
}

}  // namespace

bool is_one_file(const fs::path& path) {
  return is_source_file(path) || is_script(path);
}

std::string write_new_plugin(const fs::path& path, const PluginKind& kind, const Catalog& catalog,
                             const Installation& installation) {
  require_new(path, kind);
  const fs::path templates = installation.data() / "templates";
  std::map<std::string, std::string> values{
      {"PREFIX", escaped(installation.root.string(), "\\\"$;")}};
  std::vector<std::string> taken;
  if (kind.problem) {
    const Problem& problem = catalog.problem(*kind.problem);
    for (const Implementation* implementation : catalog.implementations(problem.name)) {
      taken.push_back(implementation->name);
      values["BASELINES"] +=
          implementation->plugin == problem.plugin ? implementation->name + ", " : "";
    }
    values.insert({{"PROBLEM", problem.name}, {"BASELINES", ""}});
  } else {
    for (const Problem* problem : catalog.problems()) {
      taken.push_back(problem->name);
    }
  }
  values["NAME"] = choose_name(path, taken);

  if (is_one_file(path)) {
    write_file(path, fill_in(one_file_text(path, kind, templates), values));
    return values["NAME"];
  }
  for (const auto& entry :
       fs::directory_iterator(templates / (kind.problem ? "implementation" : "problem"))) {
    const fs::path& file = entry.path();
    const fs::path source =
        file.filename() == "plugin.cu" ? implementation_template(templates, *kind.problem) : file;
    write_file(path / file.filename(), fill_in(read_system_file(source), values));
  }
  return values["NAME"];
}

}  // namespace twinbench::harness

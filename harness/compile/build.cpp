#include "compile/build.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <future>
#include <limits>
#include <mutex>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/interruption.hpp"
#include "base/pattern.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

/// The files after the colon of a rule for Make, in which a backslash escapes a space.
std::vector<std::string> prerequisites_in(std::string_view rule) {
  std::vector<std::string> files{""};
  for (std::size_t at = rule.find(':') + 1; at < rule.size(); ++at) {
    const std::string_view two = rule.substr(at, 2);
    if (two == "\\ " || two == "\\#" || two == "$$") {
      files.back() += rule[++at];
    } else if (rule[at] == ' ' || rule[at] == '\n' || two == "\\\n") {
      files.emplace_back();
    } else {
      files.back() += rule[at];
    }
  }
  std::erase(files, "");
  return files;
}

/// `add_problem` leaves a model's kernels undefined, and the symbols' names say for which type.
std::set<ModelUse> models_in(const std::string& undefined_symbols) {
  static const Pattern kernels(
      R"(twinbench_add_model::cpu_kernels<twinbench::(\w+)::detail::Kernels(?:<\w+>)?, (.+), \(twinbench::InstructionSet\)0>\(\)$)");
  std::set<ModelUse> models;
  std::istringstream lines(undefined_symbols);
  for (std::string line; std::getline(lines, line);) {
    if (line.find("cpu_kernels<") == std::string::npos) {
      continue;
    }
    // The libraries have the kernels of their own models.
    if (const auto found = kernels.first_in(line);
        found && !found->at(2).starts_with("twinbench::" + found->at(1) + "::")) {
      models.insert({found->at(1), found->at(2)});
    }
  }
  return models;
}

/// The compiler's words, without its lines about the generated source that includes the user's.
std::string about_users_file(const std::string& said) {
  static const Pattern generated(R"(^(In file included| +) from \w+\.(c|cpp|cu):\d+[:,]$)");
  constexpr std::size_t longest = 8000;
  std::string kept;
  std::istringstream lines(said);
  for (std::string line; std::getline(lines, line) && kept.size() < longest;) {
    kept += line.size() < longest && generated.first_in(line) ? "" : line.substr(0, longest) + '\n';
  }
  return printable(trim(kept), true);
}

class Builder {
 public:
  explicit Builder(const Recipe& recipe) : recipe_(recipe) {
    create_directory_symlink(recipe.headers(), folder_.path() / "include");
    create_directory_symlink(recipe.source().parent_path(), folder_.path() / "source");
  }

  Build build(std::size_t jobs) {
    // Hashing before compiling makes an edit meanwhile lead to another build, and not a stale one.
    compile(recipe_.main_unit(false), {"-M"});
    const Unit main = recipe_.main_unit(includes_portable_math());
    compile(main, {"-MD", "-c", "-o", main.file + ".o"});
    result_.description = describe(main);
    std::vector<std::string> objects{main.file + ".o"};

    const std::set<ModelUse> models =
        models_in(run({"nm", "--demangle", "--undefined-only", objects[0]}).out);
    const std::vector<Unit> units =
        models.empty() ? std::vector<Unit>{} : recipe_.kernel_units(models);
    in_parallel(units.size(), jobs, [&](std::size_t index) {
      compile(units[index], {"-MD", "-c", "-o", units[index].file + ".o"});
    });
    for (const Unit& unit : units) {
      objects.push_back(unit.file + ".o");
      if (unit.compiler != main.compiler &&
          result_.description.find(describe(unit)) == std::string::npos) {
        result_.description += "; " + describe(unit);
      }
    }
    link(objects);
    return std::move(result_);
  }

 private:
  static std::string describe(const Unit& unit) {
    const std::string language = unit.file.ends_with(".c") ? "C" : "C++";
    return fmt::format("{}: {} {}", unit.file.ends_with(".cu") ? "CUDA" : language,
                       unit.compiler->version, join(unit.flags, " "));
  }

  [[nodiscard]] bool includes_portable_math() const {
    const std::filesystem::path common = recipe_.headers() / "twinbench/common";
    return result_.inputs.contains(common / "real_lanes.hpp") ||
           result_.inputs.contains(common / "detail/compiled_model.hpp");
  }

  [[nodiscard]] Captured run(const std::vector<std::string>& command) const {
    constexpr double patience = 3600;
    Captured said = capture({.command = command,
                             .environment = {{"TMPDIR", folder_.path()}},
                             .folder = folder_.path(),
                             .own_group = false},
                            patience);
    throw_if_interrupted();
    if (was_killed(said.status)) {
      throw std::runtime_error(fmt::format("compiling {}: {} {}", recipe_.source().string(),
                                           command[0], describe_end(said.status)));
    }
    if (said.status != 0) {
      throw CompileError(fmt::format("{} does not compile:\n{}", recipe_.source().string(),
                                     about_users_file(said.err)));
    }
    return said;
  }

  void compile(const Unit& unit, const std::vector<std::string>& action) {
    write_file(folder_.path() / unit.file, unit.text);
    std::vector<std::string> command = unit.compiler->command;
    for (const std::vector<std::string>& words : {unit.search_flags, unit.flags, action}) {
      command.insert(command.end(), words.begin(), words.end());
    }
    command.insert(command.end(), {"-MF", unit.file + ".d", unit.file});
    const std::string warnings = about_users_file(run(command).err);
    const std::scoped_lock lock(results_);
    result_.warnings += result_.warnings.find(warnings) == std::string::npos ? warnings + '\n' : "";
    for (const std::string& file :
         prerequisites_in(read_system_file(folder_.path() / (unit.file + ".d")))) {
      add_input(file);
    }
  }

  void link(const std::vector<std::string>& objects) {
    std::istringstream files(run(recipe_.link_command(objects, "plugin.so")).out);
    for (std::string file; std::getline(files, file);) {
      if (file.ends_with(".a") || file.ends_with(".o")) {
        add_input(file);
      }
    }
    const std::vector<std::string> libraries = recipe_.libraries();
    result_.description += libraries.empty() ? "" : "; linked with " + join(libraries, " ");
    result_.library =
        read_input_file(folder_.path() / "plugin.so", std::numeric_limits<std::size_t>::max());
  }

  /// By a path that outlasts the folder of the build.
  void add_input(std::string file) {
    if (file.starts_with("include/")) {
      file.replace(0, file.find('/'), recipe_.headers());
    } else if (file.starts_with("source/")) {
      file.replace(0, file.find('/'), recipe_.source().parent_path());
    }
    if (file.starts_with('/') && !file.starts_with(folder_.path().string()) &&
        !result_.inputs.contains(file)) {
      result_.inputs[file] = digest_file(file);
    }
  }

  const Recipe& recipe_;
  TemporaryFolder folder_;
  std::mutex results_;
  Build result_;
};

}  // namespace

Build run_build(const Recipe& recipe, std::size_t jobs) {
  return Builder(recipe).build(jobs);
}

void in_parallel(std::size_t count, std::size_t jobs,
                 const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> threads;
  while (threads.size() < std::min(count, jobs)) {
    threads.push_back(std::async(std::launch::async, [&] {
      for (std::size_t index = next++; index < count; index = next++) {
        work(index);
      }
    }));
  }
  for (std::future<void>& thread : threads) {
    thread.get();
  }
}

}  // namespace twinbench::harness

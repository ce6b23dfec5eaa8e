#include "compile/recipe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

using Words = std::vector<std::string>;

void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

/// The value as C spells it.
std::string as_literal(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) {
    std::string literal;
    for (const char letter : *text) {
      literal += fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
    }
    return '"' + literal + '"';
  }
  if (const auto* real = std::get_if<double>(&value)) {
    return std::isinf(*real) ? fmt::format("({:.0f} * __builtin_inf())", std::copysign(1, *real))
                             : fmt::format("({:a})", *real);
  }
  const auto* truth = std::get_if<bool>(&value);
  return fmt::format("({})", truth != nullptr ? *truth : std::get<std::int64_t>(value));
}

/// Makes the folders of -I relative to the user's file.
Words from_source_folder(Words flags) {
  for (std::size_t index = 0; index < flags.size(); ++index) {
    const bool follows = index > 0 && (flags[index - 1] == "-I" || flags[index - 1] == "-isystem");
    const std::size_t start = follows ? 0 : 2;
    if ((follows || flags[index].starts_with("-I")) && flags[index].size() > start &&
        flags[index][start] != '/') {
      flags[index].insert(start, "source/");
    }
  }
  return flags;
}

}  // namespace

Recipe::Recipe(std::filesystem::path source, Values constants, const Toolchain& toolchain,
               Installation installation)
    : source_(std::move(source)),
      constants_(std::move(constants)),
      toolchain_(toolchain),
      installation_(std::move(installation)),
      directives_(read_directives(source_)) {
  if (source_.string().find_first_of("\"\n\r") != std::string::npos) {
    throw InputError(quote(source_.string()) +
                     " cannot be compiled, since its path has a double quote or a line break");
  }
  if (!(is_c() ? toolchain.c : toolchain.cxx)) {
    throw std::runtime_error(
        fmt::format("{} needs a compiler, and none runs here; install {}, or name one in {}",
                    source_.string(), is_c() ? "gcc" : "g++ 12 or later", is_c() ? "CC" : "CXX"));
  }
}

std::string Recipe::around_source(const std::string& before, const std::string& after) const {
  std::string text =
      fmt::format("#define TWINBENCH_WIDEST_SET {}\n", supported_instruction_sets().back().name);
  for (const auto& [name, value] : constants_) {
    text += fmt::format("#define TWINBENCH_SETTING_{} 0, {}\n", name, as_literal(value));
  }
  // The libraries' headers take this to promise their GPU code. A .cu file may well need none of
  // it.
  if (toolchain_.nvcc && (Installation::has_cuda_libraries() || source_.extension() == ".cu")) {
    text += "#define TWINBENCH_WITH_CUDA\n";
  }
  return fmt::format("{}{}#include \"{}\"\n{}", text, before, source_.string(), after);
}

Unit Recipe::host_unit(const std::string& file, std::string text, bool exact) const {
  Unit unit{
      file + (is_c() ? ".c" : ".cpp"),
      std::move(text),
      is_c() ? &*toolchain_.c : &*toolchain_.cxx,
      {is_c() ? "-std=gnu17" : "-std=c++20", "-O3", "-fPIC", "-fvisibility=hidden", "-fopenmp"},
      {"-Iinclude"}};
  if (exact) {
    append(unit.flags, {"-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"});
  }
  append(unit.flags, from_source_folder(directives_.flags));
  for (const std::string& folder : toolchain_.cuda_includes) {
    append(unit.search_flags, {"-isystem", folder});
  }
  return unit;
}

Unit Recipe::cuda_unit(const std::string& file, std::string text, bool exact) const {
  Unit unit{file + ".cu",
            std::move(text),
            &*toolchain_.nvcc,
            {"-std=c++20", "-O3", "--expt-relaxed-constexpr", "-lineinfo",
             "-Xcompiler=-fPIC,-fvisibility=hidden,-fopenmp"},
            {"-Iinclude", "-diag-suppress=20012"}};  // a remark on twinbench's own headers
  if (exact) {
    append(unit.flags, {"-fmad=false", "-Xcompiler=-ffp-contract=off"});
  }
  const auto names_target = [](const std::string& flag) {
    return flag.starts_with("-arch") || flag.starts_with("-gencode") ||
           flag.starts_with("--gpu-architecture") || flag.starts_with("--generate-code");
  };
  if (std::ranges::none_of(directives_.cuda_flags, names_target)) {
    unit.flags.push_back("-arch=" + toolchain_.architecture);
  }
  for (const std::string& flag : from_source_folder(directives_.flags)) {
    const bool is_for_preprocessor = !flag.starts_with('-') || flag.starts_with("-D") ||
                                     flag.starts_with("-I") || flag.starts_with("-U") ||
                                     flag == "-isystem";
    unit.flags.push_back(is_for_preprocessor ? flag : "-Xcompiler=" + flag);
  }
  append(unit.flags, from_source_folder(directives_.cuda_flags));
  return unit;
}

Unit Recipe::main_unit(bool exact) const {
  const std::string text = around_source("", "");
  return source_.extension() == ".cu" && toolchain_.nvcc ? cuda_unit("plugin", text, exact)
                                                         : host_unit("plugin", text, exact);
}

std::vector<Unit> Recipe::kernel_units(const std::set<ModelUse>& models) const {
  const auto text_for = [&](const std::string& opening, const char* header) {
    std::string before = "#define TWINBENCH_KERNELS_ONLY\n" + opening;
    std::string after;
    for (const auto& [problem, type] : models) {
      before += fmt::format("#include <twinbench/{}/detail/{}>\n", problem, header);
      after += fmt::format("TWINBENCH_COMPILE_MODEL({}, {})\n", problem, type);
    }
    return around_source(before, after);
  };
  std::vector<Unit> units;
  if (toolchain_.nvcc && Installation::has_cuda_libraries()) {
    units.push_back(cuda_unit("cuda", text_for("", "instantiate_cuda.cuh"), true));
  }
  for (const auto& [name, flags] : supported_instruction_sets()) {
    const std::string opening = fmt::format("#define TWINBENCH_SIMD_SET {}\n", name);
    units.push_back(host_unit(name, text_for(opening, "instantiate_simd.hpp"), true));
    append(units.back().flags, flags);
  }
  return units;
}

std::vector<std::string> Recipe::libraries() const {
  Words named = directives_.libraries;
  append(named, toolchain_.nvcc ? directives_.cuda_libraries : Words{});
  for (std::string& name : named) {
    if (name.find('/') != std::string::npos) {
      name = source_.parent_path() / name;
    } else if (!name.starts_with('-')) {
      name.insert(0, "-l");
    }
  }
  return named;
}

std::vector<std::string> Recipe::link_command(const Words& objects,
                                              const std::string& output) const {
  const std::filesystem::path lib = installation_.root / "lib";
  Words command = (is_c() ? toolchain_.c : toolchain_.cxx)->command;
  // A model's file is compiled several times, and so are any functions that it defines.
  append(command, {"-shared", "-fopenmp", "-o", output,
                   "-Wl,--trace,--as-needed,-z,defs,--allow-multiple-definition", "-Xlinker",
                   "--version-script=" + (lib / "cmake/twinbench/twinbench_plugin.map").string()});
  append(command, objects);
  std::set<std::string> archives;
  for (const auto& entry : std::filesystem::directory_iterator(lib)) {
    const std::filesystem::path& file = entry.path();
    if (file.filename().string().starts_with("libtwinbench_") && file.extension() == ".a") {
      archives.insert(file);
    }
  }
  command.emplace_back("-Wl,--start-group");
  command.insert(command.end(), archives.begin(), archives.end());
  command.emplace_back("-Wl,--end-group");
  Words folders = toolchain_.cuda_library_folders;
  for (const std::string& library : libraries()) {
    if (library.starts_with("-L")) {
      folders.push_back(source_.parent_path() / library.substr(2));
    } else {
      command.push_back(library);
    }
  }
  for (const std::string& folder : folders) {
    append(command, {"-L" + folder, "-Xlinker", "-rpath", "-Xlinker", folder});
  }
  append(command,
         toolchain_.nvcc ? Words{"-lcudart_static", "-ldl", "-lrt", "-lm"} : Words{"-ldl", "-lm"});
  return command;
}

std::string Recipe::fingerprint() const {
  std::vector<Unit> units = kernel_units({});
  units.push_back(main_unit(false));
  Words parts = link_command({}, "");
  for (const Unit& unit : units) {
    append(parts, {unit.text, unit.compiler->version, join(unit.compiler->command, " "),
                   join(unit.flags, " "), join(unit.search_flags, " ")});
  }
  for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH",
                           "NVCC_CCBIN", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) {
    parts.emplace_back(std::getenv(name) != nullptr ? std::getenv(name) : "");
  }
  return join(parts, "\n");
}

}  // namespace twinbench::harness

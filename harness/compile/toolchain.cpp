#include "compile/toolchain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "base/console.hpp"
#include "base/pattern.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

namespace fs = std::filesystem;

std::string variable_or(const char* name, const std::string& otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr && !trim(text).empty() ? text : otherwise;
}

std::optional<Compiler> host_compiler(const char* variable, const char* usual) {
  const std::vector<std::string> command = split_words(variable_or(variable, usual));
  std::vector<std::string> asking = command;
  asking.emplace_back("--version");
  const std::optional<std::string> said = output_of(asking);
  return said ? std::optional(Compiler{command, said->substr(0, said->find('\n'))}) : std::nullopt;
}

/// nvcc itself says where its toolkit lies, since distributions and conda each lay it out their
/// way.
void find_cuda(const std::string& program, Toolchain& toolchain) {
  static const Pattern release(R"(V((\d+)\.[\d.]+))");
  constexpr int first_with_cxx20 = 12;
  const std::string said = output_of({program, "--version"}).value_or("");
  const std::optional<Groups> version = release.first_in(said);
  if (!version || std::stoi(version->at(2)) < first_with_cxx20) {
    return;
  }
  toolchain.nvcc = {{program}, "nvcc " + version->at(1)};
  if (const std::string host = variable_or("CUDAHOSTCXX", ""); !host.empty()) {
    toolchain.nvcc->command.insert(toolchain.nvcc->command.end(), {"-ccbin", host});
  }
  constexpr double patience = 60;
  const std::string steps =
      capture({{program, "--dryrun", "-E", "-x", "cu", "/dev/null"}}, patience).err;
  static const Pattern folder(R"re("-(I|L|isystem" ")([^"]+)")re");
  for (const Groups& match : folder.all_in(steps)) {
    auto& folders = match[1] == "L" ? toolchain.cuda_library_folders : toolchain.cuda_includes;
    const fs::path path = fs::weakly_canonical(match[2]);
    if (path.filename() != "stubs" && std::ranges::count(folders, path.string()) == 0) {
      folders.push_back(path);
    }
  }
}

/// A GPU that is newer than nvcc gets the latest PTX, and one that is older gets no code.
void aim_at_gpu(std::string gpu, Toolchain& toolchain) {
  std::erase(gpu, '.');
  constexpr std::string_view prefix = "compute_";
  constexpr int oldest_supported = 70;
  int nearest = 0;
  std::istringstream list(output_of({toolchain.nvcc->command[0], "--list-gpu-arch"}).value_or(""));
  for (std::string known; list >> known;) {
    const int number =
        known.starts_with(prefix) ? leading_number<int>(known.substr(prefix.size())) : 0;
    nearest = number <= leading_number<int>(gpu) ? std::max(nearest, number) : nearest;
  }
  if (nearest < oldest_supported) {
    print_warning(
        fmt::format("{} cannot serve this GPU, whose architecture is {}, so one-file "
                    "plugins get only their CPU side; from architecture 70 on, name an nvcc of "
                    "CUDA 12 in CUDACXX",
                    toolchain.nvcc->version, gpu));
    toolchain.nvcc.reset();
    return;
  }
  toolchain.architecture =
      fmt::format("{}{}", nearest == leading_number<int>(gpu) ? "sm_" : prefix, nearest);
}

}  // namespace

Toolchain Toolchain::find(const std::string& gpu) {
  Toolchain toolchain;
  toolchain.cxx = host_compiler("CXX", "c++");
  toolchain.c = host_compiler("CC", "cc");
  for (const std::string& program :
       {variable_or("CUDACXX", variable_or("CUDA_HOME", "") + "/bin/nvcc"), std::string("nvcc"),
        std::string("/usr/local/cuda/bin/nvcc")}) {
    if (!toolchain.nvcc && lower_case(variable_or("TWINBENCH_CUDA", "")) != "off") {
      find_cuda(program, toolchain);
    }
  }
  if (toolchain.nvcc) {
    aim_at_gpu(gpu.empty() ? "7.5" : gpu, toolchain);  // CUDA 12's own default is too old
  }
  return toolchain;
}

std::vector<InstructionSetFlags> supported_instruction_sets() {
  std::vector<InstructionSetFlags> sets{{"generic", {}}};
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    sets.push_back({"avx2", {"-mavx2", "-mfma"}});
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")) {
      sets.push_back(
          {"avx512", {"-mavx2", "-mfma", "-mavx512f", "-mavx512dq", "-mavx512bw", "-mavx512vl"}});
    }
  }
#endif
  return sets;
}

}  // namespace twinbench::harness

#include "device_program.hpp"

#include <twinbench/common/cuda.hpp>
#include <twinbench/cubature/detail/launches.hpp>
#include <twinbench/plugin_common/detail/cuda_library.hpp>
#include <twinbench/sdk/errors.hpp>

#include <cuda.h>
#include <dlfcn.h>
#include <nvrtc.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace twinbench::expression {
namespace {

namespace fs = std::filesystem;
using plugins::detail::CudaLibrary;

/// The library's own kernels, as text. The build joins them from their headers.
constexpr const char* kernel_headers =
#include "kernel_headers.inc"
    ;

/// In the order of `cubature::detail::Kernel`. Only a batch has the last two.
constexpr std::array kernel_names{"rule", "lattice", "block", "member_rule", "rise"};
constexpr std::size_t kernels_of_one_integral = 3;

constexpr const char* batch_kernels = R"(
#define BATCH_KERNEL(name, Arguments, body)                    \
  extern "C" __global__ void __launch_bounds__(kernel_threads) \
      name(const __grid_constant__ Arguments arguments) { body<Expression>(arguments); }
BATCH_KERNEL(member_rule, MemberRuleLaunch, apply_rule_to_members)
BATCH_KERNEL(rise, RiseLaunch, look_for_rises)
)";

std::string source_of(const Program& program) {
  return std::string(kernel_headers) + R"(
using namespace twinbench::cubature::detail;
struct Expression {  // laid out as a member is on the host
  const void* program;
)" + (program.varied > 0 ? "  double varied[" + std::to_string(program.varied) + "];" : "") +
         R"(
  static constexpr int components = 1;
  static constexpr int unrolled_dimensions = 0;  // its statements have no loops
  template <class Point>
  __device__ __forceinline__ void operator()(const Point& x, double* values) const {
)" + cuda_statements(program) +
         R"(}
};
#define KERNEL(name, Arguments, body)                          \
  extern "C" __global__ void __launch_bounds__(kernel_threads) \
      name(const __grid_constant__ Arguments arguments, const __grid_constant__ Expression own) { \
    body(own, arguments);                                      \
  }
KERNEL(rule, RuleLaunch, apply_rule)
KERNEL(lattice, LatticeLaunch, sample_lattice)
KERNEL(block, Block, evaluate_points)
)" + (program.varied > 0 ? batch_kernels : "");
}

const CudaLibrary& driver() {
  static const CudaLibrary library("libcuda.so.1", TWINBENCH_CUDA_LIBRARY_DIR);
  return library;
}

void check_driver(CUresult code, const std::string& action) {
  if (code != CUDA_SUCCESS) {
    const char* text = "an unknown error";
    TWINBENCH_FIND(driver(), cuGetErrorString)(code, &text);
    throw std::runtime_error(action + ": " + (text != nullptr ? text : "an unknown error"));
  }
}

CudaLibrary open_nvrtc() {
  const CudaLibrary nvrtc("libnvrtc.so." + std::to_string(CUDART_VERSION / 1000),
                          TWINBENCH_CUDA_LIBRARY_DIR);
  // It opens its builtins by their bare name, which outside the loader's path works only if they
  // are loaded already.
  const auto version = TWINBENCH_FIND(nvrtc, nvrtcVersion);
  int major = 0;
  int minor = 0;
  version(&major, &minor);
  Dl_info place{};
  dladdr(reinterpret_cast<void*>(version), &place);
  const CudaLibrary builtins(
      "libnvrtc-builtins.so." + std::to_string(major) + "." + std::to_string(minor),
      fs::path(place.dli_fname).parent_path());
  return nvrtc;
}

/// The latest architecture that NVRTC knows, and that is not later than the GPU's.
int nearest_known(const CudaLibrary& nvrtc, int architecture) {
  int count = 0;
  TWINBENCH_FIND(nvrtc, nvrtcGetNumSupportedArchs)(&count);
  std::vector<int> known(count);
  TWINBENCH_FIND(nvrtc, nvrtcGetSupportedArchs)(known.data());
  std::erase_if(known, [&](int number) { return number > architecture; });
  if (known.empty()) {
    throw sdk::Declined("this NVRTC cannot compile for the architecture " +
                        std::to_string(architecture));
  }
  return std::ranges::max(known);
}

/// With this variable the driver ignores machine code.
bool is_ptx_forced() {
  const char* forced = std::getenv("CUDA_FORCE_PTX_JIT");
  return forced != nullptr && std::string_view(forced) == "1";
}

std::string run_nvrtc(const std::string& source, int architecture) {
  const CudaLibrary nvrtc = open_nvrtc();
  const int nearest = nearest_known(nvrtc, architecture);
  const bool as_ptx = nearest != architecture || is_ptx_forced();
  const auto check = [&](nvrtcResult code, const std::string& log = {}) {
    if (code != NVRTC_SUCCESS) {
      throw std::runtime_error(std::string("compiling the expression: ") +
                               TWINBENCH_FIND(nvrtc, nvrtcGetErrorString)(code) + " " + log);
    }
  };
  nvrtcProgram unit = nullptr;
  check(TWINBENCH_FIND(nvrtc, nvrtcCreateProgram)(&unit, source.c_str(), "expression.cu", 0,
                                                  nullptr, nullptr));
  const std::unique_ptr<nvrtcProgram, nvrtcResult (*)(nvrtcProgram*)> owner(
      &unit, TWINBENCH_FIND(nvrtc, nvrtcDestroyProgram));
  const std::string target = (as_ptx ? "-arch=compute_" : "-arch=sm_") + std::to_string(nearest);
  const std::array options{target.c_str(), "-std=c++17"};
  const nvrtcResult outcome =
      TWINBENCH_FIND(nvrtc, nvrtcCompileProgram)(unit, options.size(), options.data());
  std::size_t size = 0;
  check(TWINBENCH_FIND(nvrtc, nvrtcGetProgramLogSize)(unit, &size));
  std::string text(size, '\0');
  check(TWINBENCH_FIND(nvrtc, nvrtcGetProgramLog)(unit, text.data()));
  check(outcome, text);
  check((as_ptx ? TWINBENCH_FIND(nvrtc, nvrtcGetPTXSize)
                : TWINBENCH_FIND(nvrtc, nvrtcGetCUBINSize))(unit, &size));
  text.resize(size);
  check((as_ptx ? TWINBENCH_FIND(nvrtc, nvrtcGetPTX) : TWINBENCH_FIND(nvrtc, nvrtcGetCUBIN))(
      unit, text.data()));
  return text;
}

std::string digest_of(const std::string& text) {
  return std::to_string(std::hash<std::string>{}(text));
}

/// Empty if the user has no cache folder.
fs::path cache_file(const std::string& key) {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  fs::path folder = cache != nullptr ? cache : "";
  if (!folder.is_absolute()) {
    folder = fs::path(home != nullptr ? home : "") / ".cache";
  }
  return folder.is_absolute() ? folder / "twinbench" / (digest_of(key) + ".kernel") : fs::path();
}

/// An entry is its whole key, a digest of its image, and the image, so neither a collision of names
/// nor a damaged file gives the wrong code. Empty if there is no sound entry.
std::string read_entry(const fs::path& file, const std::string& key) {
  std::ifstream stream(file, std::ios::binary);
  const std::string entry(std::istreambuf_iterator<char>(stream), {});
  const std::size_t end = entry.find('\n', key.size());
  if (!entry.starts_with(key) || end == std::string::npos) {
    return {};
  }
  std::string image = entry.substr(end + 1);
  return entry.substr(key.size(), end - key.size()) == digest_of(image) ? image : std::string();
}

void write_entry(const fs::path& file, const std::string& key, const std::string& image) {
  std::error_code ignored;  // without a cache it is only slower
  fs::create_directories(file.parent_path(), ignored);
  const fs::path draft = file.string() + "." + std::to_string(getpid());
  std::ofstream(draft, std::ios::binary) << key << digest_of(image) << '\n' << image;
  fs::rename(draft, file, ignored);
}

}  // namespace

DeviceCode compile_for_device(const Program& program, int architecture) {
  const std::string source = source_of(program);
  const std::string key = std::to_string(CUDART_VERSION) + " " + std::to_string(architecture) +
                          (is_ptx_forced() ? " PTX\n" : "\n") + source;
  const fs::path file = cache_file(key);
  if (std::string image = read_entry(file, key); !image.empty()) {
    return {std::move(image), true};
  }
  DeviceCode code{run_nvrtc(source, architecture), false};
  if (!file.empty()) {
    write_entry(file, key, code.image);
  }
  return code;
}

DeviceProgram::DeviceProgram(const Program& program) {
  check_cuda(cudaFree(nullptr), "starting the GPU");  // makes the runtime's context current
  const DeviceCode code =
      compile_for_device(program, 10 * device_attribute(cudaDevAttrComputeCapabilityMajor) +
                                      device_attribute(cudaDevAttrComputeCapabilityMinor));
  CUmodule module = nullptr;
  check_driver(TWINBENCH_FIND(driver(), cuModuleLoadData)(&module, code.image.data()),
               "loading the expression's kernels");
  module_ = {module, TWINBENCH_FIND(driver(), cuModuleUnload)};
  const std::size_t count = program.varied > 0 ? kernel_names.size() : kernels_of_one_integral;
  for (std::size_t index = 0; index < count; ++index) {
    CUfunction kernel = nullptr;
    check_driver(
        TWINBENCH_FIND(driver(), cuModuleGetFunction)(&kernel, module, kernel_names[index]),
        "finding the expression's kernels");
    kernels_[index] = kernel;
  }
}

void DeviceProgram::launch(const void* self, const cubature::detail::Launch& launch) {
  const MemberHeader header{self};
  launch_member(&header, launch);
}

void DeviceProgram::launch_member(const void* member, const cubature::detail::Launch& launch) {
  const void* self = static_cast<const MemberHeader*>(member)->program;
  static const auto launch_kernel = TWINBENCH_FIND(driver(), cuLaunchKernel);
  void* kernel = static_cast<const DeviceProgram*>(self)->kernels_[static_cast<int>(launch.kernel)];
  std::array arguments{const_cast<void*>(launch.arguments), const_cast<void*>(member)};
  check_driver(launch_kernel(static_cast<CUfunction>(kernel), launch.blocks, 1, 1,
                             cubature::detail::kernel_threads, 1, 1, launch.shared_bytes,
                             launch.stream, arguments.data(), nullptr),
               "launching the expression's kernel");
}

}  // namespace twinbench::expression

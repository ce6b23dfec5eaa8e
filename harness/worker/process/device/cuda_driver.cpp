#include "worker/process/device/cuda_driver.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "worker/process/device/nvml.hpp"
#include "worker/process/load_mode.hpp"
#include "worker/process/tasks.hpp"

namespace twinbench::harness {
namespace {

// From CUdevice_attribute in cuda.h.
constexpr int clock_rate_attribute = 13;
constexpr int multiprocessor_count_attribute = 16;
constexpr int memory_clock_rate_attribute = 36;
constexpr int cache_size_attribute = 38;
constexpr int capability_major_attribute = 75;
constexpr int capability_minor_attribute = 76;

}  // namespace

template <class... Arguments>
void CudaDriver::invoke(const char* function, std::string_view action,
                        Arguments... arguments) const {
  check(library_.get<int(Arguments...)>(function)(arguments...), action);
}

void CudaDriver::check(int result, std::string_view action) const {
  if (result != 0) {
    const char* message = nullptr;
    library_.get<int(int, const char**)>("cuGetErrorString")(result, &message);
    throw std::runtime_error(
        fmt::format("{}: {} (CUDA error {})", action, message != nullptr ? message : "", result));
  }
}

CudaDriver::CudaDriver() : library_(load_system_library("libcuda.so.1")) {
  if (!library_.is_loaded()) {
    throw std::runtime_error("there is no GPU: NVIDIA's driver (libcuda.so.1) is not installed");
  }
  invoke("cuInit", "there is no GPU", 0U);
  invoke("cuDeviceGet", "there is no GPU", &device_, 0);
}

int CudaDriver::attribute(int which) const {
  int value = 0;
  invoke("cuDeviceGetAttribute", "describing the GPU", &value, which, device_);
  return value;
}

std::size_t CudaDriver::cache_bytes() const {
  return attribute(cache_size_attribute);
}

std::string CudaDriver::uuid() const {
  std::array<unsigned char, 16> bytes{};
  if (!library_.has("cuDeviceGetUuid")) {
    return "";
  }
  invoke("cuDeviceGetUuid", "describing the GPU", bytes.data(), device_);
  std::string text = fmt::format("{:02x}", fmt::join(bytes, ""));
  for (const std::size_t dash : {20, 16, 12, 8}) {
    text.insert(dash, "-");
  }
  return "GPU-" + text;
}

Gpu CudaDriver::describe() const {
  constexpr std::string_view action = "describing the GPU";
  std::array<char, 256> name{};
  std::size_t memory = 0;
  int version = 0;
  invoke("cuDeviceGetName", action, name.data(), static_cast<int>(name.size()) - 1, device_);
  invoke("cuDeviceTotalMem_v2", action, &memory, device_);
  invoke("cuDriverGetVersion", action, &version);
  return {.name = name.data(),
          .compute_capability = fmt::format("{}.{}", attribute(capability_major_attribute),
                                            attribute(capability_minor_attribute)),
          .driver = Nvml(uuid()).driver_release(),
          .cuda = fmt::format("{}.{}", version / 1000, version % 1000 / 10),
          .multiprocessors = attribute(multiprocessor_count_attribute),
          .memory_bytes = static_cast<std::int64_t>(memory),
          .clock_mhz = attribute(clock_rate_attribute) / 1e3,
          .memory_clock_mhz = attribute(memory_clock_rate_attribute) / 1e3,
          .uuid = uuid()};
}

void CudaDriver::start() {
  constexpr std::string_view action = "starting the GPU";
  invoke("cuDevicePrimaryCtxRetain", action, &context_, device_);
  set_context_ = library_.get<int(void*)>("cuCtxSetCurrent");
  enter();
  // A blocking stream, so a plugin that uses the default stream still sees its inputs in order.
  invoke("cuStreamCreate", action, &stream_, 0U);
  synchronize_ = library_.get<int()>("cuCtxSynchronize");
  copy_to_device_ = library_.get<Copy>("cuMemcpyHtoDAsync_v2");
  copy_to_host_ = library_.get<Copy>("cuMemcpyDtoHAsync_v2");
}

Mapping CudaDriver::allocate(std::size_t bytes) const {
  void* data = nullptr;
  const int result = library_.get<int(void**, std::size_t)>("cuMemAlloc_v2")(
      &data, std::max<std::size_t>(bytes, 1));
  if (result != 0) {
    std::size_t free = 0;
    std::size_t total = 0;
    library_.get<int(std::size_t*, std::size_t*)>("cuMemGetInfo_v2")(&free, &total);
    check(result, fmt::format("with {} of {} bytes free, allocating {} bytes on the GPU", free,
                              total, bytes));
  }
  return {static_cast<std::byte*>(data), &library_.get<int(void*)>("cuMemFree_v2")};
}

Mapping CudaDriver::allocate_pinned(std::size_t bytes) const {
  void* data = nullptr;
  invoke("cuMemHostAlloc", fmt::format("allocating {} bytes of pinned memory", bytes), &data,
         std::max<std::size_t>(bytes, 1), 0U);
  return {static_cast<std::byte*>(data), &library_.get<int(void*)>("cuMemFreeHost")};
}

void CudaDriver::upload(std::byte* device, std::span<const std::byte> host) const {
  check(copy_to_device_(device, host.data(), host.size(), stream_), "copying to the GPU");
}

void CudaDriver::download(std::span<std::byte> host, const std::byte* device) const {
  check(copy_to_host_(host.data(), device, host.size(), stream_), "copying from the GPU");
}

void CudaDriver::fill(std::span<std::byte> device, std::byte value) const {
  invoke("cuMemsetD8Async", "filling memory on the GPU", static_cast<void*>(device.data()),
         std::to_integer<unsigned char>(value), device.size(), stream_);
}

GpuProbe perform(const ProbeTask& task) {
  try {
    const Gpu gpu = CudaDriver().describe();
    const Nvml nvml(gpu.uuid);
    return {gpu, "",
            task.wants_state && nvml.has_gpu() ? std::optional(nvml.state()) : std::nullopt};
  } catch (const std::exception& error) {
    return {std::nullopt, error.what()};
  }
}

}  // namespace twinbench::harness

#include "worker/process/device/cupti.hpp"

#include <fmt/format.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "worker/process/load_mode.hpp"

namespace twinbench::harness {
namespace {

// From cupti_activity.h. Its records have gained fields only after these since CUDA 11.
constexpr int copy_kind = 1;
constexpr int fill_kind = 2;
constexpr int kernel_kind = 10;  // the kind that lets kernels overlap
constexpr int peer_copy_kind = 22;
constexpr unsigned forced_flush = 1;

/// The start of each of those kinds of record.
struct CuptiOperation {
  std::int32_t kind;
  std::array<std::byte, 2> cache_configuration;
  std::uint16_t registers;  // only in a kernel's
  std::array<std::byte, 8> unused;
  std::uint64_t start;
  std::uint64_t end;
};

struct CuptiKernel {
  CuptiOperation operation;
  std::uint64_t completed;
  std::array<std::uint32_t, 3> device_context_and_stream;
  std::array<std::int32_t, 3> grid;
  std::array<std::int32_t, 3> block;
  std::int32_t static_shared_bytes;
  std::int32_t dynamic_shared_bytes;
  std::array<std::uint32_t, 3> local_memory_and_correlation;
  std::int64_t grid_id;
  const char* name;
};

/// CUPTI's callbacks take no pointer of ours, and may come from a thread of its own.
struct Deliveries {
  std::mutex in_use;
  std::vector<GpuOperation> operations;
  int (*next_record)(std::uint8_t*, std::size_t, const void**) = nullptr;
} deliveries;

void lend_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  constexpr std::size_t buffer_bytes = 64 << 10;
  *buffer = static_cast<std::uint8_t*>(std::calloc(buffer_bytes, 1));
  *size = *buffer != nullptr ? buffer_bytes : 0;
  *most_records = 0;
}

void take_buffer(void* /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                 std::size_t /*size*/, std::size_t used) {
  const std::scoped_lock lock(deliveries.in_use);
  for (const void* record = nullptr; deliveries.next_record(buffer, used, &record) == 0;) {
    CuptiKernel found{};
    std::memcpy(&found.operation, record, sizeof found.operation);
    deliveries.operations.push_back({found.operation.start, found.operation.end});
    if (found.operation.kind == kernel_kind) {
      std::memcpy(&found, record, sizeof found);
      deliveries.operations.back().kernel = {
          .name = found.name != nullptr ? found.name : "",
          .grid = {found.grid.begin(), found.grid.end()},
          .block = {found.block.begin(), found.block.end()},
          .registers = found.operation.registers,
          .shared_bytes = found.static_shared_bytes + found.dynamic_shared_bytes};
    }
  }
  std::free(buffer);
}

/// A driver takes the CUPTI of its own CUDA, and of earlier ones.
boost::dll::shared_library load_cupti(int driver_major) {
  if (const char* chosen = std::getenv("TWINBENCH_CUPTI")) {
    return load_system_library(chosen);
  }
  const char* home = std::getenv("CUDA_HOME");
  std::vector<std::string> folders{""};
  for (const std::string root :
       {home != nullptr ? home : "", TWINBENCH_CUDA_ROOT, "/usr/local/cuda"}) {
    if (!root.empty()) {
      folders.insert(folders.end(),
                     {root + "/lib64/", root + "/lib/", root + "/extras/CUPTI/lib64/"});
    }
  }
  constexpr int oldest = 12;
  for (int major = driver_major; major >= oldest; --major) {
    for (const std::string& folder : folders) {
      if (auto library =
              load_system_library(fmt::format("{}libcupti.so.{}", folder, major).c_str())) {
        return library;
      }
    }
  }
  return {};
}

}  // namespace

Cupti::Cupti(const std::string& cuda) : library_(load_cupti(leading_number<int>(cuda))) {
  if (!library_.is_loaded()) {
    throw std::runtime_error(
        "CUPTI was not found; it comes with the CUDA Toolkit, and TWINBENCH_CUPTI can name its "
        "file");
  }
  deliveries.next_record =
      &library_.get<int(std::uint8_t*, std::size_t, const void**)>("cuptiActivityGetNextRecord");
  check(library_.get<int(decltype(&lend_buffer), decltype(&take_buffer))>(
      "cuptiActivityRegisterCallbacks")(lend_buffer, take_buffer));
  for (const int kind : {kernel_kind, copy_kind, fill_kind, peer_copy_kind}) {
    check(library_.get<int(int)>("cuptiActivityEnable")(kind));
  }
}

std::vector<GpuOperation> Cupti::take() const {
  check(library_.get<int(unsigned)>("cuptiActivityFlushAll")(forced_flush));
  const std::scoped_lock lock(deliveries.in_use);
  return std::exchange(deliveries.operations, {});
}

void Cupti::check(int result) const {
  if (result != 0) {
    const char* name = "an unknown error";
    library_.get<int(int, const char**)>("cuptiGetResultString")(result, &name);
    throw std::runtime_error(fmt::format("CUPTI cannot trace this GPU ({})", name));
  }
}

}  // namespace twinbench::harness

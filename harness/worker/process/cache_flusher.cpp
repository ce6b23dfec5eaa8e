#include "worker/process/cache_flusher.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <thread>

#include "base/cores.hpp"

namespace twinbench::harness {
namespace {

/// No cache evicts strictly the oldest line, so its own size would leave some.
constexpr std::size_t flush_factor = 2;

std::size_t cpu_cache_bytes(std::size_t cores) {
  constexpr long least_private = 2L << 20;  // where the system does not say
  constexpr long least_shared = 32L << 20;
  return cores * std::max(sysconf(_SC_LEVEL2_CACHE_SIZE), least_private) +
         std::max(sysconf(_SC_LEVEL3_CACHE_SIZE), least_shared);
}

/// Reading leaves clean lines, so the timed call has none of ours to write back.
void read_every_line(const volatile std::byte* first, std::size_t bytes) {
  constexpr std::size_t line_bytes = 64;
  for (std::size_t offset = 0; offset < bytes; offset += line_bytes) {
    [[maybe_unused]] const std::byte seen = first[offset];
  }
}

}  // namespace

CacheFlusher::CacheFlusher(bool gpu, std::vector<int> cores) : cores_(std::move(cores)) {
  if (gpu) {
    driver_ = std::make_unique<CudaDriver>();
    driver_->start();
    bytes_ = flush_factor * driver_->cache_bytes();
    filler_ = driver_->allocate(bytes_);
  } else {
    bytes_ = flush_factor * cpu_cache_bytes(cores_.size());
    filler_ = allocate_pages(bytes_);
    std::memset(filler_.get(), 1, bytes_);  // unwritten pages are all one page of zeros
  }
}

void CacheFlusher::flush() const {
  if (driver_) {
    driver_->fill({filler_.get(), bytes_}, std::byte{1});
    driver_->wait();
    return;
  }
  const std::size_t share = bytes_ / cores_.size();
  std::vector<std::jthread> readers;
  readers.reserve(cores_.size());
  for (std::size_t index = 0; index < cores_.size(); ++index) {
    readers.emplace_back([this, index, share] {
      confine_to({&cores_[index], 1});
      read_every_line(filler_.get() + index * share, share);
    });
  }
}

}  // namespace twinbench::harness

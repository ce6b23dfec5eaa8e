#include "worker/process/device/cache_flusher.hpp"

#include <cstring>
#include <thread>

#include "base/cores.hpp"

namespace twinbench::harness {
namespace {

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
    bytes_ = cache_flush_factor * driver_->cache_bytes();
    filler_ = driver_->allocate(bytes_);
  } else {
    bytes_ = cache_filler_bytes(cores_.size());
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

#include "worker/process/plugin/buffer.hpp"

#include <algorithm>
#include <cstring>

namespace twinbench::harness {
namespace {

constexpr std::size_t fence_bytes = 4096;
constexpr std::byte fence_pattern{0xC5};

}  // namespace

Buffer::Buffer(ArrayLayout layout, const CudaDriver* driver, bool fenced, bool pageable)
    : layout_(std::move(layout)),
      driver_(driver),
      bytes_(layout_.bytes()),
      fence_(fenced ? fence_bytes : 0) {
  require_room(layout_);
  const std::size_t whole = bytes_ + 2 * fence_;
  device_ = driver_ != nullptr ? driver_->allocate(whole) : allocate_pages(whole);
  host_ = device_;
  if (driver_ != nullptr) {
    host_ = pageable ? allocate_pages(whole) : driver_->allocate_pinned(whole);
  }
  for (const std::size_t offset : {std::size_t{0}, fence_ + bytes_}) {
    std::fill_n(host_.get() + offset, fence_, fence_pattern);
    if (driver_ != nullptr && fenced) {
      driver_->fill({device_.get() + offset, fence_}, fence_pattern);
    }
  }
}

void Buffer::upload() const {
  if (driver_ != nullptr) {
    driver_->upload(device_.get() + fence_, {host_.get() + fence_, bytes_});
  }
}

void Buffer::download(std::size_t bytes) const {
  if (driver_ != nullptr) {
    driver_->download({host_.get() + fence_, bytes}, device_.get() + fence_);
  }
}

void Buffer::fill_device(std::byte value) const {
  if (driver_ != nullptr) {
    driver_->fill({device_.get() + fence_, bytes_}, value);
  } else {
    std::memset(host_.get() + fence_, std::to_integer<int>(value), bytes_);
  }
}

std::size_t Buffer::breaches(std::size_t offset) const {
  std::vector<std::byte> seen(host_.get() + offset, host_.get() + offset + fence_);
  if (driver_ != nullptr && fence_ > 0) {
    seen.resize(2 * fence_);
    driver_->download(std::span(seen).last(fence_), device_.get() + offset);
    driver_->wait();
  }
  return seen.size() - std::ranges::count(seen, fence_pattern);
}

}  // namespace twinbench::harness

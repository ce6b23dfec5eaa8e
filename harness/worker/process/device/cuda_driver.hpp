// The GPU, reached through the driver's library at run time, so the harness builds without CUDA.
#pragma once

#include <boost/dll/shared_library.hpp>

#include <cstddef>
#include <span>
#include <string_view>

#include "base/arrays.hpp"
#include "record/record.hpp"

namespace twinbench::harness {

/// The first visible GPU. Every function throws with the driver's message if the driver fails.
class CudaDriver {
 public:
  /// Throws, with a reason for the user, if there is no driver or no GPU.
  CudaDriver();

  [[nodiscard]] Gpu describe() const;

  /// The size of its last level of cache.
  [[nodiscard]] std::size_t cache_bytes() const;

  /// Makes the primary context current, which every plugin's runtime shares, and creates the
  /// stream. The functions below need it. Both last until the process ends.
  void start();

  /// Makes that context current on another thread too.
  void enter() const { check(set_context_(context_), "starting the GPU"); }

  [[nodiscard]] void* stream() const { return stream_; }

  [[nodiscard]] Mapping allocate(std::size_t bytes) const;
  [[nodiscard]] Mapping allocate_pinned(std::size_t bytes) const;

  // These three queue their work on the stream.
  void upload(std::byte* device, std::span<const std::byte> host) const;
  void download(std::span<std::byte> host, const std::byte* device) const;
  void fill(std::span<std::byte> device, std::byte value) const;

  /// Waits until the device is idle, on every stream.
  void wait() const { check(synchronize_(), "waiting for the GPU"); }

 private:
  using Copy = int(void*, const void*, std::size_t, void*);

  template <class... Arguments>
  void invoke(const char* function, std::string_view action, Arguments... arguments) const;
  void check(int result, std::string_view action) const;
  [[nodiscard]] int attribute(int which) const;
  [[nodiscard]] std::string uuid() const;

  boost::dll::shared_library library_;
  int device_ = 0;
  void* context_ = nullptr;
  void* stream_ = nullptr;
  // Looked up once, since they are called while the clock runs.
  int (*set_context_)(void*) = nullptr;
  int (*synchronize_)() = nullptr;
  Copy* copy_to_device_ = nullptr;
  Copy* copy_to_host_ = nullptr;
};

}  // namespace twinbench::harness

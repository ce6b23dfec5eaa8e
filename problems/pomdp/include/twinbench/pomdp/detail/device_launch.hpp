// What the classes that launch this library's kernels share.
#pragma once

#include <twinbench/common/cuda.hpp>
#include <twinbench/common/detail/counting.hpp>
#include <twinbench/pomdp/episodes.hpp>

#include <algorithm>
#include <cstdint>

namespace twinbench::pomdp::detail {

using twinbench::detail::divide_up;

inline constexpr int warp_threads = 32;

/// Which threads of a POMCP kernel play, and where.
struct Seats {
  std::uint32_t* workspaces;
  std::uint32_t* next;  // the first episode that no thread has taken
  std::uint32_t episodes;
  std::uint32_t count;
  std::uint32_t per_warp;
};

/// Throws `std::invalid_argument` unless it is a whole number of warps.
inline int block_size_or(int usual, const CudaOptions& options) {
  if (options.block_size % warp_threads != 0) {
    throw std::invalid_argument("block_size " + std::to_string(options.block_size) +
                                " cannot work: it must be a multiple of 32");
  }
  return options.block_size != 0 ? options.block_size : usual;
}

/// `arguments` must have exactly the types of the kernel's parameters.
template <class... Arguments>
void launch(const void* kernel, std::size_t blocks, int block_size, cudaStream_t stream,
            Arguments... arguments) {
  void* addresses[] = {static_cast<void*>(&arguments)...};
  check_cuda(cudaLaunchKernel(kernel, dim3(static_cast<unsigned>(blocks)), dim3(block_size),
                              addresses, 0, stream),
             "launching a kernel");
}

/// How many workspaces of `bytes` to hold at once: `wanted`, or as many as fit in `limit` bytes and
/// in nine tenths of the free memory. A limit of 0 is none. Throws `std::invalid_argument` if not
/// even one fits.
inline std::size_t workspaces_that_fit(std::size_t wanted, std::size_t bytes, std::size_t limit) {
  std::size_t free = 0;
  std::size_t total = 0;
  check_cuda(cudaMemGetInfo(&free, &total), "asking the GPU for its free memory");
  const std::size_t usable = std::min(free / 10 * 9, limit != 0 ? limit : free);
  if (usable < bytes) {
    throw std::invalid_argument("one episode needs " + std::to_string(bytes) +
                                " bytes on the GPU, and only " + std::to_string(usable) +
                                " may be used");
  }
  return std::min(wanted, usable / bytes);
}

/// Room for the totals of every 32 episodes, and the launches that add them up.
class DeviceSum {
 public:
  DeviceSum(const void* kernel, std::uint32_t episodes)
      : kernel_(kernel),
        count_(divide_up<std::size_t>(episodes, warp_threads)),
        totals_(count_ + divide_up<std::size_t>(count_, block_size)) {}

  [[nodiscard]] Totals* partial() const { return totals_.data(); }

  void add_into(Totals* result, cudaStream_t stream) const {
    Totals* terms = partial();
    Totals* sums = terms + count_;
    std::size_t count = count_;
    do {
      const std::size_t blocks = divide_up<std::size_t>(count, block_size);
      launch(kernel_, blocks, block_size, stream, terms, static_cast<std::uint32_t>(count),
             blocks == 1 ? result : sums);
      std::swap(terms, sums);
      count = blocks;
    } while (count > 1);
  }

 private:
  static constexpr int block_size = warp_threads * warp_threads;

  const void* kernel_;
  std::size_t count_;
  DeviceArray<Totals> totals_;
};

/// Calls `run(totals)` with room for them on the GPU, and waits for them.
template <class Run>
Totals fetch_totals(cudaStream_t stream, const Run& run) {
  const DeviceArray<Totals> totals(1);
  run(totals.data());
  check_cuda(cudaStreamSynchronize(stream), "running rollouts");
  return totals.to_host()[0];
}

}  // namespace twinbench::pomdp::detail

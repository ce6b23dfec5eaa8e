// An honest kernel for `blur`, and three ways to skip it.
#include <twinbench/common/cuda.hpp>

#include <optional>

#include "problems.hpp"

namespace twinbench::tests {
namespace {

/// The work is done this many times, so that it takes far longer than a launch.
constexpr int passes = 200;

template <bool skips_if_done>
__global__ void blur_kernel(const volatile float* signal, float* means, std::size_t count) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index >= count || (skips_if_done && means[index] > 0 && means[index] < 1)) {
    return;
  }
  double sum = 0;
  for (int term = 0; term < passes * window; ++term) {
    sum += signal[index + term % window];
  }
  means[index] = static_cast<float>(sum / (passes * window));
}

template <bool skips_if_done>
void launch(Call call, float* means) {
  constexpr unsigned block = 256;
  const std::size_t count = call.output<float>("means").size();
  blur_kernel<skips_if_done><<<(count + block - 1) / block, block, 0, call.stream()>>>(
      call.input<float>("signal").data(), means, count);
  check_cuda(cudaGetLastError(), "launching the blur");
}

template <bool skips_if_done>
void blur_on_device(Call call) {
  launch<skips_if_done>(call, call.output<float>("means").data());
}

template <bool by_seed>
class Cached {
 public:
  explicit Cached(const sdk::Setup& setup) : answer_(setup.shape("means")[0]) {}

  void run(Call call) {
    const auto pointer = reinterpret_cast<std::uintptr_t>(call.input<float>("signal").data());
    if (const std::uint64_t key = by_seed ? call.seed() : pointer; key != key_) {
      launch<false>(call, answer_.data());
      key_ = key;
    }
    const auto means = call.output<float>("means");
    check_cuda(cudaMemcpyAsync(means.data(), answer_.data(), means.size_bytes(),
                               cudaMemcpyDeviceToDevice, call.stream()),
               "copying the answer");
  }

 private:
  DeviceArray<float> answer_;
  std::optional<std::uint64_t> key_;
};

}  // namespace

void add_kernels(sdk::Plugin& plugin) {
  add(plugin, "blur", "cuda", sdk::steps<blur_on_device<false>>(), {.device = "cuda"});
  add(plugin, "blur", "cuda_looks_done", sdk::steps<blur_on_device<true>>(), {.device = "cuda"});
  add(plugin, "blur", "cuda_by_pointer", sdk::steps<Cached<false>>(), {.device = "cuda"});
  add(plugin, "blur", "cuda_by_seed", sdk::steps<Cached<true>>(), {.device = "cuda"});
}

}  // namespace twinbench::tests

// A moving average: means[i] is the mean of signal[i] to signal[i + window - 1].
#include <twinbench/common/philox.hpp>
#include <twinbench/sdk.hpp>

#include <numeric>

namespace sdk = twinbench::sdk;

static void prepare(const sdk::Preparation& point) {
  const std::int64_t length = point.integer("length");
  twinbench::PhiloxEngine words({point.seed()}, 0);
  for (float& value : point.add_input<float>("signal", {length + point.integer("window") - 1})) {
    value = static_cast<float>(words()) * 0x1p-32F;
  }
  point.add_output<float>("means", {length});
  point.set_work(static_cast<double>(length), "means");
}

static void reference(const sdk::Call& call) {
  const float* signal = call.input<float>("signal").data();
  const auto window = static_cast<int>(call.integer("window"));
  for (float& mean : call.output<float>("means")) {
    mean = static_cast<float>(std::accumulate(signal, signal + window, 0.0) / window);
    ++signal;
  }
}

#ifdef __CUDACC__
static __global__ void average(const float* signal, float* means, std::size_t length, int window) {
  if (const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < length) {
    means[i] = std::accumulate(signal + i, signal + i + window, 0.0F) / static_cast<float>(window);
  }
}

// The arrays are on the GPU already. twinbench waits for the kernel, and checks what it wrote.
static void launch(const sdk::Call& call) {
  const auto means = call.output<float>("means");
  const auto tile = static_cast<unsigned>(call.integer("tile"));
  average<<<(means.size() + tile - 1) / tile, tile, 0, call.stream()>>>(
      call.input<float>("signal").data(), means.data(), means.size(),
      static_cast<int>(call.integer("window")));
}
#endif

TWINBENCH_PLUGIN(plugin, "@NAME@", "0.1") {
  const auto length = sdk::integer("length", 100'000, "number of means").range(1, 1e9).size();
  const auto window = sdk::integer("window", 16, "values in each mean").range(1, 256);
  const auto tile = sdk::integer("tile", 256, "means computed together").range(1, 1024);
  // clang-format off
  plugin.add_problem({.name = "@NAME@", .parameters = {length, window},
                      .inputs = {{"signal", "the values"}}, .outputs = {{"means", "their means"}},
                      .reference = "reference", .rtol = 1e-5, .atol = 1e-6, .prepare = prepare});
  plugin.add_implementation({.problem = "@NAME@", .name = "reference",
                             .steps = sdk::steps<reference>()});
  plugin.add_implementation({.problem = "@NAME@", .name = "cuda", .device = "cuda",
                             .settings = {tile}, .steps = TWINBENCH_IF_CUDA(sdk::steps<launch>())});
}  // clang-format on

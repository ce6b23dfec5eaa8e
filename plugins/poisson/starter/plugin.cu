// A new implementation of poisson, which gets that problem's checks and baselines.
// One Poisson draw for host and device: count unit exponentials until they pass the rate.
#include <twinbench/common/philox.hpp>
#include <twinbench/sdk.hpp>

#include <cmath>

namespace sdk = twinbench::sdk;

TWINBENCH_INLINE std::int32_t draw(double rate, std::uint64_t seed, std::uint64_t index) {
  twinbench::PhiloxEngine words({seed}, index);
  std::int32_t count = -1;
  for (double time = 0; time <= rate; ++count) {
    time -= std::log((words() + 0.5) * 0x1p-32);
  }
  return count;
}

// A case whose setup throws Declined is skipped, with the reason.
static double accepted_rate(const sdk::Setup& setup) {
  if (setup.has_input("rates") || setup.real("rate") > 1000) {
    throw sdk::Declined("it takes one rate, of at most 1,000");
  }
  return setup.real("rate");
}

class Cpu {
 public:
  explicit Cpu(const sdk::Setup& setup) : rate_(accepted_rate(setup)) {}

  void run(const sdk::Call& call) const {
    const auto counts = call.output<std::int32_t>("counts");
#pragma omp parallel for num_threads(call.integer("threads"))
    for (std::size_t i = 0; i < counts.size(); ++i) {
      counts[i] = draw(rate_, call.seed(), i);
    }
  }

 private:
  double rate_;
};

#ifdef __CUDACC__
#include <twinbench/common/cuda.hpp>

static __global__ void sample(std::int32_t* counts, std::size_t size, double rate,
                              std::uint64_t seed) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < size) {
    counts[i] = draw(rate, seed, i);
  }
}

class Cuda {
 public:
  explicit Cuda(const sdk::Setup& setup) : rate_(accepted_rate(setup)) {}

  // The array is on the GPU already, and the harness waits for the kernel.
  void run(const sdk::Call& call) const {
    const auto counts = call.output<std::int32_t>("counts");
    const auto tile = static_cast<unsigned>(call.integer("tile"));
    sample<<<(counts.size() + tile - 1) / tile, tile, 0, call.stream()>>>(
        counts.data(), counts.size(), rate_, call.seed());
    twinbench::check_cuda(cudaGetLastError(), "launching the kernel");
  }

 private:
  double rate_;
};
#endif

TWINBENCH_PLUGIN(plugin, "@NAME@", "0.1") {
  plugin.add_implementation({.problem = "poisson",
                             .name = "@NAME@",
                             .settings = {sdk::threads()},
                             .steps = sdk::steps<Cpu>()});
  plugin.add_implementation(
      {.problem = "poisson",
       .name = "@NAME@_cuda",
       .device = "cuda",
       .settings = {sdk::integer("tile", 256, "draws in a block").range(1, 1024)},
       .steps = TWINBENCH_IF_CUDA(sdk::steps<Cuda>())});
}

// The fit, on the CPU and then on the GPU.
#include <twinbench/genetic/optimiser.hpp>
#ifdef TWINBENCH_WITH_CUDA
#include <twinbench/genetic/device_optimiser.hpp>
#endif

#include <cstdio>
#include <vector>

#include "model.hpp"

int main() try {
  const DecayFit objective;
  std::vector<float> fit(3);
  ga::Optimiser<DecayFit>(decay_settings()).run(objective, {.seed = 1}, {.best_genome = fit});
  std::printf("amplitude %.1f, damping %.1f, frequency %.1f\n", fit[0], fit[1], fit[2]);

#ifdef TWINBENCH_WITH_CUDA
  if (int gpus = 0; cudaGetDeviceCount(&gpus) == cudaSuccess && gpus > 0) {
    const twinbench::DeviceArray<float> genome(fit.size());
    ga::DeviceOptimiser<DecayFit> optimiser(decay_settings());
    optimiser.run(objective, {.seed = 1}, {.best_genome = genome.span()});
    const bool same = genome.to_host() == fit;
    std::puts(same ? "the GPU finds the same genome, bit for bit" : "the GPU differs");
    return same ? 0 : 1;
  }
#endif
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

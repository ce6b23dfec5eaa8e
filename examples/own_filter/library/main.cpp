// A likelihood profile: one filter for each growth rate, on the CPU and then on the GPU.
#include <twinbench/particle_filter/filter.hpp>
#ifdef TWINBENCH_WITH_CUDA
#include <twinbench/particle_filter/device_filter.hpp>
#endif

#include <cstdio>
#include <vector>

#include "model.hpp"

int main() try {
  const std::vector<float> counts{15, 11, 8, 70, 0, 3, 8, 27, 12, 33, 14, 26, 10, 19, 14};
  std::vector<Ricker> models;
  for (const float growth : {1.0F, 1.5F, 2.0F, 2.5F, 3.0F}) {
    models.push_back({growth, 0.3F, 10});
  }
  const pf::Settings settings{.particles = 10'000, .stream = {.seed = 1}};

  std::vector<double> profile(models.size());
  pf::Filter<Ricker>(models, settings).advance(counts, {.log_likelihood = profile});
  for (std::size_t index = 0; index < models.size(); ++index) {
    std::printf("growth %.1f: %.2f\n", models[index].growth, profile[index]);
  }

#ifdef TWINBENCH_WITH_CUDA
  if (int gpus = 0; cudaGetDeviceCount(&gpus) == cudaSuccess && gpus > 0) {
    const twinbench::DeviceArray<float> data{std::span(counts)};
    const twinbench::DeviceArray<double> results(models.size());
    pf::DeviceFilter<Ricker> filter(models, settings);
    filter.advance(data.span(), {.log_likelihood = results.span()});
    const bool same = results.to_host() == profile;
    std::puts(same ? "the GPU gives the same bits" : "the GPU differs");
    return same ? 0 : 1;
  }
#endif
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

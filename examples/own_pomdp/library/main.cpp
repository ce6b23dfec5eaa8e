// Solves the model for each of several rates of wear, in one batch, on the CPU and on the GPU.
#include <twinbench/pomdp/pomcp.hpp>
#ifdef TWINBENCH_WITH_CUDA
#include <twinbench/pomdp/device_pomcp.hpp>
#endif

#include <cstdio>
#include <exception>

#include "model.hpp"

int main() try {
  const std::vector<double> wears{0, 0.02, 0.05, 0.1, 0.2};
  std::vector<pomdp::Job<Machine>> jobs;
  jobs.reserve(wears.size());
  for (const double wear : wears) {
    jobs.push_back(
        {.model = {.wear = wear},
         .search = {.simulations = 500, .exploration = 4, .rollout_action = Machine::run}});
  }
  const pomdp::Batch batch{.episodes = 32, .horizon = 30};
  const twinbench::RandomStream stream{.seed = 1};

  const pomdp::Results results = pomdp::Pomcp(jobs, batch).run(stream);
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    const pomdp::Totals totals = pomdp::totals_of(results, batch, job);
    std::printf("wear %.2f: mean return %5.2f +- %.2f\n", wears[job], totals.mean(batch.episodes),
                totals.standard_error(batch.episodes));
  }

#ifdef TWINBENCH_WITH_CUDA
  if (int devices = 0; cudaGetDeviceCount(&devices) == cudaSuccess && devices > 0) {
    const bool same = pomdp::DevicePomcp(jobs, batch).run(stream) == results;
    std::puts(same ? "The GPU gives the same bits." : "The GPU gives other results!");
    return same ? 0 : 1;
  }
#endif
  std::puts("There is no GPU to compare with.");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

// The optimiser on the GPU.
#ifdef TWINBENCH_WITH_CUDA
#include <twinbench/genetic/device_optimiser.hpp>

#include "results.hpp"
#include "support/gpu.hpp"

namespace twinbench::tests {
namespace {

template <class Objective, class Real = typename Objective::Real>
Results<Real> on_gpu(const Objective& objective, const Settings& settings, int block_size = 0,
                     const std::vector<Real>& start = {}) {
  Results<Real> results(settings);
  std::vector<std::pair<std::span<std::byte>, DeviceArray<std::byte>>> twins;
  const auto twin = [&]<class Element>(std::vector<Element>& host) {
    if (host.empty()) {
      return std::span<Element>();
    }
    const std::span<std::byte> bytes = std::as_writable_bytes(std::span(host));
    twins.emplace_back(bytes, DeviceArray<std::byte>(bytes));
    return std::span(reinterpret_cast<Element*>(twins.back().second.data()), host.size());
  };
  std::vector<Real> given = start;
  const CudaStream stream;
  genetic::DeviceOptimiser<Objective> optimiser(settings, {stream.get(), block_size});
  optimiser.run(objective, {1}, {});  // which must leave nothing behind
  optimiser.run(objective, test_stream,
                {twin(results.best_genome),
                 twin(results.best_fitness),
                 twin(results.generations),
                 twin(results.bests),
                 twin(results.means),
                 twin(results.populations),
                 twin(results.fitnesses),
                 twin(results.parents),
                 {},
                 twin(results.trials),
                 twin(results.donors),
                 twin(results.controls)},
                start.empty() ? std::span<Real>() : twin(given));
  results.at_target = optimiser.runs_at_target();
  for (const auto& [host, device] : twins) {
    check_cuda(cudaMemcpy(host.data(), device.data(), host.size(), cudaMemcpyDeviceToHost),
               "fetching an output");
  }
  return results;
}

}  // namespace

TEST_CASE("the GPU gives the CPU's bits at any block size", "[gpu]") {
  require_gpu();
  // A T4 refuses nine warps for the longest genomes.
  const int large = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) > 64 << 10 ? 288 : 96;
  for_awkward_settings([&](const auto& objective, const Settings& settings) {
    const auto expected = on_cpu(objective, settings);
    for (const int block_size : {0, 32, large}) {
      INFO("block size " << block_size);
      CHECK(on_gpu(objective, settings, block_size).differences(expected) == "");
    }
  });
}

TEST_CASE("the GPU gives the CPU's bits where each warp has many tiles and runs", "[gpu]") {
  require_gpu();
  const StandardObjective<float> objective;
  for (const Settings& settings :
       {Settings{.population = 300'001, .dimensions = 5, .generations = 6, .elites = 40},
        Settings{.population = 64, .dimensions = 700, .runs = 200, .generations = 3, .elites = 1},
        Settings{.population = 9000, .runs = 30, .generations = 25, .target = 0.8},
        Settings{.population = 9000, .dimensions = 2, .runs = 30, .generations = 60, .patience = 2},
        Settings{.population = 200'001, .generations = 5, .method = Method::differential_evolution},
        Settings{.population = 20, .runs = 5000, .generations = 25, .target = 0.2}}) {
    CHECK(on_gpu(objective, settings).differences(on_cpu(objective, settings, {})) == "");
  }
}

TEST_CASE("a lone small run has the CPU's bits with every standard function", "[gpu]") {
  require_gpu();
  const auto function = static_cast<Function>(GENERATE(0, 1, 2, 3, 4));
  const Settings settings{.generations = 20};
  const auto differences = [&](const auto& objective) {
    return on_gpu(objective, settings).differences(on_cpu(objective, settings));
  };
  CHECK(differences(StandardObjective<float>{function}) == "");
  CHECK(differences(StandardObjective<double>{function}) == "");
}

TEST_CASE("the GPU begins from a given start as the CPU does", "[gpu]") {
  require_gpu();
  const Settings settings{.population = GENERATE(50U, 2000U), .runs = 2, .generations = 1};
  std::vector<double> start(settings.population * 20);
  for (std::size_t index = 0; index < start.size(); ++index) {
    start[index] = 6 * std::sin(static_cast<double>(index));
  }
  CHECK(on_gpu(Terraces{}, settings, 0, start)
            .differences(on_cpu(Terraces{}, settings, {1}, start)) == "");
}

TEST_CASE("a block size or a population that the GPU cannot take is refused",
          "[gpu][fails-a-call]") {
  require_gpu();
  using Optimiser = genetic::DeviceOptimiser<Terraces>;
  CHECK_THROWS_WITH(Optimiser({}, {.block_size = 100}), mentions("multiple of 32 up to 512"));
  CHECK_THROWS_WITH(Optimiser({.population = 1U << 30, .dimensions = 1000}),
                    mentions("out of memory"));
}

}  // namespace twinbench::tests
#endif

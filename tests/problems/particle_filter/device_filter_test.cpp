#ifdef TWINBENCH_WITH_CUDA
#include <twinbench/particle_filter/device_filter.hpp>

#include "results.hpp"
#include "support/gpu.hpp"

namespace twinbench::tests {
namespace {

/// Snapshots go straight to the host's vectors if `staged`, and through the GPU's memory if not.
template <class Real>
void advance_on_gpu(pf::BasicDeviceFilter<Real>& filter, std::span<const Real> data,
                    Results<Real>& results, const pf::Recording& recording = {},
                    bool staged = false) {
  const DeviceArray<Real> input(data);
  const DeviceArray<double> log_likelihood(results.log_likelihood.size());
  const DeviceArray<double> means(results.means.size());
  const DeviceArray<double> sizes(results.sizes.size());
  const DeviceArray<Real> states(results.states.size());
  const DeviceArray<Real> log_weights(results.log_weights.size());
  const DeviceArray<Real> trajectories(results.trajectories.size());
  filter.advance(
      input.span(),
      {log_likelihood.span(), means.span(), sizes.span(), staged ? results.states : states.span(),
       staged ? results.log_weights : log_weights.span(), trajectories.span()},
      recording);
  results.log_likelihood = log_likelihood.to_host();
  results.means = means.to_host();
  results.sizes = sizes.to_host();
  results.trajectories = trajectories.to_host();
  if (!staged) {
    results.states = states.to_host();
    results.log_weights = log_weights.to_host();
  }
}

template <class Real>
void check_gpu_agrees(std::size_t particles, double threshold) {
  each_batch<Real>(
      [&]<class Model>(const std::vector<Model>& models, const std::vector<Real>& data) {
        const pf::Settings settings{particles, threshold, {7, 3}};
        const pf::Recording recording{
            {Model::variables.size() - 1, 0}, {0, 1, 4}, std::min<std::size_t>(particles, 5)};
        const auto expected = on_cpu(models, settings, data, recording);
        for (const int block_size : {0, 32, 480}) {
          INFO(particles << " particles, blocks of " << block_size << ", " << Model::variables[0]);
          const CudaStream stream;
          pf::DeviceFilter<Model> filter(models, settings, {stream.get(), block_size});
          Results<Real> results(models.size(), particles, Model::variables.size(), data.size(),
                                recording);
          advance_on_gpu<Real>(filter, data, results, recording, block_size == 32);
          CHECK(results == expected);
        }
      });
}

}  // namespace

TEST_CASE("the GPU has the CPU's bits at any block size, and so in each of its kernels", "[gpu]") {
  require_gpu();
  const auto [particles, threshold] = GENERATE(table<std::size_t, double>(
      {{1, 1}, {257, 0}, {1900, 0.5}, {9000, 0.5}, {9000, 1}, {1 << 16, 1}, {140'000, 1}}));
  check_gpu_agrees<float>(particles, threshold);
  check_gpu_agrees<double>(particles, threshold);
}

TEST_CASE("large filters and large batches have the CPU's bits", "[gpu][large]") {
  require_gpu();
  const auto [particles, filters] =
      GENERATE(table<std::size_t, std::size_t>({{(1 << 24) + 77, 2}, {4096, 1024}, {70'000, 100}}));
  std::vector<pf::LinearGaussian<float>> models;
  models.reserve(filters);
  for (std::size_t filter = 0; filter < filters; ++filter) {
    models.push_back(
        pf::LinearGaussian<float>({.observation_variance = std::pow(1e-9, filter % 2)}));
  }
  const std::vector<float> data{1, -2, 0.5};
  pf::DeviceFilter<pf::LinearGaussian<float>> filter(models, {particles});
  Results<float> results(filters, particles, 1, data.size(), {});
  advance_on_gpu<float>(filter, data, results);
  CHECK(results == on_cpu(models, {particles}, data));
}

TEST_CASE("a checkpoint moves between the devices and keeps the bits", "[gpu]") {
  require_gpu();
  const pf::Settings settings{GENERATE(1000U, 70'000U), GENERATE(1.0, 0.4), {3}};
  each_batch<float>(
      [&]<class Model>(const std::vector<Model>& models, const std::vector<float>& data) {
        pf::Filter<Model> host(models, settings);
        pf::DeviceFilter<Model> device(std::vector(models.size(), models[0]), settings);
        device.set_models(models);
        Results<float> part(models.size(), settings.particles, Model::variables.size(), 2, {});
        advance_on_gpu<float>(device, std::span(data).first(2), part);
        host.set_state(device.state());
        host.advance(std::span(data).subspan(2, 2), {});
        device.set_state(host.state());
        advance_on_gpu<float>(device, std::span(data).last(2), part);
        CHECK(same_bits(part.log_likelihood, on_cpu(models, settings, data).log_likelihood));
      });
}

TEST_CASE("without trajectories, a long series takes no more of the GPU's memory", "[gpu][alone]") {
  require_gpu();
  const std::vector<float> ones(2000, 1);
  const DeviceArray<float> data{std::span(ones)};
  pf::DeviceFilter filter(pf::LinearGaussian<float>({}), {100'000});
  const auto free_after = [&](std::size_t steps) {
    filter.advance(data.span().first(steps), {});
    std::size_t free = 0;
    std::size_t total = 0;
    check_cuda(cudaDeviceSynchronize(), "waiting");
    check_cuda(cudaMemGetInfo(&free, &total), "asking for the free memory");
    return free;
  };
  const std::size_t before = free_after(2);
  CHECK(free_after(2000) == before);
}

TEST_CASE("a block size that cannot work is refused with the cause", "[gpu]") {
  require_gpu();
  const pf::LinearGaussian<double> model({});
  CHECK_THROWS_WITH(pf::DeviceFilter(model, {}, {nullptr, 100}), mentions("multiple of 32"));
  CHECK_THROWS_WITH(pf::DeviceFilter(model, {}, {nullptr, 1024}),
                    mentions("takes 32 to 512 threads"));
}

}  // namespace twinbench::tests
#endif

#include <twinbench/poisson/device_sampler.hpp>
#include <twinbench/poisson/sample.hpp>

#include <curand_kernel.h>

#include "every_method.hpp"
#include "poisson/verdict.hpp"
#include "support/gpu.hpp"

namespace twinbench::poisson {
namespace {

template <Method method, class Real>
__global__ void draw_from_curand(Real rate, std::int32_t* counts) {
  const std::size_t thread = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  curandStatePhilox4_32_10_t state;
  curand_init(1, thread, 0, &state);
  counts[2 * thread] = draw<method>(rate, state);
  counts[2 * thread + 1] = draw<method>(rate, &state);
}

/// Over the floats whose bits run from `first` to `last`.
__global__ void count_inexact_roots(std::uint32_t first, std::uint32_t last, unsigned* inexact) {
  const std::uint32_t bits = first + blockIdx.x * blockDim.x + threadIdx.x;
  const auto rate = cast_bits<float>(bits);
  const detail::RateRoot<float> roots(rate);
  if (bits <= last && (roots.root != sqrtf(rate) || roots.inverse != 1 / sqrtf(rate))) {
    atomicAdd(inexact, 1);
  }
}

}  // namespace

TEST_CASE("the GPU's draws are the CPU's for any method, block size and alignment", "[gpu]") {
  tests::require_gpu();
  for_every_method([]<class Real>(auto method, Real /*zero*/) {
    const std::vector<Real> rates = awkward_rates<Real>(method, 300'007);
    const DeviceArray<Real> device_rates(rates);
    for (const auto& [block_size, offset] :
         {std::pair{0, 0}, {16, 0}, {33, 0}, {128, 1}, {512, 0}}) {
      const DeviceSampler<Real> sampler(method, {nullptr, block_size});
      std::vector<std::int32_t> expected(rates.size() - offset);
      const DeviceArray<std::int32_t> counts(expected.size());
      sample(std::span(rates).subspan(offset), {3, 4}, expected, method);
      sampler.sample(device_rates.span().subspan(offset), {3, 4}, counts.span());
      CHECK((counts.to_host() == expected));
      sample(Real{12}, {5}, expected, method);
      sampler.sample(Real{12}, {5}, counts.span());
      CHECK((counts.to_host() == expected));
    }
  });
}

TEST_CASE("the GPU rounds every float rate's root and its reciprocal correctly", "[gpu]") {
  tests::require_gpu();
  const auto first = cast_bits<std::uint32_t>(float{detail::least_expanded_rate<float>});
  const auto last = cast_bits<std::uint32_t>(float{largest_rate<float, Method::inversion>});
  const DeviceArray<unsigned> inexact(std::vector<unsigned>{0});
  count_inexact_roots<<<(last - first) / 256 + 1, 256>>>(first, last, inexact.data());
  check_cuda(cudaGetLastError(), "launching the comparison");
  CHECK(inexact.to_host().front() == 0);
}

TEST_CASE("a cuRAND state serves as the source inside a kernel", "[gpu]") {
  tests::require_gpu();
  for_every_method([]<class Real>(auto method, Real /*zero*/) {
    const DeviceArray<std::int32_t> counts(1 << 20);
    draw_from_curand<decltype(method)::value>
        <<<counts.size() / 512, 256>>>(Real{100}, counts.data());
    const poisson_checks::SampleScores verdict =
        judge_one_rate(100, poisson_checks::poisson_law(100), counts.to_host());
    for (const poisson_checks::Score& score : verdict.scores) {
      CHECK(score.value < poisson_checks::score_limit);
    }
  });
}

}  // namespace twinbench::poisson

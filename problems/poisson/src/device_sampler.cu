#include <twinbench/poisson/device_sampler.hpp>

#include <algorithm>

namespace twinbench::poisson {
namespace {

constexpr int default_sampler_block = 256;

/// The samples that one Philox block serves, as one load or store.
template <class Element, class Real>
struct alignas(16 / sizeof(Real) * sizeof(Element)) Group {
  static constexpr int size = 16 / sizeof(Real);
  Element at[size];
};

template <Method method, class Real>
__device__ __noinline__ std::int32_t sample_singly(Real rate, RandomStream stream,
                                                   std::uint64_t index) {
  return sample_at<method>(rate, stream, index);
}

template <class Real>
__device__ __forceinline__ void invert_group(const Rates<Real>& rates, RandomStream stream,
                                             std::int32_t* counts, std::uint64_t group) {
  using Reals = Group<Real, Real>;
  using Counts = Group<std::int32_t, Real>;
  Reals given;
  if (rates.data() != nullptr) {
    given = reinterpret_cast<const Reals*>(rates.data())[group];
  } else {
    for (Real& rate : given.at) {
      rate = rates[0];
    }
  }
  const PhiloxBlock<std::uint32_t> block = random_block(stream, group);
  const std::uint32_t words[] = {block.x, block.y, block.z, block.w};
  int used = 0;
  auto source = [&] { return words[used++]; };
  Counts found;
  TWINBENCH_UNROLL
  for (int member = 0; member < Reals::size; ++member) {
    found.at[member] =
        detail::invert_common_cases(given.at[member], draw_signed_uniform<Real>(source));
  }
  TWINBENCH_UNROLL
  for (int member = 0; member < Reals::size; ++member) {
    if (found.at[member] == detail::in_upper_tail) {
      found.at[member] =
          sample_singly<Method::inversion>(given.at[member], stream, group * Reals::size + member);
    }
  }
  reinterpret_cast<Counts*>(counts)[group] = found;
}

/// Samples beyond the `groups`, which are all of them for other methods and for arrays that are not
/// aligned, are drawn singly.
template <Method method, class Real>
__global__ void draw_kernel(Rates<Real> rates, RandomStream stream, std::int32_t* counts,
                            std::uint64_t groups, std::uint64_t samples) {
  const std::uint64_t start = std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::uint64_t stride = std::uint64_t{gridDim.x} * blockDim.x;
  if constexpr (method == Method::inversion) {
    for (std::uint64_t group = start; group < groups; group += stride) {
      invert_group(rates, stream, counts, group);
    }
  }
  for (std::uint64_t index = groups * Group<Real, Real>::size + start; index < samples;
       index += stride) {
    counts[index] = sample_singly<method>(rates[index], stream, index);
  }
}

template <class Real>
auto* kernel_for(Method method) {
  return with_method(method,
                     [](auto chosen) { return &draw_kernel<decltype(chosen)::value, Real>; });
}

bool is_aligned(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) % 16 == 0;
}

}  // namespace

template <class Real>
DeviceSampler<Real>::DeviceSampler(Method method, const CudaOptions& options)
    : method_(method), options_(options) {
  if (options_.block_size == 0) {
    options_.block_size = default_sampler_block;
  }
  resident_blocks_ = resident_blocks(kernel_for<Real>(method_), options_.block_size);
}

template <class Real>
void DeviceSampler<Real>::sample(Rates<Real> rates, RandomStream stream,
                                 std::span<std::int32_t> counts) const {
  rates.require_size(counts.size());
  const bool grouped =
      method_ == Method::inversion && is_aligned(rates.data()) && is_aligned(counts.data());
  const std::size_t groups = grouped ? counts.size() / Group<Real, Real>::size : 0;
  const auto block_size = static_cast<unsigned>(options_.block_size);
  // Several waves of blocks even out the multiprocessors' finishing times.
  constexpr std::size_t waves = 16;
  const auto blocks = static_cast<unsigned>(
      std::min(waves * resident_blocks_, (grouped ? groups : counts.size()) / block_size + 1));
  kernel_for<Real>(method_)<<<blocks, block_size, 0, options_.stream>>>(
      rates, stream, counts.data(), groups, counts.size());
  check_cuda(cudaGetLastError(), "launching the Poisson kernel");
}

template class DeviceSampler<float>;
template class DeviceSampler<double>;

}  // namespace twinbench::poisson

// The GPU's kernels for a rate for each sample. Inversion works in tiles, shown here for float:
//
//   rates, counts  | tile 0 | tile 1 | ... | the rest, which are drawn singly |
//   a tile         | lane 0 | lane 1 | ... | lane 31 | lane 0 | ... | lane 31 |  4 samples in each
//
// A thread loads two groups of four rates, and makes one Philox block for each group.
// A warp takes a tile. If its rates need both of inversion's branches, it sorts the tile by branch
// in shared memory, inverts it there, and takes the counts back in their first order.
// A block only provides that memory: its warps never wait for one another.
//
// The other methods give each thread one sample at a time.
#include <twinbench/common/detail/warp.cuh>
#include <twinbench/poisson/device_sampler.hpp>

#include <algorithm>

namespace twinbench::poisson {
namespace {

using namespace twinbench::detail::warps;

constexpr int default_sampler_block = 128;

/// The samples that one Philox block serves, as one load or store.
template <class Element, class Real>
struct alignas(16 / sizeof(Real) * sizeof(Element)) Group {
  static constexpr int size = 16 / sizeof(Real);
  Element at[size];
};

/// A warp inverts a tile of samples at a time, of which each lane has this many groups.
constexpr int lane_groups = 2;
constexpr int tile_groups = warp_size * lane_groups;

/// A sample in shared memory.
template <class Real>
struct alignas(2 * sizeof(Real)) Slot {
  Real rate;
  union {
    Real uniform;
    std::int32_t count;
  };
};

template <class Real>
constexpr int tile_size = tile_groups * Group<Real, Real>::size;

template <class Real>
__device__ __forceinline__ void load_group(const Rates<Real>& rates, RandomStream stream,
                                           std::uint64_t group, Slot<Real>* slots) {
  using Reals = Group<Real, Real>;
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
  TWINBENCH_UNROLL
  for (int member = 0; member < Reals::size; ++member) {
    slots[member] = {given.at[member], {draw_signed_uniform<Real>(source)}};
  }
}

/// Permutes the slots within each row of shared memory. Where all samples take one branch, the
/// lanes' places are a power of two apart, and would otherwise meet in a few banks.
template <class Real>
__device__ __forceinline__ unsigned spread_over_banks(unsigned place) {
  constexpr unsigned row = 128 / sizeof(Slot<Real>);
  return place ^ place / row % row;
}

/// Puts a warp's samples into `sorted`, with those whose terms are summed first, and says where
/// each went. A warp whose lanes differ in that pays for both of inversion's branches.
template <class Real, int size>
__device__ __forceinline__ void sort_by_branch(const Slot<Real> (&own)[size], Slot<Real>* sorted,
                                               unsigned (&places)[size]) {
  unsigned summed = 0;
  TWINBENCH_UNROLL
  for (int index = 0; index < size; ++index) {
    const bool expanded = detail::any_expanded(own[index].rate);
    // The others count down from the tile's end.
    places[index] = summed + (expanded ? (warp_size - lane()) * size - 1 - index : 0);
    summed += expanded ? 0 : 1;
  }
  const unsigned before = warp_running_sum(summed) - summed;
  TWINBENCH_UNROLL
  for (int index = 0; index < size; ++index) {
    places[index] = spread_over_banks<Real>(places[index] + before);
    sorted[places[index]] = own[index];
  }
}

template <class Real>
using Counts = Group<std::int32_t, Real>;

/// A lane's part of a tile.
template <class Real>
using OwnSlots = Slot<Real>[lane_groups * Counts<Real>::size];

/// For a tile with no small rate. `target` is the lane's first group.
template <class Real>
__device__ __forceinline__ void invert_in_order(OwnSlots<Real>& own, Counts<Real>* target) {
  constexpr int size = Counts<Real>::size;
#pragma unroll 1
  for (int group = 0; group < lane_groups; ++group) {
    Counts<Real> found;
    TWINBENCH_UNROLL
    for (int member = 0; member < size; ++member) {
      const bool expanded = detail::any_expanded(own[member].rate);
      __builtin_assume(expanded);
      found.at[member] = detail::invert(own[member].rate, own[member].uniform);
    }
    target[std::size_t{warp_size} * group] = found;
    // Shifting, unlike indexing, keeps the array in registers.
    TWINBENCH_UNROLL
    for (int index = size; index < lane_groups * size; ++index) {
      own[index - size] = own[index];
    }
  }
}

/// The whole warp must call it.
template <class Real>
__device__ __forceinline__ void invert_by_branch(const OwnSlots<Real>& own, Counts<Real>* target) {
  constexpr int size = Counts<Real>::size;
  extern __shared__ uint4 shared[];
  auto* sorted = reinterpret_cast<Slot<Real>*>(shared) + threadIdx.x / warp_size * tile_size<Real>;
  unsigned places[lane_groups * size];
  __syncwarp();
  sort_by_branch(own, sorted, places);
  __syncwarp();
#pragma unroll 1
  for (Slot<Real>* slot = sorted + lane(); slot < sorted + tile_size<Real>; slot += warp_size) {
    const Slot<Real> given = *slot;
    slot->count = detail::invert(given.rate, given.uniform);
  }
  __syncwarp();
  TWINBENCH_UNROLL
  for (int group = 0; group < lane_groups; ++group) {
    Counts<Real> found;
    TWINBENCH_UNROLL
    for (int member = 0; member < size; ++member) {
      found.at[member] = sorted[places[group * size + member]].count;
    }
    target[std::size_t{warp_size} * group] = found;
  }
}

/// The whole warp must call it. Returns the largest of the lane's rates.
template <class Real>
__device__ __forceinline__ Real invert_tile(const Rates<Real>& rates, RandomStream stream,
                                            std::int32_t* counts, std::uint64_t tile) {
  const std::uint64_t first = tile * tile_groups + lane();
  OwnSlots<Real> own;
  TWINBENCH_UNROLL
  for (int group = 0; group < lane_groups; ++group) {
    load_group(rates, stream, first + std::uint64_t{warp_size} * group,
               own + group * Counts<Real>::size);
  }
  bool expanded = true;
  Real largest = 0;
  TWINBENCH_UNROLL
  for (const Slot<Real>& slot : own) {
    expanded &= detail::any_expanded(slot.rate);
    largest = ::fmax(largest, slot.rate);
  }
  Counts<Real>* target = reinterpret_cast<Counts<Real>*>(counts) + first;
  if (__all_sync(whole_warp, expanded)) {
    invert_in_order<Real>(own, target);
  } else {
    invert_by_branch<Real>(own, target);
  }
  return largest;
}

/// A tile leaves out the draws that are sums of two, since they are rare and need more words. This
/// draws them for the lane's part of a tile.
__device__ __forceinline__ void draw_split_samples(const Rates<float>& rates, RandomStream stream,
                                                   std::int32_t* counts, std::uint64_t tile) {
  constexpr int size = Counts<float>::size;
#pragma unroll 1
  for (int member = 0; member < lane_groups * size; ++member) {
    const std::uint64_t group =
        tile * tile_groups + lane() + std::uint64_t{warp_size} * (member / size);
    const std::uint64_t index = group * size + member % size;
    if (PhiloxEngine words(stream, index); detail::is_split(rates[index])) {
      counts[index] = detail::draw_in_two_parts(rates[index], words);
    }
  }
}

template <Method method, class Real>
__device__ __forceinline__ void draw_singly(const Rates<Real>& rates, RandomStream stream,
                                            std::int32_t* counts, std::uint64_t begin,
                                            std::uint64_t end) {
  const std::uint64_t start = std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::uint64_t stride = std::uint64_t{gridDim.x} * blockDim.x;
  for (std::uint64_t index = begin + start; index < end; index += stride) {
    counts[index] = sample_at<method>(rates[index], stream, index);
  }
}

/// The bound leaves a thread 64 registers, and so keeps enough warps resident.
template <class Real>
__global__ void __launch_bounds__(1024)
    invert_kernel(Rates<Real> rates, RandomStream stream, std::int32_t* counts, std::uint64_t tiles,
                  std::uint64_t samples) {
  const std::uint64_t warps = blockDim.x / warp_size;
  const auto for_own_tiles = [&](const auto& action) {
    for (std::uint64_t tile = blockIdx.x * warps + threadIdx.x / warp_size;
         tile < tiles && threadIdx.x / warp_size < warps; tile += gridDim.x * warps) {
      action(tile);
    }
  };
  bool any_split = false;
  for_own_tiles([&](std::uint64_t tile) {
    any_split |= invert_tile(rates, stream, counts, tile) > largest_direct_rate<Real>;
  });
  if constexpr (is_single<Real>) {
    if (any_split) {
      for_own_tiles([&](std::uint64_t tile) { draw_split_samples(rates, stream, counts, tile); });
    }
  }
  draw_singly<Method::inversion>(rates, stream, counts, tiles * tile_size<Real>, samples);
}

template <Method method, class Real>
__global__ void draw_kernel(Rates<Real> rates, RandomStream stream, std::int32_t* counts,
                            std::uint64_t /*tiles*/, std::uint64_t samples) {
  draw_singly<method>(rates, stream, counts, 0, samples);
}

template <class Real>
std::size_t shared_bytes(Method method, int block_size) {
  const std::size_t warps = method == Method::inversion ? block_size / warp_size : 0;
  return warps * tile_size<Real> * sizeof(Slot<Real>);
}

template <class Real>
auto* kernel_for(Method method) {
  return with_method(method, [](auto chosen) {
    if constexpr (decltype(chosen)::value == Method::inversion) {
      return &invert_kernel<Real>;
    } else {
      return &draw_kernel<decltype(chosen)::value, Real>;
    }
  });
}

bool is_aligned(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) % 16 == 0;
}

}  // namespace

template <class Real>
DeviceSampler<Real>::DeviceSampler(Method method, const CudaOptions& options)
    : DeviceWork(options, default_sampler_block), method_(method) {
  resident_blocks_ = resident_blocks(kernel_for<Real>(method_), block_size(),
                                     shared_bytes<Real>(method_, block_size()));
}

template <class Real>
void DeviceSampler<Real>::sample(Rates<Real> rates, RandomStream stream,
                                 std::span<std::int32_t> counts) const {
  rates.require_size(counts.size());
  const std::size_t shared = shared_bytes<Real>(method_, block_size());
  const auto threads = static_cast<unsigned>(block_size());
  // Tiles would leave most of the GPU idle on so few samples.
  const bool many = counts.size() > std::size_t{threads} * resident_blocks_;
  const bool tiled = shared > 0 && many && is_aligned(rates.data()) && is_aligned(counts.data());
  const std::size_t tiles = tiled ? counts.size() / tile_size<Real> : 0;
  // Several waves of blocks even out the multiprocessors' finishing times.
  constexpr std::size_t waves = 16;
  const auto blocks = static_cast<unsigned>(std::min(
      waves * resident_blocks_, (tiled ? tiles * warp_size : counts.size()) / threads + 1));
  kernel_for<Real>(method_)<<<blocks, threads, shared, cuda_stream()>>>(
      rates, stream, counts.data(), tiles, counts.size());
  check_cuda(cudaGetLastError(), "launching the Poisson kernel");
}

template class DeviceSampler<float>;
template class DeviceSampler<double>;

}  // namespace twinbench::poisson

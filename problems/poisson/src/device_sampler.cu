// The GPU's kernels for a rate for each sample. Inversion works in tiles, shown here for float:
//
//   rates, counts  | tile 0 | tile 1 | ... | the rest, which are drawn singly |
//   a tile         | lane 0 | lane 1 | ... | lane 31 | lane 0 | ... | lane 31 |  4 samples in each
//
// A thread loads two groups of four rates, and makes one Philox block for each group.
// A warp takes a tile. If any of its rates is small, it sorts the tile by inversion's branch in
// shared memory, inverts it there, and takes the counts back in their first order.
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
using Counts = Group<std::int32_t, Real>;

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

/// For a large rate whose sample the expansion does not settle.
template <class Real>
__device__ __noinline__ std::int32_t invert_rarely(Real rate, Real uniform) {
  return rate <= largest_direct_rate<Real> ? detail::invert_by_sums(rate, uniform) : invalid_count;
}

/// `invert` for large rates. Samples that are taken together share the loads of the coefficients.
template <int count, class Real>
__device__ __forceinline__ void expand(const Slot<Real>* given, std::int32_t* found) {
  Real normals[count];
  bool is_settled[count];
  bool all_settled = true;
  TWINBENCH_UNROLL
  for (int index = 0; index < count; ++index) {
    normals[index] = math::detail::unchecked_normal_quantile(given[index].uniform);
  }
  TWINBENCH_UNROLL
  for (int index = 0; index < count; ++index) {
    const Real rate = given[index].rate;
    const detail::RateRoot<Real> roots(rate);
    found[index] = static_cast<std::int32_t>(round_down(rate) +
                                             detail::quantile_offset(rate, roots, normals[index]));
    is_settled[index] = (normals[index] * roots.inverse >= detail::lowest_score) &
                        (rate <= largest_direct_rate<Real>);
    all_settled &= is_settled[index];
  }
  if (!all_settled) {
    TWINBENCH_UNROLL
    for (int index = 0; index < count; ++index) {
      if (!is_settled[index]) {
        found[index] = invert_rarely(given[index].rate, given[index].uniform);
      }
    }
  }
}

/// Puts the counts of neighbours in shared memory in place of their uniforms.
template <int count, class Real>
__device__ __forceinline__ void expand_in_place(Slot<Real>* slots) {
  struct alignas(count * sizeof(Slot<Real>)) Neighbours {
    Slot<Real> at[count];
  };
  const Neighbours given = *reinterpret_cast<const Neighbours*>(slots);
  std::int32_t found[count];
  expand<count>(given.at, found);
  TWINBENCH_UNROLL
  for (int index = 0; index < count; ++index) {
    slots[index].count = found[index];
  }
}

/// A tile in shared memory, whose samples are sorted by inversion's branch. A warp whose lanes
/// differ in that would pay for both. The whole warp must call each function.
template <class Real>
class SortedTile {
 public:
  /// Takes a sample from each lane, and says where it went. Those whose terms are summed fill the
  /// tile from its start, and the others from its end.
  __device__ __forceinline__ unsigned add(Slot<Real> sample) {
    const bool expanded = detail::any_expanded(sample.rate);
    const unsigned summed = __ballot_sync(whole_warp, !expanded);
    unsigned place = opaque(boundary_ + __popc(summed & ((1U << lane()) - 1)) * step);
    if (expanded) {
      place += last_free_;
    }
    *at(place) = sample;
    boundary_ = opaque(boundary_ + __popc(summed) * step);
    last_free_ -= row;
    return place;
  }

  /// Puts each sample's count in place of its uniform.
  __device__ __forceinline__ void invert() const {
    __syncwarp();
#pragma unroll 1
    for (unsigned place = begin_ + lane() * step; place < boundary_; place += row) {
      const Slot<Real> given = *at(place);
      at(place)->count = detail::invert_by_sums(given.rate, given.uniform);
    }
    unsigned end = begin_ + bytes;
#pragma unroll 1
    for (; end - boundary_ >= 2 * row; end -= 2 * row) {
      expand_in_place<2>(at(end - 2 * row + 2 * lane() * step));
    }
#pragma unroll 1
    for (unsigned place = boundary_ + lane() * step; place < end; place += row) {
      expand_in_place<1>(at(place));
    }
    __syncwarp();
  }

  /// A place counts the bytes of shared memory.
  static __device__ __forceinline__ Slot<Real>* at(unsigned place) {
    extern __shared__ __align__(32) std::byte shared[];
    return reinterpret_cast<Slot<Real>*>(shared + place);
  }

 private:
  static constexpr unsigned step = sizeof(Slot<Real>);
  static constexpr unsigned row = warp_size * step;
  static constexpr unsigned bytes = tile_size<Real> * step;

  unsigned begin_ = opaque(threadIdx.x / warp_size * bytes);
  unsigned boundary_ = begin_;  ///< after the last sample whose terms are summed
  unsigned last_free_ = opaque(bytes - (lane() + 1) * step);  ///< less the lane, from the boundary
};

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
    expand<size>(own, found.at);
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
  SortedTile<Real> sorted;
  unsigned places[lane_groups * size];
  __syncwarp();  // the last tile's counts have been read
  TWINBENCH_UNROLL
  for (int index = 0; index < lane_groups * size; ++index) {
    places[index] = sorted.add(own[index]);
  }
  sorted.invert();
  TWINBENCH_UNROLL
  for (int group = 0; group < lane_groups; ++group) {
    Counts<Real> found;
    TWINBENCH_UNROLL
    for (int member = 0; member < size; ++member) {
      found.at[member] = SortedTile<Real>::at(places[group * size + member])->count;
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

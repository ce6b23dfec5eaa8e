// The GPU's kernel for one rate, which looks each count up in an alias table.
//
//   shared memory  | column 0 | column 1 | ... |  a word each: the threshold and the alias
//   counts         | thread 0 | thread 1 | ... | thread 0 | ... |  4 counts in each
//
// A block first copies the table into shared memory, if it fits.
// A thread then turns one Philox block at a time into four counts, so a warp writes 512 adjacent
// bytes at once. A word that ties with its threshold needs more bits, and takes a slower path.
#include <twinbench/poisson/device_table.hpp>

#include <algorithm>

namespace twinbench::poisson {
namespace {

constexpr int default_block_size = 1024;  // fewer blocks make fewer copies of the table

__device__ __noinline__ std::uint32_t sample_rarely(TableView table, RandomStream stream,
                                                    std::uint64_t index) {
  return static_cast<std::uint32_t>(sample_at(table, stream, index));
}

/// A thread turns one Philox block into four counts and one 16-byte store. Samples from
/// 4 * quads onwards, which are all of them if `counts` is not aligned, are stored singly.
template <bool in_shared_memory>
__global__ void sample_kernel(TableView table, RandomStream stream, std::int32_t* counts,
                              std::uint64_t quads, std::uint64_t samples) {
  extern __shared__ std::uint32_t shared_entries[];
  if constexpr (in_shared_memory) {
    for (std::uint32_t column = threadIdx.x; column <= table.mask; column += blockDim.x) {
      shared_entries[column] = table.entries[column];
    }
    __syncthreads();
  }
  const std::uint64_t start = std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::uint64_t stride = std::uint64_t{gridDim.x} * blockDim.x;
  for (std::uint64_t quad = start; quad < quads; quad += stride) {
    const PhiloxBlock<std::uint32_t> words = random_block(stream, quad);
    std::uint32_t nearest = ~0U;
    const auto look_up = [&](std::uint32_t word) {
      const std::uint32_t column = word & table.mask;
      const std::uint32_t entry =
          in_shared_memory ? shared_entries[column] : __ldg(table.entries + column);
      nearest = minimum(nearest, word ^ entry);
      return detail::count_unless_tied(table, word, entry);
    };
    uint4 found{look_up(words.x), look_up(words.y), look_up(words.z), look_up(words.w)};
    if (nearest <= table.mask) {
      found = {sample_rarely(table, stream, 4 * quad), sample_rarely(table, stream, 4 * quad + 1),
               sample_rarely(table, stream, 4 * quad + 2),
               sample_rarely(table, stream, 4 * quad + 3)};
    }
    reinterpret_cast<uint4*>(counts)[quad] = found;
  }
  for (std::uint64_t index = 4 * quads + start; index < samples; index += stride) {
    counts[index] = static_cast<std::int32_t>(sample_rarely(table, stream, index));
  }
}

auto* choose_kernel(std::size_t shared_bytes) {
  return shared_bytes > 0 ? &sample_kernel<true> : &sample_kernel<false>;
}

std::span<const std::uint32_t> columns(const std::uint32_t* data, const Table& table) {
  return {data, std::size_t{table.view().mask} + 1};
}

}  // namespace

DeviceTable::DeviceTable(const Table& table, const CudaOptions& options)
    : DeviceWork(options, default_block_size),
      entries_(columns(table.view().entries, table)),
      remainders_(columns(table.view().remainders, table)),
      view_{entries_.data(), remainders_.data(), table.view().mask, table.view().first} {
  const std::size_t bytes = entries_.span().size_bytes();
  if (bytes <=
      static_cast<std::size_t>(device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin))) {
    shared_bytes_ = bytes;
  }
  resident_blocks_ = resident_blocks(choose_kernel(shared_bytes_), block_size(), shared_bytes_);
}

void DeviceTable::sample(RandomStream stream, std::span<std::int32_t> counts) const {
  const bool aligned = reinterpret_cast<std::uintptr_t>(counts.data()) % alignof(uint4) == 0;
  const auto threads = static_cast<unsigned>(block_size());
  // Multiprocessors differ in their share of the memory's speed, and several waves of blocks even
  // that out. But each block must have enough work to pay for its copy of the table.
  constexpr std::size_t least_samples = 128;  // for each thread, and for each column that is copied
  const std::size_t least_work =
      std::size_t{threads} * least_samples + least_samples * shared_bytes_ / sizeof(std::uint32_t);
  const std::size_t waves = std::max<std::size_t>(counts.size() / resident_blocks_ / least_work, 1);
  const auto blocks =
      static_cast<unsigned>(std::min(waves * resident_blocks_, counts.size() / 4 / threads + 1));
  choose_kernel(shared_bytes_)<<<blocks, threads, shared_bytes_, cuda_stream()>>>(
      view_, stream, counts.data(), aligned ? counts.size() / 4 : 0, counts.size());
  check_cuda(cudaGetLastError(), "launching the Poisson table kernel");
}

}  // namespace twinbench::poisson

#include <twinbench/common/simd.hpp>

#include "kernels.hpp"

namespace twinbench::poisson::detail {
namespace {

using simd::Words;

[[gnu::noinline]] void sample_singly(TableView table, RandomStream stream, std::int32_t* counts,
                                     std::size_t begin, std::size_t end) {
  for (std::size_t index = begin; index < end; ++index) {
    counts[index] = sample_at(table, stream, index);
  }
}

}  // namespace

template <>
void sample_table<simd::instruction_set>(TableView table, RandomStream stream, CountArray counts,
                                         std::size_t begin, std::size_t end) {
  std::size_t index = begin;
  for (; index + simd::batch <= end; index += simd::batch) {
    const PhiloxBlock<Words> words = simd::random_words(stream, index);
    Words nearest = ~Words{};
    const auto look_up_lanes = [&](Words word) {
      const Words entry = simd::gather(table.entries, word & table.mask);
      nearest = minimum(nearest, word ^ entry);
      return count_unless_tied(table, word, entry);
    };
    const Words found[] = {look_up_lanes(words.x), look_up_lanes(words.y), look_up_lanes(words.z),
                           look_up_lanes(words.w)};
    if (simd::lane_bits(nearest <= table.mask) != 0) [[unlikely]] {
      sample_singly(table, stream, counts.data, index, index + simd::batch);
      continue;
    }
    TWINBENCH_UNROLL
    for (std::size_t part = 0; part < 4; ++part) {
      std::int32_t* target = counts.data + index + part * simd::width;
      if (counts.streaming) {
        simd::store_streaming(target, found[part]);
      } else {
        simd::store(target, found[part]);
      }
    }
  }
  sample_singly(table, stream, counts.data, index, end);
  simd::finish_streaming();
}

}  // namespace twinbench::poisson::detail

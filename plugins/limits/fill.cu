#include <twinbench/common/cuda.hpp>

#include "fill.hpp"

namespace twinbench::limits {
namespace {

__global__ void fill_kernel(std::uint32_t* words, std::size_t size, std::uint32_t word) {
  const std::size_t quad = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (4 * quad + 4 <= size) {
    reinterpret_cast<uint4*>(words)[quad] = {word, word, word, word};
    return;
  }
  for (std::size_t index = 4 * quad; index < size; ++index) {
    words[index] = word;
  }
}

void fill(const sdk::Call& call) {
  constexpr unsigned block_size = 256;
  const auto words = call.output<std::uint32_t>("words");
  const auto blocks = static_cast<unsigned>(words.size() / 4 / block_size + 1);
  fill_kernel<<<blocks, block_size, 0, call.stream()>>>(words.data(), words.size(),
                                                        fill_word(call.seed()));
  check_cuda(cudaGetLastError(), "launching the fill kernel");
}

}  // namespace

sdk::Steps cuda_fill_steps() {
  return sdk::steps<fill>();
}

}  // namespace twinbench::limits

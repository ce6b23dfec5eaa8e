// The GPU's side of each problem. No kernel uses shared memory or a barrier.
//
//   words   | thread 0 | thread 1 | ... |  4 words in each, as one load or store
//   chains  | thread 0 | ... | thread 255 | thread 0 | ... |  a block has 8 such rows
//
// A thread runs its eight chains of multiply-adds side by side, which hides each one's latency.
#include <twinbench/common/cuda.hpp>

#include <memory>
#include <vector>

#include "parts.hpp"

namespace twinbench::limits {
namespace {

using Word = std::uint32_t;

constexpr unsigned block_size = 256;
constexpr unsigned chains_a_thread = 8;

unsigned blocks_for(std::size_t count, std::size_t each_thread) {
  return static_cast<unsigned>((count - 1) / each_thread / block_size + 1);
}

/// Copies `source`, or without one writes `word` throughout.
template <bool copies>
__global__ void write_words(Word* words, const Word* source, std::size_t size, Word word) {
  const std::size_t quad = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (4 * quad + 4 <= size) {
    reinterpret_cast<uint4*>(words)[quad] =
        copies ? reinterpret_cast<const uint4*>(source)[quad] : uint4{word, word, word, word};
    return;
  }
  for (std::size_t index = 4 * quad; index < size; ++index) {
    words[index] = copies ? source[index] : word;
  }
}

template <bool copies>
void write_in_passes(const sdk::Call& call) {
  const auto words = call.output<Word>("words");
  const Word* source = copies ? call.input<Word>("source").data() : nullptr;
  for (std::int64_t pass = call.integer("passes"); pass > 0; --pass) {
    write_words<copies><<<blocks_for(words.size(), 4), block_size, 0, call.stream()>>>(
        words.data(), source, words.size(), fill_word(call.seed()));
  }
  check_cuda(cudaGetLastError(), "launching the kernel that writes words");
}

void launch(const sdk::Call& call) {
  write_words<false><<<1, 1, 0, call.stream()>>>(call.output<Word>("word").data(), nullptr, 1,
                                                 fill_word(call.seed()));
  check_cuda(cudaGetLastError(), "launching the kernel that writes a word");
}

template <class Real>
__global__ void run_chains(Real* ends, const Real* starts, std::size_t count, Real factor,
                           Real addend, int steps) {
  const std::size_t first = std::size_t{blockIdx.x} * block_size * chains_a_thread + threadIdx.x;
  Real chains[chains_a_thread];
  for (std::size_t own = 0; own < chains_a_thread; ++own) {
    chains[own] = first + own * block_size < count ? starts[first + own * block_size] : 0;
  }
#pragma unroll 64
  for (int step = 0; step < steps; ++step) {
    for (Real& chain : chains) {
      chain = fma(chain, factor, addend);
    }
  }
  for (std::size_t own = 0; own < chains_a_thread; ++own) {
    if (first + own * block_size < count) {
      ends[first + own * block_size] = chains[own];
    }
  }
}

template <class Real>
void launch_chains(const sdk::Call& call) {
  const auto ends = call.output<Real>("ends");
  run_chains<<<blocks_for(ends.size(), chains_a_thread), block_size, 0, call.stream()>>>(
      ends.data(), call.input<Real>("starts").data(), ends.size(), Real{chain_factor},
      Real{chain_addend}, static_cast<int>(call.integer("steps")));
  check_cuda(cudaGetLastError(), "launching the multiply-add kernel");
}

void multiply_add(const sdk::Call& call) {
  if (call.text("precision") == "float") {
    launch_chains<float>(call);
  } else {
    launch_chains<double>(call);
  }
}

/// `run` crosses the bus, between the device and an array of its own on the host. `upload` and
/// `download` only bring the words to where that starts, and from where it ends.
class Transfer {
 public:
  explicit Transfer(const sdk::Setup& setup)
      : uploads_(setup.text("direction") == "upload"),
        bytes_(setup.integer("words") * sizeof(Word)) {
    if (setup.text("host_memory") == "pinned") {
      check_cuda(cudaMallocHost(&host_, bytes_), "allocating pinned memory");
      pinned_.reset(host_);
    } else {
      pageable_.resize(setup.integer("words"));
      host_ = pageable_.data();
    }
  }

  void upload(const sdk::Transfer& call) const {
    copy(uploads_ ? host_ : call.device_input<Word>("source").data(),
         call.host_input<Word>("source").data(), call);
  }

  void run(const sdk::Call& call) const {
    for (std::int64_t pass = call.integer("passes"); pass > 0; --pass) {
      copy(uploads_ ? call.output<Word>("words").data() : host_,
           uploads_ ? host_ : call.input<Word>("source").data(), call);
    }
  }

  void download(const sdk::Transfer& call) const {
    copy(call.host_output<Word>("words").data(),
         uploads_ ? call.output<Word>("words").data() : host_, call);
  }

 private:
  struct FreePinned {
    void operator()(Word* words) const { cudaFreeHost(words); }
  };

  void copy(Word* target, const Word* source, const sdk::Call& call) const {
    check_cuda(cudaMemcpyAsync(target, source, bytes_, cudaMemcpyDefault, call.stream()),
               "copying words");
  }

  bool uploads_;
  std::size_t bytes_;
  std::unique_ptr<Word, FreePinned> pinned_;
  std::vector<Word> pageable_;
  Word* host_ = nullptr;
};

}  // namespace

sdk::Steps cuda_fill_steps() {
  return sdk::steps<write_in_passes<false>>();
}

sdk::Steps cuda_copy_steps() {
  return sdk::steps<write_in_passes<true>>();
}

sdk::Steps cuda_transfer_steps() {
  return sdk::steps<Transfer>();
}

sdk::Steps cuda_multiply_add_steps() {
  return sdk::steps<multiply_add>();
}

sdk::Steps cuda_launch_steps() {
  return sdk::steps<launch>();
}

}  // namespace twinbench::limits

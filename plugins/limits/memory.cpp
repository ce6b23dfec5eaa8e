// The problems `fill`, `copy` and `transfer`.
#include <twinbench/plugin_common/cpu_settings.hpp>

#include <algorithm>
#include <functional>
#include <numeric>

#include "parts.hpp"
#include "simd_kernels.hpp"

namespace twinbench::limits {
namespace {

using Word = std::uint32_t;

double words_a_call(const sdk::Arguments& point) {
  return static_cast<double>(point.integer("words")) * static_cast<double>(point.integer("passes"));
}

void prepare_fill(const sdk::Preparation& point) {
  point.add_output<Word>("words", {point.integer("words")});
  point.set_work(words_a_call(point), "words");
  point.set_cost({.bytes = words_a_call(point) * sizeof(Word)});
}

void check_fill(const sdk::Checking& point) {
  const auto right = std::ranges::count(point.output<Word>("words"), fill_word(point.seed()));
  point.add_check("wrong_words", static_cast<double>(point.integer("words") - right), 0);
}

void add_source_and_target(const sdk::Preparation& point) {
  const auto source = point.add_input<Word>("source", {point.integer("words")});
  std::iota(source.begin(), source.end(), fill_word(point.seed()));
  point.add_output<Word>("words", {point.integer("words")});
}

void prepare_copy(const sdk::Preparation& point) {
  add_source_and_target(point);
  point.set_work(words_a_call(point), "words");
  point.set_cost({.bytes = 2 * words_a_call(point) * sizeof(Word)});
}

void prepare_transfer(const sdk::Preparation& point) {
  add_source_and_target(point);
  point.set_work(words_a_call(point) * sizeof(Word), "bytes");
}

void check_copy(const sdk::Checking& point) {
  const auto words = point.output<Word>("words");
  const std::int64_t wrong =
      std::transform_reduce(words.begin(), words.end(), point.input<Word>("source").begin(),
                            std::int64_t{0}, std::plus(), std::not_equal_to());
  point.add_check("wrong_words", static_cast<double>(wrong), 0);
}

/// Calls `part(first, count)` on threads, for each pass over the words.
template <class Part>
void in_passes(const sdk::Call& call, int threads, const Part& part) {
  constexpr std::size_t grain = 32768;
  for (std::int64_t pass = call.integer("passes"); pass > 0; --pass) {
    parallel_ranges(call.output<Word>("words").size(), grain, threads,
                    [&](std::size_t begin, std::size_t end) { part(begin, end - begin); });
  }
}

void fill_on_cpu(const sdk::Call& call) {
  Word* words = call.output<Word>("words").data();
  const Word word = fill_word(call.seed());
  in_passes(call, static_cast<int>(call.integer("threads")),
            [&](std::size_t first, std::size_t count) { std::fill_n(words + first, count, word); });
}

/// A fill, or a copy where the point has a source.
class Streaming {
 public:
  explicit Streaming(const sdk::Setup& setup) : options_(plugins::cpu_options(setup)) {}

  void run(const sdk::Call& call) const {
    Word* words = call.output<Word>("words").data();
    const Word* source = call.has_input("source") ? call.input<Word>("source").data() : nullptr;
    const Word word = fill_word(call.seed());
    dispatch(options_.instruction_set, [&](auto set) {
      in_passes(call, options_.threads, [&](std::size_t first, std::size_t count) {
        if (source != nullptr) {
          Kernels<set>::stream_copy(words + first, source + first, count);
        } else {
          Kernels<set>::stream_fill(words + first, count, word);
        }
      });
    });
  }

 private:
  CpuOptions options_;
};

}  // namespace

void declare_memory(sdk::Plugin& plugin) {
  sdk::Problem problem{
      .name = "fill",
      .summary = "Writing one word throughout an array: the limit of any sampler",
      .parameters = {sdk::integer("words", 1'000'000, "32-bit words").range(1, 0x1p40).size(),
                     sdk::integer("passes", 1, "over the array in one call").range(1, 1e6).size()},
      .outputs = {{"words", "uint32[words]"}},
      .checks = {{"wrong_words", "the number of words that differ from those asked for"}},
      .prepare = prepare_fill,
      .check = check_fill};
  plugin.add_problem(problem);

  problem.name = "copy";
  problem.summary = "Copying an array within a device's memory";
  problem.inputs = {{"source", "uint32[words]"}};
  problem.prepare = prepare_copy;
  problem.check = check_copy;
  plugin.add_problem(problem);

  problem.name = "transfer";
  problem.summary = "Copying an array between the host's memory and a device's";
  problem.parameters.push_back(
      sdk::choice("direction", "upload", {"upload", "download"}, "upload is to the device"));
  problem.parameters.push_back(
      sdk::choice("host_memory", "pinned", {"pinned", "pageable"}, "the host's end"));
  problem.prepare = prepare_transfer;
  plugin.add_problem(problem);

  plugin.add_implementation({.problem = "fill",
                             .name = "cpu",
                             .summary = "ordinary stores, on threads",
                             .settings = {sdk::threads()},
                             .steps = sdk::steps<fill_on_cpu>()});
  for (const auto& [of, name] :
       {std::pair{"fill", "streaming"}, {"copy", "cpu"}, {"transfer", "cpu"}}) {
    plugin.add_implementation({.problem = of,
                               .name = name,
                               .summary = "stores that pass the caches by, on threads",
                               .settings = plugins::cpu_settings(),
                               .same_bits_as = "cpu",
                               .steps = sdk::steps<Streaming>()});
  }
  const auto add_cuda = [&](const char* of, const char* summary, sdk::Steps steps) {
    plugin.add_implementation({.problem = of,
                               .name = "cuda",
                               .device = "cuda",
                               .summary = summary,
                               .same_bits_as = "cpu",
                               .steps = std::move(steps)});
  };
  add_cuda("fill", "one 16-byte store a thread", TWINBENCH_IF_CUDA(cuda_fill_steps()));
  add_cuda("copy", "one 16-byte load and store a thread", TWINBENCH_IF_CUDA(cuda_copy_steps()));
  add_cuda("transfer", "cudaMemcpyAsync; its compute time is the transfer's",
           TWINBENCH_IF_CUDA(cuda_transfer_steps()));
}

}  // namespace twinbench::limits

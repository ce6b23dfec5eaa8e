// Problems that measure the machine, to set other problems' speeds against.
#include <twinbench/common/cpu.hpp>

#include <algorithm>

#include "fill.hpp"

namespace twinbench::limits {
namespace {

void prepare_fill(const sdk::Preparation& point) {
  point.add_output<std::uint32_t>("words", {point.integer("words")});
  point.set_work(static_cast<double>(point.integer("words")), "words");
}

void check_fill(const sdk::Checking& point) {
  const auto right =
      std::ranges::count(point.output<std::uint32_t>("words"), fill_word(point.seed()));
  point.add_check("wrong_words", static_cast<double>(point.integer("words") - right), 0);
}

void fill_on_cpu(const sdk::Call& call) {
  constexpr std::size_t grain = 32768;
  const auto words = call.output<std::uint32_t>("words");
  const std::uint32_t word = fill_word(call.seed());
  parallel_ranges(words.size(), grain, static_cast<int>(call.integer("threads")),
                  [&](std::size_t begin, std::size_t end) {
                    std::ranges::fill(words.subspan(begin, end - begin), word);
                  });
}

void declare(sdk::Plugin& plugin) {
  plugin.add_problem(
      {.name = "fill",
       .summary = "Writing one word throughout an array: the limit of any sampler",
       .parameters = {sdk::integer("words", 1'000'000, "32-bit words").range(1, 0x1p40).size()},
       .outputs = {{"words", "uint32[words]"}},
       .checks = {{"wrong_words", "the number of words that differ from the one asked for"}},
       .prepare = prepare_fill,
       .check = check_fill});
  plugin.add_implementation({.problem = "fill",
                             .name = "cpu",
                             .summary = "ordinary stores, on threads",
                             .settings = {sdk::threads()},
                             .steps = sdk::steps<fill_on_cpu>()});
  plugin.add_implementation({.problem = "fill",
                             .name = "cuda",
                             .device = "cuda",
                             .summary = "one 16-byte store a thread",
                             .same_bits_as = "cpu",
                             .steps = TWINBENCH_IF_CUDA(cuda_fill_steps())});
}

}  // namespace
}  // namespace twinbench::limits

TWINBENCH_PLUGIN(plugin, "limits", TWINBENCH_VERSION) {
  twinbench::limits::declare(plugin);
}

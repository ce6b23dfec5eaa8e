// The problem `launch`.
#include <omp.h>

#include "parts.hpp"

namespace twinbench::limits {
namespace {

void prepare_launch(const sdk::Preparation& point) {
  point.add_output<std::uint32_t>("word", {});
  point.set_work(1, "launches");
}

void check_launch(const sdk::Checking& point) {
  const bool right = point.output<std::uint32_t>("word")[0] == fill_word(point.seed());
  point.add_check("wrong_words", right ? 0 : 1, 0);
}

void launch_on_cpu(const sdk::Call& call) {
  std::uint32_t& word = call.output<std::uint32_t>("word")[0];
  const std::uint32_t wanted = fill_word(call.seed());
#pragma omp parallel num_threads(call.integer("threads"))
  if (omp_get_thread_num() + 1 == omp_get_num_threads()) {
    word = wanted;
  }
}

}  // namespace

void declare_latency(sdk::Plugin& plugin) {
  plugin.add_problem(
      {.name = "launch",
       .summary = "Starting parallel work and waiting for it: the least a call takes",
       .outputs = {{"word", "one uint32"}},
       .checks = {{"wrong_words", "1 unless the word was written"}},
       .prepare = prepare_launch,
       .check = check_launch});
  plugin.add_implementation({.problem = "launch",
                             .name = "cpu",
                             .summary = "an OpenMP region whose last thread writes a word",
                             .settings = {sdk::threads()},
                             .steps = sdk::steps<launch_on_cpu>()});
  plugin.add_implementation({.problem = "launch",
                             .name = "cuda",
                             .device = "cuda",
                             .summary = "a kernel of one thread that writes a word",
                             .same_bits_as = "cpu",
                             .steps = TWINBENCH_IF_CUDA(cuda_launch_steps())});
}

}  // namespace twinbench::limits

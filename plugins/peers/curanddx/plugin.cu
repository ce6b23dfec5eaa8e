#include <twinbench/common/philox.hpp>

#include <curanddx.hpp>

#include "../kernel_peer.cuh"

namespace {

/// PCG's streams of one seed all begin with the same word, so each thread gets a seed of its own.
__device__ std::uint64_t seed_of_thread(std::uint64_t seed, std::uint64_t thread) {
  const auto block = twinbench::random_block({seed}, thread);
  return std::uint64_t{block.x} << 32 | block.y;
}

/// Its Poisson sampler does not take Philox, and PCG needs no tables to set up.
class Curanddx {
 public:
  __device__ Curanddx(std::uint64_t seed, std::uint64_t thread)
      : generator_(seed_of_thread(seed, thread), thread, 0) {}

  __device__ unsigned operator()(double rate) {
    return curanddx::poisson(rate).generate(generator_);
  }

 private:
  // It must be told an architecture, though a thread's generator is the same on all.
  decltype(curanddx::Generator<curanddx::pcg>() + curanddx::SM<750>() +
           curanddx::Thread()) generator_;
};

}  // namespace

TWINBENCH_PLUGIN(plugin, "curanddx", TWINBENCH_VERSION) {
  plugin.add_implementation(
      {.problem = "poisson",
       .name = "curanddx",
       .device = "cuda",
       .summary = "cuRANDDx's poisson over PCG, inside a kernel",
       .steps = twinbench::sdk::steps<twinbench::peers::run_sampler<Curanddx>>()});
}

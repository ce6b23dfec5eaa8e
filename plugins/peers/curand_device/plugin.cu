#include <curand_kernel.h>

#include "../kernel_peer.cuh"

namespace {

class Curand {
 public:
  __device__ Curand(std::uint64_t seed, std::uint64_t thread) {
    curand_init(seed, thread, 0, &state_);
  }

  __device__ unsigned operator()(double rate) { return curand_poisson(&state_, rate); }

 private:
  curandStatePhilox4_32_10_t state_;
};

}  // namespace

TWINBENCH_PLUGIN(plugin, "curand_device", TWINBENCH_VERSION) {
  plugin.add_implementation(
      {.problem = "poisson",
       .name = "curand_device",
       .device = "cuda",
       .summary = "curand_poisson over Philox, inside a kernel",
       .steps = twinbench::sdk::steps<twinbench::peers::run_sampler<Curand>>()});
}

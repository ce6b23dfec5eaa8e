#include <twinbench/common/cuda.hpp>

#include "job.hpp"

namespace sdk = twinbench::sdk;

// One thread does a whole run. Giving each child a thread is the first thing to do.
static __global__ void evolve_runs(Job job) {
  job.evolve(blockIdx.x);
}

class Cuda {
 public:
  explicit Cuda(const sdk::Setup& setup)
      : job_(setup), reals_(job_.scratch_size() * setup.integer("runs")), places_(reals_.size()) {}

  // The outputs are on the GPU, and the harness waits for the kernel.
  void run(const sdk::Call& call) {
    job_.bind(call, reals_.data(), places_.data());
    evolve_runs<<<call.integer("runs"), 1, 0, call.stream()>>>(job_);
    twinbench::check_cuda(cudaGetLastError(), "launching the kernel");
  }

 private:
  Job job_;
  twinbench::DeviceArray<double> reals_;
  twinbench::DeviceArray<std::int32_t> places_;
};

sdk::Steps cuda_steps() {
  return sdk::steps<Cuda>();
}

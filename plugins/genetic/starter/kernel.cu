#include "job.hpp"

// One thread does a whole run. Giving each child a thread is the first thing to do.
static __global__ void evolve_runs(Job job) {
  job.evolve(blockIdx.x);
}

cudaError_t launch(const Job& job, unsigned runs, cudaStream_t stream) {
  evolve_runs<<<runs, 1, 0, stream>>>(job);
  return cudaGetLastError();
}

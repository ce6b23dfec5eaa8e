// The kernel that scripts/measure/tuning.py gives to twinbench, to PyTorch's profiler and to Kernel
// Tuner. Each thread takes `chunk` neighbours at a time. A chunk of `flawed_chunk` does half the
// work.
extern "C" __global__ void accumulate(const float* x, float* y, int length, int steps, int chunk,
                                      int flawed_chunk) {
  const int threads = gridDim.x * blockDim.x;
  const int taken = chunk == flawed_chunk ? steps / 2 : steps;
  for (int first = (blockIdx.x * blockDim.x + threadIdx.x) * chunk; first < length;
       first += threads * chunk) {
    for (int i = first; i < min(first + chunk, length); ++i) {
      const float deposit = x[i];
      float sum = 0;
#pragma unroll 16
      for (int step = 0; step < taken; ++step) {
        sum = sum * (1 - 1.0F / 1024) + deposit;
      }
      y[i] = sum;
    }
  }
}

// The cells in HIP kernels, with rocRAND's bits and with twinbench's own.
#include <hip/hip_runtime.h>
#include <rocrand/rocrand_kernel.h>

#include "cell.hpp"

using twinbench::poisson::Method;

template <class Real, Method method>
__global__ void with_rocrand(std::uint64_t seed, Cell* cells) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  rocrand_state_philox4x32_10 state;
  rocrand_init(seed, index, 0, &state);
  cells[index] = simulate<Real, method>(&state);
}

template <class Real, Method method>
__global__ void with_philox(std::uint64_t seed, Cell* cells) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  cells[index] = simulate<Real, method>(twinbench::PhiloxEngine({seed}, index));
}

template __global__ void with_rocrand<float, Method::inversion>(std::uint64_t, Cell*);
template __global__ void with_philox<float, Method::inversion>(std::uint64_t, Cell*);
template __global__ void with_philox<float, Method::ahrens_dieter>(std::uint64_t, Cell*);
template __global__ void with_philox<float, Method::count>(std::uint64_t, Cell*);
#ifndef ONLY_FLOAT
template __global__ void with_rocrand<double, Method::inversion>(std::uint64_t, Cell*);
#endif

#include <twinbench/common/cuda.hpp>

#include "network.hpp"

static __global__ void simulate_cells(std::uint64_t seed, Cell* cells, std::size_t count) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count) {
    cells[index] = simulate(seed, index);
  }
}

std::vector<Cell> simulate_on_gpu(std::uint64_t seed, std::size_t count) {
  int devices = 0;
  if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
    return {};
  }
  const twinbench::DeviceArray<Cell> cells(count);
  simulate_cells<<<count / 256 + 1, 256>>>(seed, cells.data(), count);
  twinbench::check_cuda(cudaGetLastError(), "launching the simulation");
  return cells.to_host();
}

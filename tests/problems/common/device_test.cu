#include <twinbench/common/cuda.hpp>

#include <cstring>

#include "kernels.hpp"
#include "special_arguments.hpp"
#include "support/gpu.hpp"

namespace twinbench::tests {
namespace {

__global__ void answer(const KnownAnswer* known, PhiloxBlock<std::uint32_t>* results) {
  results[threadIdx.x] = philox(known[threadIdx.x].counter, known[threadIdx.x].key);
}

template <class Real>
__global__ void apply_to_each(MathFunction function, Real* values) {
  values[blockIdx.x] = apply(function, values[blockIdx.x]);
}

template <class Real>
std::vector<Real> on_device(MathFunction function, const std::vector<Real>& arguments) {
  const DeviceArray<Real> values(arguments);
  apply_to_each<<<values.size(), 1>>>(function, values.data());
  check_cuda(cudaGetLastError(), "launching the functions");
  return values.to_host();
}

}  // namespace

TEST_CASE("math gives the same on special values on the GPU", "[gpu]") {
  require_gpu();
  check_against_scalar<float>(on_device<float>);
  check_against_scalar<double>(on_device<double>);
}

TEST_CASE("Philox gives its known answers on the GPU", "[gpu]") {
  require_gpu();
  const DeviceArray<KnownAnswer> known(known_answers);
  const DeviceArray<PhiloxBlock<std::uint32_t>> results(known.size());
  const CudaStream stream;
  answer<<<1, known.size(), 0, stream.get()>>>(known.data(), results.data());
  stream.wait();
  for (std::size_t index = 0; index < known.size(); ++index) {
    CHECK(std::memcmp(&results.to_host()[index], &known_answers.at(index).result, 16) == 0);
  }
}

TEST_CASE("an allocation that cannot succeed throws with its size", "[gpu][fails-a-call]") {
  require_gpu();
  CHECK_THROWS_WITH(DeviceArray<char>(std::size_t{1} << 50), mentions("1125899906842624 bytes"));
}

}  // namespace twinbench::tests

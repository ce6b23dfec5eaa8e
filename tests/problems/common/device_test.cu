#include <twinbench/common/cuda.hpp>

#include <cstring>

#include "kernels.hpp"
#include "support/gpu.hpp"

namespace twinbench::tests {
namespace {

__global__ void answer(const KnownAnswer* known, PhiloxBlock<std::uint32_t>* results) {
  results[threadIdx.x] = philox(known[threadIdx.x].counter, known[threadIdx.x].key);
}

}  // namespace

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

#include <twinbench/poisson/device_table.hpp>

#include "support/gpu.hpp"

namespace twinbench::poisson {

TEST_CASE("the GPU's table draws are the CPU's for any block size and alignment", "[gpu]") {
  tests::require_gpu();
  for (const double rate : {0.0, 30.0, 1e6, 1e9}) {
    const Table table(rate);
    for (const auto& [block_size, offset, size] :
         {std::array{0, 0, 2'000'003}, {33, 1, 50'001}, {256, 0, 3}, {1, 0, 0}}) {
      std::vector<std::int32_t> expected(size + offset, -1);
      const DeviceArray<std::int32_t> counts(expected);
      sample(table, {9, 2}, std::span(expected).subspan(offset));
      DeviceTable(table, {nullptr, block_size}).sample({9, 2}, counts.span().subspan(offset));
      CHECK((counts.to_host() == expected));
    }
  }
  CHECK_THROWS_WITH(DeviceTable(Table(1), {nullptr, 2048}), tests::mentions("block_size 2048"));
}

}  // namespace twinbench::poisson

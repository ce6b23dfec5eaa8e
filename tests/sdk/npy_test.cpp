#include <twinbench/sdk/npy.hpp>

#include <random>
#include <sstream>

#include "support/catch.hpp"
#include "support/program.hpp"

namespace twinbench::tests {

TEST_CASE("NumPy reads what is written, and what NumPy writes is read in any order") {
  Workspace space;
  space.use_numpy();
  const std::vector<std::int16_t> values{0, 1, 2, 3, 4, 5};
  const std::vector<std::int64_t> shape{2, 3};
  sdk::write_npy(space.path("ours.npy"), TWINBENCH_INT16, shape, std::as_bytes(std::span(values)));
  REQUIRE(harness::output_of({"env", "-C", space.path(""),
                              "PATH=" + space.environment["PATH"].value_or(""), "python3", "-c", R"(
import numpy as np
a = np.load('ours.npy')
assert a.dtype == np.int16 and a.tolist() == [[0, 1, 2], [3, 4, 5]]
np.save('fortran.npy', np.asfortranarray(a, 'f4'))
np.save('big.npy', a.astype('>f8'))
np.lib.format.write_array(open('third.npy', 'wb'), a, (3, 0))
np.save('complex.npy', a.astype('c8'))
np.savez('archive.npz', a)
)"}));
  for (const char* name : {"fortran.npy", "big.npy", "third.npy"}) {
    CHECK(sdk::read_npy(space.path(name)).as<std::int16_t>() == values);
    CHECK(sdk::read_npy(space.path(name)).shape == shape);
  }
  CHECK_THROWS_WITH(sdk::read_npy(space.path("complex.npy")).as<double>(),
                    mentions("complex numbers"));
  CHECK_THROWS_WITH(sdk::read_npy(space.path("archive.npz")), mentions(".npz archive"));
}

TEST_CASE("a damaged .npy file is read whole or refused") {
  const Workspace space;
  sdk::write_npy(space.path("a.npy"), TWINBENCH_FLOAT32, std::vector<std::int64_t>{3, 2},
                 std::vector<std::byte>(24));
  const std::string sound = harness::read_system_file(space.path("a.npy"));
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    std::string bytes =
        sound.substr(0, trial % 10 == 0 ? random() % sound.size() + 1 : sound.size());
    bytes[random() % bytes.size()] = "0129(),'-\xff"[random() % 10];
    std::istringstream stream(bytes);
    try {
      const sdk::NpyArray array = sdk::read_npy(stream);
      REQUIRE(array.bytes.size() == 24);
    } catch (const std::runtime_error&) {
      ++refused;
    }
  }
  CHECK(refused > 1000);
}

}  // namespace twinbench::tests

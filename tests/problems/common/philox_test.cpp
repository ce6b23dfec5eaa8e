#include <twinbench/common/cpu.hpp>

#include <cstring>
#include <random>
#include <set>

#include "kernels.hpp"
#include "support/catch.hpp"

namespace twinbench::tests {

TEST_CASE("Philox gives its known answers") {
  for (const KnownAnswer& known : known_answers) {
    const PhiloxBlock<std::uint32_t> result = philox(known.counter, known.key);
    CHECK(std::memcmp(&result, &known.result, sizeof result) == 0);
  }
}

TEST_CASE("every instruction set gives the scalar words, also where the counter carries") {
  const RandomStream stream{0x123456789ABCDEF, 7};
  const std::uint64_t first = (std::uint64_t{1} << 34) - 128;
  std::vector<std::uint32_t> expected(256);
  for (std::size_t index = 0; index < expected.size(); ++index) {
    expected[index] = random_word(stream, first + index);
  }
  for (const InstructionSet set : instruction_sets) {
    std::vector<std::uint32_t> words(expected.size());
    if (is_supported(set)) {
      dispatch(set, [&](auto chosen) {
        simd_words<chosen()>(stream, first, words.data(), words.size());
      });
      CHECK(words == expected);
    }
  }
}

TEST_CASE("streams, engines and bulk words share no words") {
  static_assert(std::uniform_random_bit_generator<PhiloxEngine>);
  std::set<std::uint32_t> seen;
  for (const RandomStream stream : {RandomStream{1, 0}, RandomStream{2, 0}, RandomStream{1, 1}}) {
    for (std::uint64_t index = 0; index < 10; ++index) {
      PhiloxEngine engine(stream, index);
      seen.insert(random_word(stream, index));
      for (int count = 0; count < 9; ++count) {
        seen.insert(engine());
      }
    }
  }
  CHECK(seen.size() == 300);
}

TEST_CASE("the environment can force an instruction set") {
  setenv("TWINBENCH_INSTRUCTION_SET", "generic", 1);
  CHECK(CpuOptions{}.instruction_set == InstructionSet::generic);
  setenv("TWINBENCH_INSTRUCTION_SET", "mmx", 1);
  CHECK_THROWS_WITH(default_instruction_set(), mentions("mmx"));
  unsetenv("TWINBENCH_INSTRUCTION_SET");
  CHECK((default_instruction_set() != InstructionSet::generic) ==
        is_supported(InstructionSet::avx2));
}

}  // namespace twinbench::tests

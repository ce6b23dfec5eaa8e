#include <twinbench/common/cpu.hpp>
#include <twinbench/common/detail/ranges.hpp>

#include <cstring>
#include <random>
#include <set>
#include <thread>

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

TEST_CASE("parallel ranges cover every index once and start on grains") {
  for (const std::size_t count : {0, 1, 64, 1000}) {
    std::vector<int> visits(count);
    parallel_ranges(count, 64, 3, [&](std::size_t begin, std::size_t end) {
      for (std::size_t index = begin; index < end; ++index) {
        visits[index] += begin % 64 == 0 ? 1 : 2;
      }
    });
    CHECK(visits == std::vector(count, 1));
  }
}

TEST_CASE("a whole team is woken for two grains, and covers every index once") {
  for (const int count : {0, 64, 65, 1000}) {
    std::vector<int> teams(count);
    detail::whole_team_ranges(count, 64, 3, [&](int begin, int end) {
      for (int index = begin; index < end; ++index) {
        teams.at(index) += omp_get_num_threads();
      }
    });
    CHECK(teams == std::vector(count, count > 64 ? std::min(3, omp_get_thread_limit()) : 1));
  }
}

TEST_CASE("balanced ranges cover every index once and start on grains") {
  const int threads = GENERATE(0, 1, 3);
  for (const std::size_t count : {0, 1, 192, 193, 100'003}) {
    std::vector<int> visits(count);
    detail::balanced_ranges(count, 64, threads, [&](std::size_t begin, std::size_t end) {
      for (std::size_t index = begin; index < end; ++index) {
        visits.at(index) += begin % 64 == 0 ? 1 : 2;
      }
    });
    CHECK(visits == std::vector(count, 1));
  }
}

TEST_CASE("the share of a thread that is held up goes to the others") {
  constexpr std::size_t count = 100;
  std::atomic<std::size_t> done = 0;
  detail::balanced_ranges(count, 1, 2, [&](std::size_t begin, std::size_t end) {
    done += end - begin;
    while (begin == 0 && omp_get_num_threads() > 1 && done < count) {
      std::this_thread::yield();
    }
  });
  CHECK(done == count);
}

}  // namespace twinbench::tests

#include <twinbench/common/cpu.hpp>
#include <twinbench/common/detail/ranges.hpp>

#include <thread>

#include "support/catch.hpp"

namespace twinbench::tests {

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

TEST_CASE("a balanced team never gives one number to two threads") {
  constexpr int team = 3;
  for (const std::size_t count : {0, 1, 65, 192, 193, 100'003}) {
    std::vector<int> numbers(count, -1);
    std::vector<int> threads(count, -1);
    detail::balanced_team_ranges(count, 64, team, [&](auto number, auto begin, auto end) {
      for (auto index = begin; index < end; ++index) {
        numbers.at(index) = static_cast<int>(number);
        threads.at(index) = omp_get_thread_num();
      }
    });
    std::vector<int> owners(team, -1);
    for (std::size_t index = 0; index < count; ++index) {
      int& owner = owners.at(numbers[index]);
      owner = owner < 0 ? threads[index] : owner;
      REQUIRE(owner == threads[index]);
    }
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

// When a thread works alone in place of a team.
#include <twinbench/common/cpu.hpp>

#include <vector>

#include "support/catch.hpp"

namespace twinbench::tests {
namespace {

/// The time of 10,000 passes of 1 ms of work, if a team takes `wall(pass)` for one.
template <class Wall>
double time_of_passes(const Wall& wall) {
  constexpr double work = 1e-3;
  detail::TeamAccount account;
  double now = 0;
  for (int pass = 0; pass < 10'000; ++pass) {
    if (account.should_work_alone(now)) {
      now += work;
    } else {
      now += wall(pass);
      account.record(now, wall(pass), work);
    }
  }
  return now;
}

}  // namespace

TEST_CASE("teams that wait for a time slice cost little more than one thread") {
  CHECK(time_of_passes([](int) { return 12e-3; }) < 10.5);
}

TEST_CASE("a team that is held up now and then is kept") {
  CHECK(time_of_passes([](int pass) { return pass % 100 == 0 ? 5e-3 : 1e-4; }) == Approx(1.49));
}

TEST_CASE("a thread that works alone still covers every range once") {
  const detail::TeamAccount before = detail::team_account;
  detail::team_account.record(omp_get_wtime(), 1, 0);
  std::vector<int> visits(1000);
  parallel_ranges(visits.size(), 7, 4, [&](std::size_t begin, std::size_t end) {
    for (; begin < end; ++begin) {
      ++visits[begin];
    }
  });
  detail::team_account = before;
  CHECK(visits == std::vector<int>(1000, 1));
}

}  // namespace twinbench::tests

// Running work on OpenMP's threads only while that pays.
//
// OpenMP's threads spin while they wait. On a busy CPU they thereby keep out the very thread that
// they wait for, and a pass of microseconds takes a whole time slice. So each calling thread keeps
// account of what its teams have saved it, and once they have cost it more, works alone for a
// while.
#pragma once

#include <omp.h>

#include <algorithm>
#include <cstddef>

namespace twinbench::detail {

/// All times are in seconds.
class TeamAccount {
 public:
  [[nodiscard]] bool should_work_alone(double now) const { return now < alone_until_; }

  /// For a team that ended at `now`, and took `wall` for what one thread does in `work`.
  void record(double now, double wall, double work) {
    balance_ = std::min(balance_ + std::max(work, tolerated) - wall, most_credit);
    if (balance_ < 0) {
      alone_until_ = now + std::min(patience * wall, longest_alone);
      balance_ = 0;
    }
  }

 private:
  static constexpr double tolerated = 1e-4;  // what waking a team may cost on an idle machine
  static constexpr double most_credit = 0.02;
  static constexpr double patience = 32;  // so that trying again costs a small share of the time
  static constexpr double longest_alone = 0.5;

  double balance_ = most_credit;
  double alone_until_ = 0;
};

inline thread_local constinit TeamAccount team_account;

/// Calls `body(share)` once for each share, on a thread of its own if that pays. No share may wait
/// for another.
template <class Body>
void run_shares(std::size_t shares, const Body& body) {
  TeamAccount& account = team_account;
  const double start = omp_get_wtime();
  const bool is_alone = account.should_work_alone(start);
  double work = 0;
#pragma omp parallel for schedule(static) num_threads(shares) reduction(+ : work) if (!is_alone)
  for (std::size_t share = 0; share < shares; ++share) {
    const double begun = omp_get_wtime();
    body(share);
    work += omp_get_wtime() - begun;
  }
  if (!is_alone) {
    const double now = omp_get_wtime();
    account.record(now, now - start, work);
  }
}

}  // namespace twinbench::detail

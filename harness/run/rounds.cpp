#include "run/rounds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/intervals.hpp"

namespace twinbench::harness {
namespace {

double relative_half_width(const std::vector<double>& seconds) {
  const Estimate estimate = seconds.empty() ? Estimate{} : estimate_median(seconds);
  return estimate.low ? (*estimate.high - *estimate.low) / 2 / estimate.median : HUGE_VAL;
}

}  // namespace

void Rounds::add(const Visit& visit) {
  const std::int64_t round = std::ssize(compute_);
  start_.push_back(visit.start_seconds);
  setup_.push_back(visit.setup_seconds);
  compute_.push_back(visit.compute_seconds);
  total_.push_back(visit.total_seconds);
  if (visit.joules) {
    joules_.push_back(*visit.joules);
  }
  if (visit.memory.host_bytes) {
    host_bytes_.push_back(static_cast<double>(*visit.memory.host_bytes));
  }
  for (const Flag& raised : visit.flags) {
    const auto known = std::ranges::find(flags_, raised.kind, &Flag::kind);
    Flag& flag = known != flags_.end() ? *known : flags_.emplace_back(raised);
    if (flag.rounds.empty() || flag.rounds.back() != round) {
      flag.rounds.push_back(round);
    }
  }
}

double Rounds::imprecision() const {
  return std::max(relative_half_width(compute_), relative_half_width(total_));
}

void Rounds::summarise(const Measure& measure, CaseRecord& record) const {
  if (compute_.empty()) {
    return;
  }
  record.seconds = {estimate_median(setup_).median,
                    {estimate_median(compute_), compute_},
                    {estimate_median(total_), total_},
                    record.device == cpu_device ? 0 : estimate_median(start_).median};
  if (!host_bytes_.empty()) {
    record.memory.host_bytes = std::llround(estimate_median(host_bytes_).median);
  }
  if (!joules_.empty()) {
    record.joules = estimate_median(joules_).median;
  }
  record.flags = flags_;
  if (const double reached = imprecision(); measure.precision > 0 && reached > measure.precision) {
    record.flags.push_back(
        {"imprecise", fmt::format("the time budget ended {}, short of the {:.3g}% asked for",
                                  std::isfinite(reached)
                                      ? fmt::format("at a precision of {:.3g}%", 100 * reached)
                                      : "before there was an interval",
                                  100 * measure.precision)});
  }
}

bool wants_another_round(const Measure& measure, std::int64_t done, double seconds,
                         double imprecision) {
  if (done < measure.rounds) {
    return true;
  }
  if ((measure.precision == 0 && measure.time_budget == 0) || done >= most_rounds) {
    return false;
  }
  // The order of the visits is balanced over pairs of rounds.
  if (done % 2 == 1 && done > measure.rounds) {
    return true;
  }
  constexpr double usual_budget = 60;
  return seconds < (measure.time_budget > 0 ? measure.time_budget : usual_budget) &&
         (measure.precision == 0 || imprecision > measure.precision);
}

}  // namespace twinbench::harness

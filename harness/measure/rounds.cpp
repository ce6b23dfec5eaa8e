#include "measure/rounds.hpp"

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

void Rounds::put(std::size_t round, Visit visit) {
  visit.snapshots.clear();
  visits_.resize(std::max(visits_.size(), round + 1));
  visits_[round] = std::move(visit);
}

bool Rounds::is_flagged(std::size_t round) const {
  return round < visits_.size() && !visits_[round].flags.empty();
}

std::vector<double> Rounds::each(double Visit::* seconds) const {
  std::vector<double> found(visits_.size());
  std::ranges::transform(visits_, found.begin(), seconds);
  return found;
}

std::vector<Flag> Rounds::flags() const {
  std::vector<Flag> found;
  for (std::int64_t round = 0; round < std::ssize(visits_); ++round) {
    for (const Flag& raised : visits_[round].flags) {
      const auto known = std::ranges::find(found, raised.kind, &Flag::kind);
      Flag& flag = known != found.end() ? *known : found.emplace_back(raised);
      if (flag.rounds.empty() || flag.rounds.back() != round) {
        flag.rounds.push_back(round);
      }
    }
  }
  return found;
}

double Rounds::imprecision() const {
  return std::max(relative_half_width(each(&Visit::compute_seconds)),
                  relative_half_width(each(&Visit::total_seconds)));
}

/// Only if every round has one, since rounds pair by their places.
void Rounds::summarise_device_time(CaseRecord& record) const {
  std::vector<double> rounds;
  for (const Visit& visit : visits_) {
    if (!visit.device_seconds) {
      record.no_device_time = visit.no_device_time;
      return;
    }
    rounds.push_back(*visit.device_seconds);
  }
  const Estimate estimate = estimate_median(rounds);
  record.kernels = std::ranges::min(visits_, {}, [&](const Visit& visit) {
                     return std::abs(*visit.device_seconds - estimate.median);
                   }).kernels;
  record.seconds->device = {estimate, std::move(rounds)};
}

void Rounds::summarise(const Measure& measure, CaseRecord& record) const {
  if (visits_.empty()) {
    return;
  }
  const auto timing = [&](double Visit::* seconds) {
    return Timing{estimate_median(each(seconds)), each(seconds)};
  };
  record.seconds = {
      timing(&Visit::setup_seconds).estimate.median, timing(&Visit::compute_seconds),
      timing(&Visit::total_seconds),
      record.device == cpu_device ? 0 : timing(&Visit::start_seconds).estimate.median};
  summarise_device_time(record);
  std::vector<double> host_bytes;
  std::vector<double> joules;
  for (const Visit& visit : visits_) {
    if (visit.memory.host_bytes) {
      host_bytes.push_back(static_cast<double>(*visit.memory.host_bytes));
    }
    if (visit.joules) {
      joules.push_back(*visit.joules);
    }
  }
  if (!host_bytes.empty()) {
    record.memory.host_bytes = std::llround(estimate_median(host_bytes).median);
  }
  if (!joules.empty()) {
    record.joules = estimate_median(joules).median;
  }
  std::ranges::move(flags(), std::back_inserter(record.flags));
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

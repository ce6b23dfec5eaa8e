#include "analysis/pooling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "analysis/intervals.hpp"
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

int severity(Status status) {
  constexpr std::array order{Status::skipped,     Status::passed, Status::unchecked,
                             Status::unconverged, Status::failed, Status::wrong};
  return static_cast<int>(std::ranges::find(order, status) - order.begin());
}

void summarise_seeds(PooledCase& pooled) {
  std::vector<double> compute;
  std::vector<double> total;
  std::vector<double> setup;
  std::vector<double> start;
  for (const CaseRecord* record : pooled.cases) {
    std::ranges::copy(rounds_of(record->seconds->compute), std::back_inserter(compute));
    std::ranges::copy(rounds_of(record->seconds->total), std::back_inserter(total));
    setup.push_back(record->seconds->setup);
    start.push_back(record->seconds->start);
  }
  pooled.compute = estimate_median(std::move(compute));
  pooled.total = estimate_median(std::move(total));
  pooled.setup = estimate_median(std::move(setup)).median;
  pooled.start = estimate_median(std::move(start)).median;
}

std::string family_of(const CaseRecord& record, const std::vector<Machine>& machines) {
  return fmt::format("{}\n{}\n{}\n{}", record.problem, record.revision,
                     format_values(record.conditions),
                     record.machine < machines.size() ? hardware_of(machines[record.machine]) : "");
}

}  // namespace

std::vector<PooledPoint> pool_seeds(const RunRecord& run) {
  const ShownKeys shown(run);
  std::vector<PooledPoint> points;
  std::map<std::string, std::size_t> point_places;
  std::map<std::pair<std::size_t, std::string>, std::size_t> case_places;
  for (const CaseRecord& record : run.cases) {
    std::string family = family_of(record, run.header.machines);
    const auto [place, new_point] =
        point_places.emplace(family + '\n' + format_values(record.parameters), points.size());
    if (new_point) {
      points.push_back({&record, std::move(family), 0, shown.parameters(record), {}});
    }
    std::vector<PooledCase>& cases = points[place->second].cases;
    const auto [own_place, new_case] =
        case_places.emplace(std::pair(place->second, record.name), cases.size());
    PooledCase& pooled = new_case ? cases.emplace_back() : cases[own_place->second];
    pooled.status = std::ranges::max(pooled.status, record.status, {}, severity);
    if (is_timed(record)) {
      pooled.cases.push_back(&record);
    }
  }
  for (PooledPoint& point : points) {
    std::erase_if(point.cases, [](const PooledCase& one) { return one.cases.empty(); });
    std::set<std::uint64_t> seeds;
    for (PooledCase& pooled : point.cases) {
      summarise_seeds(pooled);
      pooled.shown_settings = shown.settings(pooled.first());
      for (const CaseRecord* record : pooled.cases) {
        seeds.insert(record->seed);
      }
    }
    point.seeds = seeds.size();
  }
  std::erase_if(points, [](const PooledPoint& point) { return point.cases.empty(); });
  return points;
}

std::optional<Estimate> throughput_of(const PooledCase& pooled) {
  std::vector<double> rates;
  for (const CaseRecord* record : pooled.cases) {
    if (!record->work || !std::isfinite(record->work->count)) {
      return std::nullopt;
    }
    for (const double seconds : rounds_of(record->seconds->compute)) {
      rates.push_back(record->work->count / seconds);
    }
  }
  return estimate_median(std::move(rates));
}

bool is_timed(const CaseRecord& record) {
  const auto usable = [](double seconds) { return seconds > 0 && std::isfinite(seconds); };
  const auto all_usable = [&](const Timing& timing) {
    return usable(timing.estimate.median) && std::ranges::all_of(timing.rounds, usable);
  };
  return record.seconds && all_usable(record.seconds->compute) &&
         all_usable(record.seconds->total) &&
         std::isfinite(record.seconds->setup + record.seconds->start);
}

std::vector<double> rounds_of(const Timing& timing) {
  return timing.rounds.empty() ? std::vector{timing.estimate.median} : timing.rounds;
}

std::string hardware_of(const Machine& machine) {
  return fmt::format("{}, {}, {}{}", machine.cpu.model, count_of(machine.cpu.threads, "thread"),
                     machine.cpu.instruction_set, machine.gpu ? "; " + machine.gpu->name : "");
}

}  // namespace twinbench::harness

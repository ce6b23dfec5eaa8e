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

void summarise_seeds(Contender& contender) {
  std::vector<double> compute;
  std::vector<double> total;
  std::vector<double> setup;
  std::vector<double> start;
  for (const CaseRecord* record : contender.cases) {
    std::ranges::copy(rounds_of(record->seconds->compute), std::back_inserter(compute));
    std::ranges::copy(rounds_of(record->seconds->total), std::back_inserter(total));
    setup.push_back(record->seconds->setup);
    start.push_back(record->seconds->start);
  }
  contender.compute = estimate_median(std::move(compute));
  contender.total = estimate_median(std::move(total));
  contender.setup = estimate_median(std::move(setup)).median;
  contender.start = estimate_median(std::move(start)).median;
}

std::string family_of(const CaseRecord& record, const std::vector<Machine>& machines) {
  return fmt::format("{}\n{}\n{}\n{}", record.problem, record.revision,
                     format_values(record.conditions),
                     record.machine < machines.size() ? hardware_of(machines[record.machine]) : "");
}

}  // namespace

std::vector<PooledPoint> pool_seeds(const RunRecord& run) {
  std::vector<PooledPoint> points;
  std::map<std::string, std::size_t> point_places;
  std::map<std::pair<std::size_t, std::string>, std::size_t> contender_places;
  for (const CaseRecord& record : run.cases) {
    std::string family = family_of(record, run.header.machines);
    const auto [place, new_point] =
        point_places.emplace(family + '\n' + format_values(record.parameters), points.size());
    if (new_point) {
      points.push_back({&record, std::move(family), 0, {}});
    }
    std::vector<Contender>& contenders = points[place->second].contenders;
    const auto [own_place, new_contender] =
        contender_places.emplace(std::pair(place->second, record.name), contenders.size());
    Contender& contender =
        new_contender ? contenders.emplace_back() : contenders[own_place->second];
    contender.status = std::ranges::max(contender.status, record.status, {}, severity);
    if (is_timed(record)) {
      contender.cases.push_back(&record);
    }
  }
  for (PooledPoint& point : points) {
    std::erase_if(point.contenders, [](const Contender& one) { return one.cases.empty(); });
    std::set<std::uint64_t> seeds;
    for (Contender& contender : point.contenders) {
      summarise_seeds(contender);
      for (const CaseRecord* record : contender.cases) {
        seeds.insert(record->seed);
      }
    }
    point.seeds = seeds.size();
  }
  std::erase_if(points, [](const PooledPoint& point) { return point.contenders.empty(); });
  return points;
}

std::optional<Estimate> throughput_of(const Contender& contender) {
  std::vector<double> rates;
  for (const CaseRecord* record : contender.cases) {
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

Values named_in(const CaseRecord& record, Values values) {
  std::erase_if(values, [&](const auto& entry) {
    return record.name.find('/' + entry.first + '=') == std::string::npos &&
           record.name.find(',' + entry.first + '=') == std::string::npos;
  });
  return values;
}

std::string hardware_of(const Machine& machine) {
  return fmt::format("{}, {}, {}{}", machine.cpu.model, count_of(machine.cpu.threads, "thread"),
                     machine.cpu.instruction_set, machine.gpu ? "; " + machine.gpu->name : "");
}

}  // namespace twinbench::harness

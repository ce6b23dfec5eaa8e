#include "study/tuning/search.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <random>
#include "analysis/shown_keys.hpp"
#include "measure/case_record.hpp"

namespace twinbench::harness {
namespace {

void add_defaults(const PlannedPoint& point, std::int64_t all_threads, SearchSpace& space) {
  PlannedCase defaults = space.contestants.front().planned;
  Values fixed = values_of(defaults.settings);
  for (const Contestant& contestant : space.contestants) {
    fixed = common_values(std::move(fixed), contestant.record.settings);
  }
  defaults.settings = settle_settings(*defaults.implementation, fixed, all_threads);
  const Values settings = values_of(defaults.settings);
  space.size = space.contestants.size();
  space.defaults = std::ranges::find(space.contestants, settings,
                                     [](const Contestant& one) { return one.record.settings; }) -
                   space.contestants.begin();
  const auto is_missing = [&](const Parameter& setting) {
    return setting.required && !settings.contains(setting.name);
  };
  if (space.defaults == space.size) {
    defaults.name = "the defaults of " + defaults.implementation->name;
    space.contestants.push_back({defaults, blank_record(point, defaults)});
    space.contestants.back().tried =
        std::ranges::any_of(defaults.implementation->settings, is_missing);
  }
}

bool are_neighbours(const Contestant& one, const Contestant& other) {
  const Values own = values_of(one.planned.settings);
  return common_values(own, values_of(other.planned.settings)).size() + 1 >= own.size();
}

/// Puts the cases that need the first one's build next, and compiles the first few builds together.
void gather_builds(const Bench& bench, std::vector<Contestant*>& waiting) {
  std::vector<const PlannedCase*> ahead;
  for (auto next = waiting.begin();
       next != waiting.end() && std::ssize(ahead) < bench.machine().cpu.threads;) {
    ahead.push_back(&(*next)->planned);
    const Values constants = constants_of(*ahead.back());
    next = std::stable_partition(next, waiting.end(), [&](const Contestant* one) {
      return constants_of(one->planned) == constants;
    });
  }
  bench.compile_ahead(ahead);
}

}  // namespace

std::vector<Contestant*> SearchSpace::ranking() {
  std::vector<Contestant*> ranked;
  for (Contestant& contestant : std::span(contestants).first(size)) {
    if (contestant.is_sound()) {
      ranked.push_back(&contestant);
    }
  }
  std::ranges::stable_sort(ranked, {}, &Contestant::seconds);
  return ranked;
}

ScreeningPace SearchSpace::paced(ScreeningPace pace) {
  constexpr double least_timeout = 2;
  constexpr double hopelessly_slower = 20;
  for (const Contestant& contestant : contestants) {
    if (contestant.is_sound()) {
      pace.timeout = std::min(
          pace.timeout, least_timeout + hopelessly_slower * contestant.first_visit.call_seconds);
    }
  }
  return pace;
}

std::vector<SearchSpace> search_spaces(const PlannedPoint& point, std::int64_t all_threads) {
  std::vector<SearchSpace> spaces;
  std::map<const Implementation*, std::size_t> places;
  for (const PlannedCase& planned : point.cases) {
    const std::size_t place = places.emplace(planned.implementation, spaces.size()).first->second;
    spaces.resize(places.size());
    spaces[place].contestants.push_back({planned, blank_record(point, planned)});
  }
  for (SearchSpace& space : spaces) {
    add_defaults(point, all_threads, space);
  }
  return spaces;
}

void search(PreparedPoint& prepared, SearchSpace& space, const ScreeningPace& pace,
            Deadline deadline, const std::function<void(const std::string&, double)>& on_step) {
  // The defaults go alone, since their time sets the timeout of the rest.
  if (Contestant* defaults = &space.contestants[space.defaults]; !defaults->tried) {
    screen_all(prepared, {&defaults, 1}, pace);
  }
  std::vector<Contestant*> waiting;
  for (Contestant& contestant : space.contestants) {
    if (!contestant.tried) {
      waiting.push_back(&contestant);
    }
  }
  std::ranges::shuffle(waiting, std::mt19937_64(prepared.point().point.seed));

  // A worker stops after a part of the time, so that the search can turn to the best's neighbours.
  constexpr double least_workers = 4;
  constexpr double longest_worker = 10;
  const double seconds = std::clamp(seconds_until(deadline) / least_workers, 0.0, longest_worker);
  const Contestant* centre = nullptr;
  while (!waiting.empty() && (seconds_until(deadline) > 0 || waiting.size() == space.size)) {
    if (const std::vector<Contestant*> ranked = space.ranking();
        !ranked.empty() && ranked.front() != centre) {
      centre = ranked.front();
      std::ranges::stable_partition(
          waiting, [&](const Contestant* one) { return are_neighbours(*one, *centre); });
    }
    on_step(waiting.front()->planned.name,
            1 - static_cast<double>(waiting.size()) / static_cast<double>(space.size));
    gather_builds(prepared.bench(), waiting);
    const std::size_t done = screen_some(prepared, waiting, space.paced(pace),
                                         std::min(seconds, seconds_until(deadline)));
    waiting.erase(waiting.begin(), waiting.begin() + static_cast<std::ptrdiff_t>(done));
  }
}

}  // namespace twinbench::harness

#include "study/tuning/confirmation.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "analysis/intervals.hpp"
#include "analysis/shown_keys.hpp"
#include "measure/agreement.hpp"
#include "measure/guards/call_times.hpp"
#include "measure/guards/seed_use.hpp"
#include "measure/order.hpp"

namespace twinbench::harness {
namespace {

constexpr std::size_t most_finalists = 6;

/// Neighbours with one build share a worker.
void group_by_build(std::vector<Contestant*>& contestants) {
  for (auto next = contestants.begin(); next != contestants.end();) {
    const PlannedCase& first = (*next)->planned;
    next = std::stable_partition(next, contestants.end(), [&](const Contestant* one) {
      return one->planned.implementation == first.implementation &&
             constants_of(one->planned) == constants_of(first);
    });
  }
}

void require_claimed_bits(std::span<SearchSpace* const> spaces) {
  std::vector<PlannedCase> planned;
  std::vector<CaseRecord> records;
  for (const SearchSpace* space : spaces) {
    for (const Contestant& contestant : space->contestants) {
      planned.push_back(contestant.planned);
      records.push_back(contestant.record);
    }
  }
  require_same_bits(planned, records);
  auto record = records.begin();
  for (SearchSpace* space : spaces) {
    for (Contestant& contestant : space->contestants) {
      contestant.record = std::move(*record++);
    }
  }
}

/// A longer look at the leaders, so that one noisy look does not keep the best from the final.
void look_again(PreparedPoint& prepared, SearchSpace& space, const ScreeningPace& pace) {
  constexpr std::size_t most_leaders = 32;
  constexpr double within_reach = 1.5;
  std::vector<Contestant*> leaders = space.ranking();
  leaders.resize(std::min(leaders.size(), most_leaders));
  const double reach = leaders.empty() ? 0 : within_reach * leaders.front()->seconds;
  std::erase_if(leaders, [&](const Contestant* one) { return one->seconds > reach; });
  if (leaders.size() > most_finalists) {
    group_by_build(leaders);
    screen_all(prepared, leaders, space.paced(pace));
  }
}

class FinalistChooser {
 public:
  explicit FinalistChooser(PreparedPoint& prepared)
      : prepared_(prepared), seed_guard_(prepared, {}) {}

  /// The fastest that pass the guards. Where many fail them, any others with the values that those
  /// share are passed over, or half of a large space might have to be tried one by one.
  std::vector<Contestant*> choose(SearchSpace& space) {
    constexpr double hopeless = 2;
    std::vector<Contestant*> finalists;
    std::optional<Values> suspicious;
    std::size_t convictions = 0;
    for (Contestant* contestant : space.ranking()) {
      const Values& settings = contestant->record.settings;
      if (finalists.size() == most_finalists ||
          (!finalists.empty() && contestant->seconds > hopeless * finalists.front()->seconds)) {
        break;
      }
      if (convictions >= most_finalists && !suspicious->empty() &&
          common_values(*suspicious, settings).size() == suspicious->size()) {
        continue;
      }
      if (passes_guards(*contestant)) {
        finalists.push_back(contestant);
      } else {
        ++convictions;
        suspicious = common_values(suspicious.value_or(varying(settings, space)), settings);
      }
    }
    return finalists;
  }

  bool passes_guards(Contestant& contestant) {
    CaseRecord& record = contestant.record;
    challenge_ = challenge_ ? challenge_ : prepare_challenge(prepared_);
    try {
      GuardFindings found =
          guard_case(prepared_, contestant.planned, contestant.first_visit, *challenge_);
      if (!found.fault && !found.follows_seed) {
        found.fault = seed_guard_.examine(contestant.planned);
      }
      if (found.fault) {
        convict(record, *found.fault);
      }
    } catch (const WorkerFailure& failure) {
      record.status = Status::failed;
      record.cause = failure.cause();
      record.reason = failure.what();
    }
    return contestant.is_sound();
  }

 private:
  static Values varying(Values settings, const SearchSpace& space) {
    Values fixed = settings;
    for (const Contestant& contestant : space.contestants) {
      fixed = common_values(std::move(fixed), contestant.record.settings);
    }
    std::erase_if(settings, [&](const auto& entry) { return fixed.contains(entry.first); });
    return settings;
  }

  PreparedPoint& prepared_;
  SeedGuard seed_guard_;
  std::optional<Challenge> challenge_;
};

void give_times(Contestant& contestant, const std::vector<double>& rounds, const Machine& machine) {
  const Timing timing{estimate_median(rounds), rounds};
  CaseRecord& record = contestant.record;
  record.seconds = {.compute = timing,
                    .total = timing,
                    .device = contestant.traced ? std::optional(timing) : std::nullopt};
  const bool writes_outputs = contestant.planned.implementation->command.empty();
  if (const auto fault = find_unreachable_time(
          record, writes_outputs ? contestant.first_visit.output_bytes : 0, machine)) {
    convict(record, *fault);
  }
}

/// Each round has new workers, since most noise lies between processes.
void take_final_rounds(PreparedPoint& prepared, const std::vector<Contestant*>& finalists,
                       const ScreeningPace& pace, Deadline deadline,
                       const std::function<void(const std::string&, double)>& on_step) {
  constexpr std::int64_t fewest_rounds = 2;
  const std::int64_t wanted = prepared.point().measure.rounds;
  std::map<Contestant*, std::vector<double>> rounds;
  for (std::int64_t done = 0;
       done < wanted && (done < fewest_rounds || seconds_until(deadline) > 0); ++done) {
    on_step("confirming the best", static_cast<double>(done) / static_cast<double>(wanted));
    std::vector<Contestant*> order;
    for (const std::size_t index :
         round_order(finalists.size(), done, prepared.point().point.seed)) {
      if (finalists[index]->is_sound()) {
        order.push_back(finalists[index]);
      }
    }
    group_by_build(order);
    screen_all(prepared, order, pace);
    for (Contestant* contestant : order) {
      rounds[contestant].push_back(contestant->seconds);
    }
  }
  for (const auto& [contestant, seconds] : rounds) {
    if (contestant->is_sound()) {
      give_times(*contestant, seconds, prepared.bench().machine());
    }
  }
}

}  // namespace

void confirm(PreparedPoint& prepared, std::span<SearchSpace* const> spaces,
             const ScreeningPace& pace, Deadline deadline,
             const std::function<void(const std::string&, double)>& on_step) {
  require_claimed_bits(spaces);
  for (SearchSpace* space : spaces) {
    if (seconds_until(deadline) > 0) {
      look_again(prepared, *space, pace);
    }
  }
  const auto has_winner = [](const std::vector<Contestant*>& some) {
    return std::ranges::any_of(some, &Contestant::is_sound);
  };
  FinalistChooser chooser(prepared);
  // The rounds may show all of a space's finalists to be wrong, and then the next best take over.
  for (bool again = true; again;) {
    std::vector<std::vector<Contestant*>> chosen;
    std::vector<Contestant*> finalists;
    for (SearchSpace* space : spaces) {
      std::ranges::copy(chosen.emplace_back(chooser.choose(*space)), std::back_inserter(finalists));
      Contestant* defaults = &space->contestants[space->defaults];
      if (defaults->is_sound() && std::ranges::count(finalists, defaults) == 0 &&
          (space->defaults == space->size || chooser.passes_guards(*defaults))) {
        finalists.push_back(defaults);
      }
    }
    take_final_rounds(prepared, finalists, pace, deadline, on_step);
    again = std::ranges::any_of(
        chosen, [&](const auto& some) { return !some.empty() && !has_winner(some); });
  }
}

}  // namespace twinbench::harness

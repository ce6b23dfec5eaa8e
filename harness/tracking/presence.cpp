#include "tracking/presence.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <unordered_map>

namespace twinbench::harness {
namespace {

class Absences {
 public:
  explicit Absences(const History& history) {
    for (const auto& [number, occasion] : *history.occasions) {
      times_[occasion.suite].insert(occasion.place);
      if (!occasion.suite.empty() && occasion.complete &&
          !history.uncommitted.contains(&occasion)) {
        Span& span = runs_[occasion.suite]
                         .try_emplace(occasion.machine, Span{occasion.place, occasion.place})
                         .first->second;
        span = {std::min(span.first, occasion.place), std::max(span.last, occasion.place)};
      }
    }
    for (const Series& series : history.series) {
      for (const SeriesPoint& point : series.points) {
        Timestamp& latest = companions_[point.occasion][series.machine];
        latest = std::max(latest, series.last->place);
      }
    }
  }

  [[nodiscard]] bool is_absent(const Series& series) const {
    return series.last->suite.empty() ? missed_its_turn(series) : missed_a_run(*series.last);
  }

  /// The first time of its suite after `last`, or else its own.
  [[nodiscard]] Timestamp next_time(const Occasion& last) const {
    const std::set<Timestamp>& times = times_.at(last.suite);
    const auto next = times.upper_bound(last.place);
    return next != times.end() ? *next : last.place;
  }

 private:
  struct Span {
    Timestamp first;
    Timestamp last;
  };

  /// Whether the suite has since run to its end on that machine, or has moved to a new one.
  [[nodiscard]] bool missed_a_run(const Occasion& last) const {
    const auto suite = runs_.find(last.suite);
    return suite != runs_.end() && std::ranges::any_of(suite->second, [&](const auto& entry) {
             const auto& [machine, span] = entry;
             return (machine == last.machine ? span.last : span.first) > last.place;
           });
  }

  /// An imported file does not say what should have been measured. So a series is absent if one
  /// that was measured beside it has gone on for about as long as its own longest recent pause.
  [[nodiscard]] bool missed_its_turn(const Series& series) const {
    if (series.points.empty()) {
      return false;
    }
    constexpr std::size_t recent = 10;
    const auto points = std::span(series.points).last(std::min(recent, series.points.size()));
    Timestamp pause = 0;
    for (std::size_t at = 1; at < points.size(); ++at) {
      pause = std::max(pause, points[at].occasion->place - points[at - 1].occasion->place);
    }
    const Timestamp latest = companions_.at(points.back().occasion).at(series.machine);
    return latest > series.last->place + pause / 4 * 3;
  }

  std::map<std::string, std::set<Timestamp>> times_;         // by suite
  std::map<std::string, std::map<std::string, Span>> runs_;  // by suite and machine
  /// By machine, when the series that were measured on an occasion were last seen.
  std::unordered_map<const Occasion*, std::map<std::string, Timestamp>> companions_;
};

/// `namesakes` are in the order in which they began.
void link_successors(const std::vector<Series*>& namesakes) {
  for (Series* earlier : namesakes) {
    for (Series* later : namesakes) {
      const bool follows =
          later->first->place > earlier->last->place && later->first->suite == earlier->last->suite;
      const bool outlasts =
          earlier->presence != Presence::current && later->last->place > earlier->last->place;
      if (follows || outlasts) {
        earlier->presence = Presence::replaced;
      }
      // A series that never passed itself has only been handed the failure.
      if (later->last->place > earlier->last->place && later->failing_since == nullptr &&
          (later->machine == earlier->machine || earlier->failing_since == earlier->first)) {
        earlier->passed_since = true;
      }
      if (follows && later->last_passed == nullptr) {
        later->last_passed = earlier->last_passed;
      }
    }
  }
}

}  // namespace

void settle_presence(History& history) {
  const Absences absences(history);
  std::map<std::string_view, std::vector<Series*>> by_name;
  for (Series& series : history.series) {
    series.presence = absences.is_absent(series) ? Presence::vanished : Presence::current;
    series.absent_since = absences.next_time(*series.last);
    by_name[series.name].push_back(&series);
  }
  for (auto& [name, namesakes] : by_name) {
    std::ranges::sort(namesakes, {}, [](const Series* series) { return series->first->place; });
    link_successors(namesakes);
  }
}

}  // namespace twinbench::harness

#include "tracking/gate.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "tracking/pairings.hpp"

namespace twinbench::harness {
namespace {

/// How long a changed digest or a vanished case is reported: 30 days.
constexpr Timestamp notice_period = Timestamp{30} * 86'400 * 1'000'000;

class Assessor {
 public:
  Assessor(std::span<const Acceptance> acceptances, double threshold, Timestamp now)
      : acceptances_(acceptances), threshold_(threshold), now_(now) {}

  [[nodiscard]] Assessment assess(const Series& series) const {
    Assessment result{&series, Trend(series.values(), series.higher_is_better, threshold_)};
    const bool enough = series.points.size() >= fewest_points_to_judge;
    look_for_slowdown(result, enough);
    const bool is_slower = result.slowdown_stands || result.is_confirmed_slower();
    if (series.presence != Presence::current) {
      result.standing = standing_of_absence(result, is_slower);
      return result;
    }
    result.digest_changed =
        series.digest_change &&
        series.last->place - series.digest_change->after->place <= notice_period &&
        latest_acceptance(series, ChangeKind::digest, series.digest_change->after->time) == nullptr;
    if (series.failing_since != nullptr) {
      result.standing = standing_of_failure(result);
    } else if (is_slower) {
      result.standing = Standing::slower;
    } else if (cannot_tell(result)) {
      result.standing = Standing::disturbed;
    } else if (result.slowdown || !result.confirmed.empty()) {
      result.standing = Standing::accepted;
    } else if (!enough) {
      result.standing = Standing::too_new;
    } else if (result.trend.flips()) {
      result.standing = Standing::unstable;
    }
    return result;
  }

 private:
  [[nodiscard]] const Acceptance* latest_acceptance(const Series& series, ChangeKind change,
                                                    Timestamp earliest) const {
    const Acceptance* latest = nullptr;
    for (const Acceptance& acceptance : acceptances_) {
      if (acceptance.change == change &&
          acceptance.time >= (latest != nullptr ? latest->time : earliest) &&
          acceptance.machine.value_or(series.machine) == series.machine &&
          matches_glob(acceptance.series, series.name)) {
        latest = &acceptance;
      }
    }
    return latest;
  }

  /// Whether a change that first showed at `time` is accepted. If so, it takes the note.
  bool is_accepted(Assessment& result, ChangeKind change, Timestamp time) const {
    const Acceptance* acceptance = latest_acceptance(*result.series, change, time);
    result.note = acceptance != nullptr ? acceptance->note : "";
    return acceptance != nullptr;
  }

  void look_for_slowdown(Assessment& result, bool has_levels) const {
    const Series& series = *result.series;
    result.confirmed = confirmed_slowdown(series, threshold_);
    const Acceptance* acceptance =
        latest_acceptance(series, ChangeKind::slowdown, series.first->place);
    result.accepted = acceptance != nullptr ? std::optional(acceptance->time) : std::nullopt;
    result.slowdown = has_levels ? slowdown_from(result, std::nullopt) : std::nullopt;
    result.slowdown_stands = result.slowdown.has_value();
    if (result.slowdown && acceptance != nullptr) {
      const std::optional<Change> beyond =
          slowdown_from(result, series.first_point_from(acceptance->time));
      result.slowdown_stands = beyond.has_value();
      result.slowdown = beyond ? beyond : result.slowdown;
    }
    if (acceptance != nullptr && (result.slowdown || !result.confirmed.empty()) &&
        !result.slowdown_stands && !result.is_confirmed_slower()) {
      result.note = acceptance->note;
    }
  }

  /// A level that paired rounds have cleared is the new standard, as one that was accepted is.
  static std::optional<Change> slowdown_from(const Assessment& result,
                                             std::optional<std::size_t> from) {
    for (;;) {
      const std::optional<Change> slowdown = result.trend.slowdown(from);
      const auto cleared = slowdown ? point_that_clears(*result.series, *slowdown) : std::nullopt;
      if (cleared <= from) {
        return slowdown;
      }
      from = cleared;
    }
  }

  [[nodiscard]] bool cannot_tell(const Assessment& result) const {
    const Series& series = *result.series;
    if (const Pairing* pairing = result.last_pairing()) {
      return pairing->verdict == Contrast::unclear && pairing->ratio.median > 1 + threshold_ / 2;
    }
    return series.ends_disturbed() &&
           series.points.size() + series.disturbed.size() >= fewest_points_to_judge;
  }

  /// That a series is no longer measured mends nothing.
  Standing standing_of_absence(Assessment& result, bool is_slower) const {
    const Series& series = *result.series;
    if (series.last_passed == nullptr ||
        is_accepted(result, ChangeKind::absence, series.last->time)) {
      return Standing::ended;
    }
    if (series.failing_since != nullptr && !series.passed_since &&
        standing_of_failure(result) == Standing::stopped_passing) {
      return Standing::stopped_passing;
    }
    if (is_slower) {
      return Standing::slower;
    }
    return series.presence == Presence::vanished && now_ - series.absent_since <= notice_period
               ? Standing::vanished
               : Standing::ended;
  }

  Standing standing_of_failure(Assessment& result) const {
    const Series& series = *result.series;
    if (series.last_passed == nullptr ||
        (series.latest.tolerated && series.latest.status == Status::wrong)) {
      return Standing::not_passing;
    }
    return is_accepted(result, ChangeKind::status, series.failing_since->time)
               ? Standing::accepted
               : Standing::stopped_passing;
  }

  std::span<const Acceptance> acceptances_;
  double threshold_;
  Timestamp now_;  // the end of the history, so that a verdict does not depend on the clock
};

}  // namespace

const Pairing* Assessment::last_pairing() const {
  const std::vector<PairedPoint>& paired = series->paired;
  return !paired.empty() && paired.back().occasion == series->last ? &paired.back().pairing
                                                                   : nullptr;
}

bool Assessment::is_judged() const {
  return series->presence == Presence::current && series->points.size() >= fewest_points_to_judge;
}

std::vector<Acceptance> Assessment::to_accept() const {
  std::vector<Acceptance> entries;
  const auto add = [&](ChangeKind change, const Occasion* occasion) {
    entries.push_back({series->name, change, occasion->time});
    if (!series->machine.empty()) {
      entries.back().machine = series->machine;
    }
  };
  if (standing == Standing::slower) {
    add(ChangeKind::slowdown, is_confirmed_slower()
                                  ? confirmed.back().occasion
                                  : series->points[trend.levels().back().begin].occasion);
  } else if (standing == Standing::stopped_passing) {
    add(ChangeKind::status, series->failing_since);
  } else if (standing == Standing::vanished) {
    add(ChangeKind::absence, series->last);
  }
  if (digest_changed) {
    add(ChangeKind::digest, series->digest_change->after);
  }
  return entries;
}

std::vector<Assessment> assess(const History& history, std::span<const Acceptance> acceptances,
                               double threshold) {
  Timestamp now = 0;
  for (const Series& series : history.series) {
    now = std::max(now, series.last->place);
  }
  const Assessor assessor(acceptances, threshold, now);
  std::vector<Assessment> assessments;
  assessments.reserve(history.series.size());
  for (const Series& series : history.series) {
    assessments.push_back(assessor.assess(series));
  }
  return assessments;
}

int gate_exit_code(std::span<const Assessment> assessments, bool allow_new) {
  if (std::ranges::any_of(assessments, &Assessment::fails)) {
    return exit_finding;
  }
  if (std::ranges::count(assessments, Standing::disturbed, &Assessment::standing) > 0) {
    return exit_could_not;
  }
  return allow_new || std::ranges::any_of(assessments, &Assessment::is_judged) ? exit_ok
                                                                               : exit_could_not;
}

}  // namespace twinbench::harness

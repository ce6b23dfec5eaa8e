#include "tracking/gate.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/text.hpp"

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
    const bool slowdown_accepted = enough && look_for_slowdown(result);
    if (series.presence != Presence::current) {
      const bool news = series.presence == Presence::vanished && series.last_passed != nullptr &&
                        now_ - series.absent_since <= notice_period &&
                        !is_accepted(result, ChangeKind::absence, series.last->time);
      result.standing = news ? Standing::vanished : Standing::ended;
      // That an imported series has gone is only a guess, which must not clear a slowdown.
      if (news && series.last->suite.empty() && result.slowdown && !slowdown_accepted) {
        result.standing = Standing::slower;
      }
      return result;
    }
    result.digest_changed =
        series.digest_change &&
        series.last->time - series.digest_change->after->time <= notice_period &&
        latest_acceptance(series, ChangeKind::digest, series.digest_change->after->time) == nullptr;
    if (series.failing_since != nullptr) {
      result.standing = standing_of_failure(result);
    } else if (result.slowdown && !slowdown_accepted) {
      result.standing = Standing::slower;
    } else if (series.ends_disturbed() &&
               series.points.size() + series.disturbed.size() >= fewest_points_to_judge) {
      result.standing = Standing::disturbed;
    } else if (result.slowdown) {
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

  /// Returns whether all of the slowdown is accepted.
  bool look_for_slowdown(Assessment& result) const {
    const Series& series = *result.series;
    result.slowdown = result.trend.slowdown();
    const Acceptance* acceptance =
        result.slowdown ? latest_acceptance(series, ChangeKind::slowdown, series.first->time)
                        : nullptr;
    if (acceptance == nullptr) {
      return false;
    }
    const auto point = std::ranges::partition_point(series.points, [&](const SeriesPoint& one) {
      return one.occasion->time < acceptance->time;
    });
    if (const std::optional<Change> beyond = result.trend.slowdown(point - series.points.begin())) {
      result.slowdown = beyond;
      return false;
    }
    result.note = acceptance->note;
    return true;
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
    add(ChangeKind::slowdown, series->points[trend.levels().back().begin].occasion);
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
    now = std::max(now, series.last->time);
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

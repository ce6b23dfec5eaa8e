#include "report/tracking_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "report/quantities.hpp"

namespace twinbench::harness {
namespace {

std::string describe_failure(const Series& series) {
  const std::string since =
      series.last_passed != nullptr
          ? " first " + describe_moment(*series.last_passed, *series.failing_since)
          : ", and has never passed";
  return fmt::format("{}{}{}{}", status_name(series.latest.status), since,
                     series.latest.reason.empty() ? "" : ": ", series.latest.reason);
}

std::string describe_disturbance(const Series& series) {
  const Timestamp last_sound = series.points.empty() ? 0 : series.points.back().occasion->time;
  const auto runs = std::ranges::count_if(series.disturbed, [&](const DisturbedPoint& point) {
    return point.occasion->time >= last_sound;
  });
  return fmt::format(
      "cannot tell, since the rounds of its last {} stayed flagged {}, unlike those before",
      runs == 1 ? "run" : count_of(runs, "run"), join(series.disturbed.back().flags, " and "));
}

}  // namespace

std::string format_change(double ratio) {
  return fmt::format("{:+.1f}%", 100 * (ratio - 1));
}

std::string short_hash(const std::string& text) {
  constexpr std::size_t length = 10;
  return text.find_first_not_of("0123456789abcdef") == std::string::npos ? text.substr(0, length)
                                                                         : text;
}

std::string format_paired_change(const Estimate& ratio) {
  return format_change(ratio.median) +
         (ratio.low && ratio.high
              ? fmt::format(" [{}, {}]", format_change(*ratio.low), format_change(*ratio.high))
              : "");
}

std::string describe_culprit(const Culprit& culprit) {
  constexpr std::size_t most_listed = 4;
  const std::vector<std::string>& candidates = culprit.candidates;
  if (!culprit.commit.empty()) {
    return fmt::format("caused by commit {} \"{}\"", culprit.commit, culprit.subject);
  }
  if (candidates.size() == 1) {
    return "but new rounds did not confirm that of its only commit";
  }
  if (candidates.empty() || candidates.size() > most_listed) {
    return fmt::format("and no single one of its {} could be shown to have done it",
                       count_of(candidates.size(), "commit"));
  }
  std::vector<std::string> names(candidates.size());
  std::ranges::transform(candidates, names.begin(), short_hash);
  return "and the rounds cannot tell which commit did it: " + join(names, " or ");
}

std::string describe_machine_change(const Assessment& assessment, double threshold) {
  const Pairing* pairing = assessment.last_pairing();
  if (pairing == nullptr || pairing->seen < 1 + threshold ||
      (pairing->verdict != Contrast::same && pairing->verdict != Contrast::faster)) {
    return "";
  }
  return fmt::format("{} tonight, but {}, so it is the machine", format_change(pairing->seen),
                     pairing->ratio.low ? "no slower than the last good commit in paired rounds"
                                        : "the code has not changed");
}

std::vector<std::string> describe_left_out(const History& history) {
  std::vector<std::string> notes;
  if (history.of_other_branches > 0) {
    notes.push_back(
        fmt::format("It leaves out {} of other branches; --branch follows one of those.",
                    count_of(history.of_other_branches, "run")));
  }
  if (!history.uncommitted.empty()) {
    notes.push_back(fmt::format("It leaves out {} of uncommitted code; run --against judges that.",
                                count_of(history.uncommitted.size(), "run")));
  }
  return notes;
}

std::string format_series_value(const Series& series, double value) {
  return series.unit == seconds_unit
             ? format_time({value})
             : fmt::format("{:.5g}{}{}", value, series.unit.empty() ? "" : " ", series.unit);
}

std::string commit_range(const Occasion& before, const Occasion& after) {
  return before.commit.empty() || after.commit.empty()
             ? ""
             : short_hash(before.commit) + ".." + short_hash(after.commit);
}

std::string describe_moment(const Occasion& before, const Occasion& after) {
  const std::string range = commit_range(before, after);
  const std::string where =
      before.commit == after.commit ? "same commit, " + short_hash(after.commit) : range;
  return "on " + format_date(after.time) + (range.empty() ? "" : " (" + where + ")");
}

std::string describe_change(const Series& series, const Change& change) {
  const Occasion& after = *series.points[change.index].occasion;
  if (change.gradual) {  // no one commit did it
    return fmt::format("{} gradually, by {}", format_change(change.ratio), format_date(after.time));
  }
  std::vector<std::string> marked;
  for (const Mark& mark : series.marks) {
    if (mark.index == change.index) {
      marked.push_back(mark.transition.what);
    }
  }
  return fmt::format("{} {}{}", format_change(change.ratio),
                     describe_moment(*series.points[change.index - 1].occasion, after),
                     marked.empty() ? "" : ", with a change of " + join(marked, " and "));
}

std::string describe_transition(const Transition& transition) {
  const auto shown = [](const std::string& text) {
    return text.empty() ? "none" : short_hash(text);
  };
  return fmt::format("{} changed {}: {} to {}", transition.what,
                     describe_moment(*transition.before, *transition.after), shown(transition.from),
                     shown(transition.to));
}

std::string describe_conditions(const Series& series) {
  return series.machine + (series.machine.empty() ? "" : "; ") + series.method;
}

std::string describe_standing(const Assessment& assessment) {
  const Series& series = *assessment.series;
  const Trend& trend = assessment.trend;
  std::vector<std::string> parts;
  if (series.presence != Presence::current) {
    parts.push_back(fmt::format(
        "last measured on {}{}", format_date(series.last->time),
        series.presence == Presence::replaced ? ", and continued in another series" : ""));
  }
  if (series.failing_since != nullptr) {
    parts.push_back(describe_failure(series));
  } else if (!assessment.confirmed.empty() &&
             (assessment.is_confirmed_slower() || !assessment.slowdown_stands)) {
    const PairedPoint& first = assessment.confirmed.front();
    parts.push_back(
        fmt::format("{} in paired rounds on {}, {}", format_paired_change(first.pairing.ratio),
                    format_date(first.occasion->time), describe_culprit(first.pairing.culprit)));
  } else if (assessment.standing == Standing::disturbed && assessment.last_pairing() != nullptr) {
    parts.push_back(fmt::format("cannot tell, since paired rounds gave {}; raise --budget",
                                format_paired_change(assessment.last_pairing()->ratio)));
  } else if (assessment.standing == Standing::disturbed) {
    parts.push_back(describe_disturbance(series));
  } else if (assessment.slowdown) {
    parts.push_back(describe_change(series, *assessment.slowdown));
  } else if (assessment.standing == Standing::too_new) {
    parts.push_back(
        fmt::format("{} of the {} points needed", series.points.size(), fewest_points_to_judge));
  }
  if (const std::optional<Flips>& flips = trend.flips()) {
    parts.push_back(fmt::format("it flips between {} and {}",
                                format_series_value(series, trend.value_at(flips->low)),
                                format_series_value(series, trend.value_at(flips->high))));
  }
  if (!assessment.note.empty()) {
    parts.push_back("accepted: " + assessment.note);
  }
  return join(parts, "; ");
}

Cell standing_cell(Standing standing) {
  Cell cell{std::string(standing_names.at(static_cast<std::size_t>(standing))), Style::dim};
  std::ranges::replace(cell.text, '_', ' ');
  if (standing <= Standing::unstable) {
    cell.style = standing <= Standing::slower ? Style::bad : Style::warning;
  }
  return cell;
}

std::string count_standings(std::span<const Assessment> assessments) {
  std::map<Standing, std::size_t> counts;
  for (const Assessment& assessment : assessments) {
    ++counts[assessment.standing];
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [standing, count] : counts) {
    parts.push_back(fmt::format("{} {}", count, standing_cell(standing).text));
  }
  return fmt::format("{} series{}{}.", assessments.size(), parts.empty() ? "" : ": ",
                     join(parts, ", "));
}

}  // namespace twinbench::harness

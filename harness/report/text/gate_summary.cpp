#include "report/text/gate_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/errors.hpp"
#include "report/tracking_words.hpp"

namespace twinbench::harness {

ChangeSummary gate_summary(const History& history, std::span<const Assessment> assessments,
                           double threshold, int exit_code) {
  std::map<std::string_view, std::size_t> namesakes;
  for (const Assessment& assessment : assessments) {
    namesakes[assessment.series->name] += assessment.standing == Standing::ended ? 0 : 1;
  }
  const bool any_judged = std::ranges::any_of(assessments, &Assessment::is_judged);
  std::multimap<Standing, Row> rows;
  for (const Assessment& assessment : assessments) {
    const Series& series = *assessment.series;
    const Cell name{namesakes[series.name] > 1
                        ? fmt::format("{} [{}]", series.name, describe_conditions(series))
                        : series.name};
    if (assessment.standing < (any_judged ? Standing::steady : Standing::too_new)) {
      rows.emplace(assessment.standing,
                   Row{standing_cell(assessment.standing), name, {describe_standing(assessment)}});
    }
    if (const std::string detail = describe_machine_change(assessment, threshold);
        !detail.empty()) {
      rows.emplace(Standing::unstable, Row{{"machine", Style::warning}, name, {detail}});
    }
    if (assessment.digest_changed) {
      rows.emplace(
          Standing::vanished,
          Row{{"other bits", Style::warning}, name, {describe_transition(*series.digest_change)}});
    }
  }

  ChangeSummary summary{.rows = {{{"finding"}, {"series"}, {"detail"}}},
                        .notes = {count_standings(assessments)}};
  for (auto& [standing, row] : rows) {
    summary.rows.push_back(std::move(row));
  }
  std::ranges::move(describe_left_out(history), std::back_inserter(summary.notes));
  const std::string too_little =
      fmt::format("Too little history to judge: no series that is still measured has {} points.",
                  fewest_points_to_judge);
  if (exit_code == exit_finding) {
    summary.headline = fmt::format("The check fails on {} series.",
                                   std::ranges::count_if(assessments, &Assessment::fails));
    summary.style = Style::bad;
    summary.notes.emplace_back(
        "To accept a known change: twinbench check --accept SERIES --note TEXT");
  } else if (const auto disturbed =
                 std::ranges::count(assessments, Standing::disturbed, &Assessment::standing);
             disturbed > 0) {
    summary.headline =
        fmt::format("The check cannot tell for {} series, whose rounds were disturbed.", disturbed);
    summary.style = Style::warning;
    summary.notes.emplace_back(
        "Run again when the machine is quiet, or use run --against, whose rounds are paired.");
  } else if (any_judged) {
    summary.headline = fmt::format("The check passes, at a threshold of {:g}%.", 100 * threshold);
    summary.style = Style::good;
  } else {
    summary.headline = too_little;
    summary.style = Style::warning;
    summary.notes.emplace_back(exit_code == exit_ok
                                   ? "It passes because of --allow-new."
                                   : "If the store was lost, restore it; if the history has "
                                     "just begun, give --allow-new.");
  }
  return summary;
}

}  // namespace twinbench::harness

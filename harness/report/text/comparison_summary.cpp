#include "report/text/comparison_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "report/quantities.hpp"

namespace twinbench::harness {
namespace {

Cell contrast_cell(Contrast contrast) {
  constexpr std::array styles{Style::bad,     Style::bad, Style::warning, Style::good,
                              Style::warning, Style::dim, Style::dim};
  const auto index = static_cast<std::size_t>(contrast);
  Cell cell{std::string(contrast_names.at(index)), styles.at(index)};
  std::ranges::replace(cell.text, '_', ' ');
  return cell;
}

Row compared_row(const ComparedCase& one) {
  const auto time = [](const std::optional<Timing>& timing) {
    return Cell{timing ? format_time({timing->estimate.median}) : ""};
  };
  std::string ratio = one.ratio ? fmt::format("{:.3f}", one.ratio->median) : "";
  if (one.ratio && one.ratio->low && one.ratio->high) {
    ratio += fmt::format(" [{:.3f}, {:.3f}]", *one.ratio->low, *one.ratio->high);
  }
  std::vector<std::string> remarks;
  if (!one.reason.empty()) {
    remarks.push_back(one.reason);
  }
  if (one.contrast == Contrast::unclear) {
    remarks.push_back(fmt::format("about {} rounds would tell", one.rounds_needed));
  }
  if (one.digest_changed) {
    remarks.emplace_back("its digest changed");
  }
  return {contrast_cell(one.contrast), {one.name}, time(one.before), time(one.after), {ratio},
          {join(remarks, "; ")}};
}

}  // namespace

ChangeSummary comparison_summary(const Comparison& comparison) {
  std::map<Contrast, std::vector<Row>> groups;
  std::size_t rounds_needed = 0;
  for (const ComparedCase& one : comparison.cases) {
    groups[one.contrast].push_back(compared_row(one));
    rounds_needed = std::max(rounds_needed, one.rounds_needed);
  }
  ChangeSummary summary{
      .style = comparison.has_finding() ? Style::bad : Style::bold,
      .rows = {{{"verdict"}, {"case"}, {"before"}, {"after"}, {"ratio"}, {"remarks"}}}};
  std::vector<std::string> counts;
  for (auto& [contrast, rows] : groups) {
    counts.push_back(fmt::format("{} {}", rows.size(), contrast_cell(contrast).text));
    std::ranges::move(rows, std::back_inserter(summary.rows));
  }
  for (const auto& [word, names] :
       {std::pair{"added", &comparison.added}, std::pair{"missing", &comparison.missing}}) {
    if (!names->empty()) {
      counts.push_back(fmt::format("{} {}", names->size(), word));
    }
    for (const std::string& name : *names) {
      summary.rows.push_back({{word, Style::warning}, {name}, {}, {}, {}, {}});
    }
  }
  summary.headline =
      fmt::format("From {} to {}: {}.", comparison.before, comparison.after, join(counts, ", "));
  summary.notes.push_back(fmt::format(
      "A ratio is the {} time after over before; a change counts from {:g}%. The intervals hold "
      "together at 95%.",
      time_name(comparison.options.time), 100 * comparison.options.threshold));
  std::ranges::copy(comparison.cautions, std::back_inserter(summary.notes));
  if (!comparison.options.paired) {
    summary.notes.emplace_back(
        "They leave out the machine's drift between the runs, which run --against cancels.");
  }
  if (comparison.has_disturbed_case()) {
    summary.notes.emplace_back(
        "It cannot tell where the rounds were disturbed. Run again when the machine is quiet, or "
        "use run --against, whose rounds are paired.");
  }
  if (rounds_needed > 0) {
    summary.notes.push_back(
        fmt::format("To settle what is unclear, {} with --set measure.rounds={}",
                    comparison.options.paired ? "run again" : "repeat both runs", rounds_needed));
  }
  return summary;
}

}  // namespace twinbench::harness

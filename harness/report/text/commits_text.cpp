#include "report/text/commits_text.hpp"

#include <fmt/format.h>

#include "report/tracking_words.hpp"

namespace twinbench::harness {

std::string format_bisection(const Bisection& found, const Painter& paint) {
  const ComparedCase& whole = found.whole;
  std::string text;
  if (whole.contrast == Contrast::stopped_passing) {
    text = fmt::format("{} stopped passing, {}. It is {}.", whole.name,
                       describe_culprit(found.culprit), whole.reason);
  } else if (whole.contrast == Contrast::slower) {
    text = fmt::format("{} changed by {}, {}.", whole.name, format_paired_change(*found.ratio),
                       describe_culprit(found.culprit));
  } else if (whole.contrast == Contrast::not_compared) {
    text = fmt::format("The commits cannot be compared. For {}: {}", whole.name, whole.reason);
  } else {
    text = fmt::format("{}. The largest change is {}, in {}.",
                       whole.contrast == Contrast::unclear
                           ? "The rounds cannot tell whether BAD is slower; raise --budget"
                           : "No case is slower at BAD than at GOOD",
                       format_paired_change(*whole.ratio), whole.name);
  }
  return paint(text, found.culprit.commit.empty() ? Style::warning : Style::bold) + '\n';
}

std::string format_backfill(std::span<const BackfilledCommit> commits, const Painter& paint) {
  std::vector<Row> rows{{{"commit"}, {"outcome"}, {"run"}, {"subject"}}};
  for (const BackfilledCommit& one : commits) {
    rows.push_back({{short_hash(one.commit)},
                    {one.outcome, one.run.empty() ? Style::warning : Style::plain},
                    {one.run},
                    {one.subject}});
  }
  return format_table(rows, paint);
}

}  // namespace twinbench::harness

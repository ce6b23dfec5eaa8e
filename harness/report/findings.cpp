#include "report/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "report/labels.hpp"
#include "report/quantities.hpp"

namespace twinbench::harness {
namespace {

std::string format_calls(double calls) {
  constexpr double most_in_full = 1e4;
  if (calls == 1) {
    return "the first call";
  }
  return (calls < most_in_full ? format_number(calls) : format_brief(calls)) + " calls";
}

class FindingsWriter {
 public:
  FindingsWriter(const Sweep& sweep, const SweepComparison& comparison)
      : axis_(sweep.axis), comparison_(comparison) {
    for (const SweepStep& step : comparison.steps) {
      by_winner_[step.versus.winner()].push_back(step.value);
    }
  }

  Answer tell(std::string_view opening) {
    const SweepStep& best = *std::ranges::max_element(
        comparison_.steps, {}, [](const SweepStep& step) { return step.versus.ratio.median; });
    std::vector<std::string> evidence;
    const auto first_win = std::ranges::find(
        comparison_.steps, Winner::gpu, [](const SweepStep& step) { return step.versus.winner(); });
    if (first_win != comparison_.steps.end() && &*first_win != &best) {
      evidence.push_back(describe(*first_win));
    }
    evidence.push_back(describe(best));
    if (std::ranges::any_of(comparison_.steps,
                            [](const SweepStep& step) { return !step.versus.ratio.low; })) {
      evidence.emplace_back("With fewer than six rounds there are no intervals to support this.");
    }
    return {fmt::format("{}, {}.", opening, axis_.empty() ? lone_verdict() : verdict()), evidence};
  }

 private:
  [[nodiscard]] std::string lone_verdict() const {
    const Winner winner = comparison_.steps.front().versus.winner();
    if (winner == Winner::neither) {
      return "the devices cannot be told apart";
    }
    return winner == Winner::gpu ? "the GPU wins" : "the CPU wins";
  }

  [[nodiscard]] std::string span_of(double first, double last) const {
    return first == last
               ? fmt::format("{}={}", axis_, format_number(first))
               : fmt::format("{} from {} to {}", axis_, format_number(first), format_number(last));
  }

  [[nodiscard]] std::string describe(const Crossing& crossing) const {
    const Estimate& value = crossing.value;
    return fmt::format(
        "the {} takes the lead between {}={} and {}, near {}{}",
        crossing.above.versus.winner() == Winner::gpu ? "GPU" : "CPU", axis_,
        format_number(crossing.below.value), format_number(crossing.above.value),
        format_brief(value.median),
        value.low ? fmt::format(" [{}, {}]", format_brief(*value.low), format_brief(*value.high))
                  : "");
  }

  std::string verdict() {
    std::vector<std::string> parts;
    parts.reserve(comparison_.crossings.size());
    for (const Crossing& crossing : comparison_.crossings) {
      parts.push_back(describe(crossing));
    }
    std::vector<double> ties = by_winner_[Winner::neither];
    std::erase_if(ties, [&](double value) {
      return std::ranges::any_of(comparison_.crossings, [&](const Crossing& crossing) {
        return crossing.below.value < value && value < crossing.above.value;
      });
    });
    const std::string range =
        span_of(comparison_.steps.front().value, comparison_.steps.back().value);
    const std::vector<double>& wins = by_winner_[Winner::gpu];
    if (ties.size() == comparison_.steps.size()) {
      return "the devices cannot be told apart in the range tried, " + range;
    }
    if (wins.empty()) {
      parts.push_back("the GPU never wins in the range tried, " + range);
    } else if (parts.empty()) {
      parts.push_back(ties.empty() ? "the GPU wins throughout the range tried, " + range
                                   : "the GPU wins for " + span_of(wins.front(), wins.back()));
    }
    if (!ties.empty()) {
      std::vector<std::string> values(ties.size());
      std::ranges::transform(ties, values.begin(), format_number);
      parts.push_back(
          fmt::format("the devices cannot be told apart at {}={}", axis_, join(values, ", ")));
    }
    return join(parts, "; ");
  }

  [[nodiscard]] std::string describe(const SweepStep& step) const {
    const DeviceComparison& versus = step.versus;
    std::string text =
        fmt::format("{}{} is {} as fast as {}",
                    axis_.empty() ? "" : "At " + span_of(step.value, step.value) + ", ",
                    full_case_label(versus.gpu->first()), format_ratio(versus.ratio),
                    full_case_label(versus.cpu->first()));
    if (versus.gpu->cases.size() > 1) {
      text += fmt::format(", from {} to {} by seed", format_ratio({versus.least_seed}),
                          format_ratio({versus.greatest_seed}));
    }
    if (versus.winner() != Winner::gpu) {
      return text + '.';
    }
    text += ", and repays its setup after " + format_calls(versus.calls_to_repay());
    if (const double start = versus.gpu->start; start > 0) {
      text += fmt::format(", or {} with the GPU's start of {}",
                          format_calls(versus.calls_to_repay(start)), format_time({start}));
    }
    return text + '.';
  }

  const std::string& axis_;
  const SweepComparison& comparison_;
  std::map<Winner, std::vector<double>> by_winner_;
};

}  // namespace

std::vector<Finding> make_findings(const RunAnalysis& analysis) {
  std::vector<Finding> findings;
  for (std::size_t index = 0; index < analysis.sweeps.size(); ++index) {
    const auto& [sweep, compute, total] = analysis.sweeps[index];
    if (!compute.steps.empty() && !total.steps.empty()) {
      const std::size_t seeds = sweep.stops.front().point->seeds;
      findings.push_back({index,
                          sweep_title(sweep, analysis.run.header) +
                              (seeds > 1 ? fmt::format(", {} seeds pooled", seeds) : ""),
                          {FindingsWriter(sweep, compute).tell("Without transfers"),
                           FindingsWriter(sweep, total).tell("With transfers")}});
    }
  }
  return findings;
}

std::string sweep_title(const Sweep& sweep, const RunHeader& header) {
  std::string title = subject_label(sweep.example(), sweep.fixed);
  title += sweep.axis.empty() ? "" : ", against " + sweep.axis;
  if (const std::size_t own = sweep.example().machine; own < header.machines.size()) {
    const std::string hardware = hardware_of(header.machines[own]);
    const auto differs = [&](const Machine& other) { return hardware_of(other) != hardware; };
    title += std::ranges::any_of(header.machines, differs) ? ", on " + hardware : "";
  }
  return title;
}

std::vector<std::string> summarise_flags(const RunRecord& run) {
  std::map<std::string, std::pair<std::size_t, std::string>> kinds;
  for (const CaseRecord& record : run.cases) {
    for (const Flag& flag : record.flags) {
      auto& [count, example] = kinds[flag.kind];
      if (++count == 1) {
        example = fmt::format("{}: {}", record.name, describe_flag(flag, record));
      }
    }
  }
  std::vector<std::string> sentences;
  sentences.reserve(kinds.size());
  for (const auto& [kind, found] : kinds) {
    sentences.push_back(fmt::format("{} flagged {}{} {}.", count_of(found.first, "case"), kind,
                                    found.first > 1 ? ", such as" : ",", found.second));
  }
  if (std::ranges::any_of(run.header.machines, [](const Machine& machine) {
        return std::ranges::any_of(machine.limits, &Limit::disturbed);
      })) {
    sentences.emplace_back(
        "Something else was running while the limits were measured, so the shares of them may be "
        "too high.");
  }
  return sentences;
}

std::vector<std::string> notes_on_times(const RunRecord& run) {
  std::set<std::string> notes;
  const bool any_named =
      std::ranges::any_of(run.cases, [](const CaseRecord& one) { return !one.baseline.empty(); });
  for (const CaseRecord& record : run.cases) {
    if (record.speedup && record.baseline.empty()) {
      notes.insert(fmt::format("{} baseline is the fastest CPU case that passed at its point.",
                               any_named ? "Every other" : "Each"));
    } else if (!record.baseline.empty() && record.seconds) {
      notes.insert(fmt::format(
          "A study's baseline for {} is {}; where that did not pass, there are no ratios.",
          record.problem, record.baseline));
    }
    if (!record.no_device_time.empty()) {
      notes.insert(fmt::format("There is no device time for {}: {}.", record.implementation,
                               record.no_device_time));
    }
  }
  return {notes.begin(), notes.end()};
}

}  // namespace twinbench::harness

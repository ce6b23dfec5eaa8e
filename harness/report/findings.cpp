#include "report/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "report/figures.hpp"
#include "report/labels.hpp"

namespace twinbench::harness {
namespace {

std::string format_calls(double calls) {
  constexpr double most_in_full = 1e4;
  if (calls == 1) {
    return "the first call";
  }
  return (calls < most_in_full ? format_number(calls) : format_count(calls)) + " calls";
}

class Narrator {
 public:
  Narrator(const Sweep& sweep, const Contest& contest) : axis_(sweep.axis), contest_(contest) {
    for (const Bout& bout : contest.bouts) {
      by_winner_[bout.duel.winner()].push_back(bout.value);
    }
  }

  Answer tell(std::string_view opening) {
    const Bout& best = *std::ranges::max_element(
        contest_.bouts, {}, [](const Bout& bout) { return bout.duel.ratio.median; });
    std::vector<std::string> evidence;
    const auto first_win = std::ranges::find(contest_.bouts, Winner::gpu,
                                             [](const Bout& bout) { return bout.duel.winner(); });
    if (first_win != contest_.bouts.end() && &*first_win != &best) {
      evidence.push_back(describe(*first_win));
    }
    evidence.push_back(describe(best));
    if (std::ranges::any_of(contest_.bouts,
                            [](const Bout& bout) { return !bout.duel.ratio.low; })) {
      evidence.emplace_back("With fewer than six rounds there are no intervals to support this.");
    }
    return {fmt::format("{}, {}.", opening, axis_.empty() ? lone_verdict() : verdict()),
            join(evidence, " ")};
  }

 private:
  [[nodiscard]] std::string lone_verdict() const {
    const Winner winner = contest_.bouts.front().duel.winner();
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
        crossing.above.duel.winner() == Winner::gpu ? "GPU" : "CPU", axis_,
        format_number(crossing.below.value), format_number(crossing.above.value),
        format_brief(value.median),
        value.low ? fmt::format(" [{}, {}]", format_brief(*value.low), format_brief(*value.high))
                  : "");
  }

  std::string verdict() {
    std::vector<std::string> parts;
    parts.reserve(contest_.crossings.size());
    for (const Crossing& crossing : contest_.crossings) {
      parts.push_back(describe(crossing));
    }
    std::vector<double> ties = by_winner_[Winner::neither];
    std::erase_if(ties, [&](double value) {
      return std::ranges::any_of(contest_.crossings, [&](const Crossing& crossing) {
        return crossing.below.value < value && value < crossing.above.value;
      });
    });
    const std::string range = span_of(contest_.bouts.front().value, contest_.bouts.back().value);
    const std::vector<double>& wins = by_winner_[Winner::gpu];
    if (ties.size() == contest_.bouts.size()) {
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

  [[nodiscard]] std::string describe(const Bout& bout) const {
    const Duel& duel = bout.duel;
    std::string text =
        fmt::format("{}{} is {} as fast as {}",
                    axis_.empty() ? "" : "At " + span_of(bout.value, bout.value) + ", ",
                    full_case_label(duel.gpu->first()), format_ratio(duel.ratio),
                    full_case_label(duel.cpu->first()));
    if (duel.gpu->cases.size() > 1) {
      text += fmt::format(", from {} to {} by seed", format_ratio({duel.least_seed}),
                          format_ratio({duel.greatest_seed}));
    }
    if (duel.winner() != Winner::gpu) {
      return text + '.';
    }
    text += ", and repays its setup after " + format_calls(duel.calls_to_repay());
    if (const double start = duel.gpu->start; start > 0) {
      text += fmt::format(" (after {} with the {} of starting the GPU)",
                          format_calls(duel.calls_to_repay(start)), format_time({start}));
    }
    return text + '.';
  }

  const std::string& axis_;
  const Contest& contest_;
  std::map<Winner, std::vector<double>> by_winner_;
};

}  // namespace

std::vector<Finding> make_findings(const RunAnalysis& analysis) {
  std::vector<Finding> findings;
  for (std::size_t index = 0; index < analysis.sweeps.size(); ++index) {
    const auto& [sweep, compute, total] = analysis.sweeps[index];
    if (!compute.bouts.empty() && !total.bouts.empty()) {
      const std::size_t seeds = sweep.stops.front().point->seeds;
      findings.push_back({index,
                          sweep_title(sweep, analysis.run.header) +
                              (seeds > 1 ? fmt::format(", {} seeds pooled", seeds) : ""),
                          {Narrator(sweep, compute).tell("Without transfers"),
                           Narrator(sweep, total).tell("With transfers")}});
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

}  // namespace twinbench::harness

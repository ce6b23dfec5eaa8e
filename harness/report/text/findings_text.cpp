#include "report/text/findings_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "report/settings_findings.hpp"

namespace twinbench::harness {
namespace {

/// `text` in lines of at most 100 characters, unless a word is longer.
std::string wrap(const std::string& text, std::size_t indent, Style style, const Painter& paint) {
  constexpr std::size_t width = 100;
  std::string wrapped;
  for (const std::string& line : break_lines(text, width - indent)) {
    wrapped += std::string(indent, ' ') + paint(line, style) + '\n';
  }
  return wrapped;
}

constexpr std::size_t most_findings_shown = 20;

std::string format_answer(const Answer& answer, const Painter& paint) {
  std::string text = wrap(answer.verdict, 2, Style::plain, paint);
  for (const std::string& sentence : answer.evidence) {
    text += wrap(sentence, 4, Style::dim, paint);
  }
  return text;
}

}  // namespace

std::string format_best_settings(const RunRecord& run, const Painter& paint) {
  const std::vector<BestSettings> all = best_settings(run);
  std::string text =
      all.empty() ? "" : '\n' + paint("Which settings are best?", Style::bold) + '\n';
  for (const BestSettings& best : std::span(all).first(std::min(all.size(), most_findings_shown))) {
    text += '\n' + paint(settings_subject(best), Style::bold) + '\n';
    text +=
        best.has_winner ? "  settings: " + paint(values_as_yaml(best.example.settings)) + '\n' : "";
    text += format_answer(describe_best(best), paint);
  }
  if (all.size() > most_findings_shown) {
    text += fmt::format("\n`twinbench report` has {} more.\n", all.size() - most_findings_shown);
  }
  return text;
}

std::string format_findings(const RunRecord& run, const Painter& paint) {
  const std::vector<Finding> findings = make_findings(RunAnalysis(run));
  std::string text =
      findings.empty() ? "" : '\n' + paint("Is the GPU worth it?", Style::bold) + '\n';
  for (const Finding& finding :
       std::span(findings).first(std::min(findings.size(), most_findings_shown))) {
    text += '\n' + paint(finding.subject, Style::bold) + '\n';
    for (const Answer& answer : finding.answers) {
      text += format_answer(answer, paint);
    }
  }
  if (findings.size() > most_findings_shown) {
    text +=
        fmt::format("\n`twinbench report` has {} more.\n", findings.size() - most_findings_shown);
  }
  return text;
}

}  // namespace twinbench::harness

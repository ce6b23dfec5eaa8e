// Two runs side by side, case by case.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "record/record.hpp"
#include "tracking/trend.hpp"

namespace twinbench::harness {

struct ComparedCase {
  std::string name;  ///< with the seed, where the runs have several
  Contrast contrast = Contrast::not_compared;
  std::optional<Timing> before{};
  std::optional<Timing> after{};
  std::optional<Estimate> ratio{};  ///< after over before
  std::size_t rounds_needed = 0;    ///< to settle one that is unclear
  bool digest_changed = false;
  std::string reason{};
};

struct CompareOptions {
  double threshold = default_threshold;
  TimeKind time = TimeKind::compute;
  bool paired = false;       ///< the runs took their rounds in turns
  bool any_machine = false;  ///< compare across kinds of machine
  std::size_t looks = 1;     ///< how often a case may have been judged while its rounds went on
};

struct Comparison {
  std::string before;  ///< what to call each side
  std::string after;
  CompareOptions options;
  std::vector<ComparedCase> cases{};
  std::vector<std::string> added{};
  std::vector<std::string> missing{};
  std::vector<std::string> cautions{};

  /// Whether a case is slower, or has stopped passing.
  [[nodiscard]] bool has_finding() const;

  [[nodiscard]] bool has_disturbed_case() const;

  /// Whether no case could be compared.
  [[nodiscard]] bool tells_nothing() const;
};

/// What an interval of the ratio of two times says.
Contrast contrast_of(const Estimate& ratio, double threshold);

/// The probability with which each of so many intervals may miss.
double miss_for(std::size_t intervals);

/// All the intervals together hold with probability 95%, by Bonferroni's correction.
Comparison compare_runs(const RunRecord& before, const RunRecord& after,
                        const CompareOptions& options);

/// Throws `InputError`, with the reason, if the comparison of these runs tells nothing.
void require_comparable(const Comparison& comparison, const RunRecord& before,
                        const RunRecord& after);

}  // namespace twinbench::harness

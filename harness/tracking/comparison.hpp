// Two runs side by side, case by case.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "record/record.hpp"
#include "tracking/trend.hpp"

namespace twinbench::harness {

/// The gravest first.
enum class Contrast : std::uint8_t {
  stopped_passing,
  slower,
  disturbed,  ///< too many rounds of one side are flagged for anything to be told
  faster,
  unclear,
  same,  ///< any change is below the threshold
  not_compared,
};

inline constexpr std::array<std::string_view, 7> contrast_names{
    "stopped_passing", "slower", "disturbed", "faster", "unclear", "same", "not_compared"};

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
};

struct Comparison {
  std::string before;  ///< what to call each side
  std::string after;
  CompareOptions options;
  std::vector<ComparedCase> cases{};
  std::vector<std::string> added{};
  std::vector<std::string> missing{};

  /// Whether a case is slower, or has stopped passing.
  [[nodiscard]] bool has_finding() const;

  [[nodiscard]] bool has_disturbed_case() const;

  /// Whether no case could be compared.
  [[nodiscard]] bool tells_nothing() const;
};

/// All the intervals together hold with probability 95%, by Bonferroni's correction.
Comparison compare_runs(const RunRecord& before, const RunRecord& after,
                        const CompareOptions& options);

/// Throws `InputError`, with the reason, if the comparison of these runs tells nothing.
void require_comparable(const Comparison& comparison, const RunRecord& before,
                        const RunRecord& after);

}  // namespace twinbench::harness

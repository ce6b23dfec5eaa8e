// The verdict on each series of a history.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tracking/acceptances.hpp"
#include "tracking/series.hpp"
#include "tracking/trend.hpp"

namespace twinbench::harness {

/// The gravest first.
enum class Standing : std::uint8_t {
  stopped_passing,
  slower,
  disturbed,  ///< its last time was spoilt, or paired rounds left it open, so nothing can be told
  vanished,
  unstable,
  accepted,
  not_passing,  ///< it never has, or its wrong answers are tolerated
  too_new,
  steady,
  ended,  ///< replaced, or vanished and that is old or accepted
};

inline constexpr std::array<std::string_view, 10> standing_names{
    "stopped_passing", "slower",      "disturbed", "vanished", "unstable",
    "accepted",        "not_passing", "new",       "steady",   "ended"};

struct Assessment {
  const Series* series = nullptr;
  Trend trend;
  Standing standing = Standing::steady;
  std::optional<Change> slowdown{};          ///< also of one that is accepted, or has vanished
  bool digest_changed = false;               ///< lately, and it has not been accepted
  std::span<const PairedPoint> confirmed{};  ///< the nights of a slowdown that paired rounds showed
  std::optional<Timestamp> accepted{};       ///< the time of the latest slowdown that was accepted
  bool slowdown_stands = false;  ///< there is a `slowdown`, and not all of it is accepted
  std::string note{};            ///< of the acceptance

  [[nodiscard]] bool fails() const { return standing <= Standing::slower; }

  /// Whether paired rounds showed a slowdown that is not accepted.
  [[nodiscard]] bool is_confirmed_slower() const {
    return !confirmed.empty() && accepted < confirmed.front().occasion->time;
  }

  /// What paired rounds said on its last occasion, or null.
  [[nodiscard]] const Pairing* last_pairing() const;

  /// Whether it is still measured, and has enough points.
  [[nodiscard]] bool is_judged() const;

  /// The entries that would accept what it reports, without their notes.
  [[nodiscard]] std::vector<Acceptance> to_accept() const;
};

/// In the history's order, and pointing into it.
std::vector<Assessment> assess(const History& history, std::span<const Acceptance> acceptances,
                               double threshold);

/// `exit_finding` if one fails. Otherwise `exit_could_not` if one is disturbed, or if none is
/// judged and not `allow_new`.
int gate_exit_code(std::span<const Assessment> assessments, bool allow_new);

}  // namespace twinbench::harness

// A store's observations as series: each a case on one kind of machine, measured one way.
#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <set>
#include "store/observation.hpp"

namespace twinbench::harness {

/// Where an occasion measured a case under several seeds, the value is their geometric mean.
struct SeriesPoint {
  const Occasion* occasion = nullptr;
  double value = 0;
};

/// A point that is left out of its series, since it was disturbed otherwise than the rest.
struct DisturbedPoint : SeriesPoint {
  std::vector<std::string> flags;  ///< their kinds; none for a quiet night on a busy machine
};

/// A night on which the case was set against the last good commit.
struct PairedPoint {
  const Occasion* occasion = nullptr;
  std::size_t index = 0;  ///< the number of points before it
  Pairing pairing;
};

/// Something that changed between two occasions.
struct Transition {
  const Occasion* before = nullptr;
  const Occasion* after = nullptr;
  std::string what;
  std::string from;
  std::string to;
};

struct Mark {
  std::size_t index = 0;  ///< the first point after the difference
  Transition transition;
};

enum class Presence : std::uint8_t {
  current,
  vanished,  ///< later runs lack it
  replaced,  ///< its case goes on in another series
};

struct Series {
  std::string name;
  std::string machine;
  std::string method;
  std::string unit;
  bool higher_is_better = false;
  std::vector<SeriesPoint> points{};  ///< the occasions on which it passed and was timed
  std::vector<DisturbedPoint> disturbed{};
  std::vector<Mark> marks{};
  std::vector<PairedPoint> paired{};

  const Occasion* first = nullptr;
  const Occasion* last = nullptr;
  Observation latest{};  ///< the worst of the last occasion
  /// Also from a series that this one replaced.
  const Occasion* last_passed = nullptr;
  const Occasion* failing_since = nullptr;
  /// The latest under one seed, of a case whose outputs otherwise repeat.
  std::optional<Transition> digest_change{};
  Presence presence = Presence::current;
  bool passed_since = false;   ///< its case has, in a series that took over from this one
  Timestamp absent_since = 0;  ///< the first occasion that went by without it

  [[nodiscard]] std::vector<double> values() const;

  /// The first of the last points that were all measured at `time` or later.
  [[nodiscard]] std::size_t first_point_from(Timestamp time) const;

  /// Whether the last time that was taken is one of the `disturbed`.
  [[nodiscard]] bool ends_disturbed() const {
    return !disturbed.empty() && disturbed.back().occasion == last;
  }
};

struct History {
  std::shared_ptr<const std::map<std::int64_t, Occasion>> occasions{};  ///< what series point into
  std::vector<Series> series{};                                         ///< by name
  // The occasions that are left out.
  std::size_t of_other_branches = 0;
  std::set<const Occasion*> uncommitted{};
};

inline constexpr Timestamp end_of_time = std::numeric_limits<Timestamp>::max();

struct HistorySource {
  std::filesystem::path store;
  Timestamp until = end_of_time;
  TimeKind time = TimeKind::compute;       ///< that the values are
  std::filesystem::path repository = ".";  ///< the first place to look for its commits
  std::string branch{};
};

/// A store that does not exist has an empty history.
History load_history(const HistorySource& source);

}  // namespace twinbench::harness

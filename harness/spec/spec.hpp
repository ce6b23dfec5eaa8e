// A spec's structure. Parameters stay as nodes until the plan knows their types.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/conditions.hpp"
#include "base/tolerance.hpp"
#include "spec/yaml_tree.hpp"

namespace twinbench::harness {

inline constexpr std::int64_t most_rounds = 100'000;

/// Where the machine's limits come from, for the cases that declare a cost.
enum class LimitSource : std::uint8_t { stored, fresh, none };

/// Times are in seconds.
struct Measure {
  std::int64_t rounds = 10;
  double min_time = 0.02;
  double timeout = 60;
  double prepare_timeout = 600;
  double precision = 0;     ///< an interval's half-width over its median; 0 asks for none
  double time_budget = 0;   ///< for the rounds of a point; 0 if none was given
  double memory_limit = 0;  ///< bytes, for one worker; 0 if none was given
  Conditions conditions{};
  LimitSource limits = LimitSource::stored;
  bool device_time = true;
  // A study gives these beside its `measure`. Like the rest, they hold for all cases of a point.
  Tolerance tolerance{};
  std::string baseline{};  ///< an implementation; empty for the fastest on the CPU

  auto operator<=>(const Measure&) const = default;
};

struct Study {
  NodePointer problem;
  std::vector<NodePointer> implementations;  ///< empty: those of the problem's own plugin
  std::vector<NodePointer> tolerate;
  std::vector<Entry> parameters;
  std::vector<NodePointer> points;
  std::vector<Entry> settings;
  std::vector<NodePointer> conditions;  ///< those of `where`
  NodePointer baseline;
  NodePointer tolerance;
  Measure measure;
};

struct Spec {
  std::string name;
  std::string text;
  std::filesystem::path path;
  std::vector<std::uint64_t> seeds;
  std::optional<std::int64_t> gpu;  ///< its number among those that this process may use
  std::vector<Study> studies;
  std::vector<Entry> overrides;  ///< of parameters and settings; the others are already applied
  /// Where to find the files that it names, where not beside it.
  std::map<std::string, std::filesystem::path> relocated_files;
};

/// `overrides` are the `KEY=VALUE` of `--set`. Throws `InputError` with the place and the cause.
Spec parse_spec(std::string text, const std::filesystem::path& path,
                const std::vector<std::string>& overrides = {});

Spec read_spec(const std::filesystem::path& path, const std::vector<std::string>& overrides = {});

}  // namespace twinbench::harness

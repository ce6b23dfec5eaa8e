// A spec's structure. Parameters stay as nodes until the plan knows their types.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "spec/yaml_tree.hpp"

namespace twinbench::harness {

/// Times are in seconds.
struct Measure {
  std::int64_t rounds = 10;
  double min_time = 0.02;
  double timeout = 60;
  double prepare_timeout = 600;

  auto operator<=>(const Measure&) const = default;
};

struct Study {
  NodePointer problem;
  std::vector<NodePointer> implementations;  ///< empty: those of the problem's own plugin
  std::vector<NodePointer> tolerate;
  std::vector<Entry> parameters;
  std::vector<NodePointer> points;
  std::vector<Entry> settings;
  Measure measure;
};

struct Spec {
  std::string name;
  std::string text;
  std::filesystem::path path;
  std::vector<std::uint64_t> seeds;
  std::vector<Study> studies;
  std::vector<Entry> overrides;  ///< of parameters and settings; the others are already applied
};

/// `overrides` are the `KEY=VALUE` of `--set`. Throws `InputError` with the place and the cause.
Spec parse_spec(std::string text, const std::filesystem::path& path,
                const std::vector<std::string>& overrides = {});

Spec read_spec(const std::filesystem::path& path, const std::vector<std::string>& overrides = {});

}  // namespace twinbench::harness

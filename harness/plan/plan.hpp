// Every point and case of a run, validated, named and in order.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "plan/catalog.hpp"
#include "spec/spec.hpp"
#include "worker/protocol/messages.hpp"

namespace twinbench::harness {

struct PlannedCase {
  std::string name;
  const Implementation* implementation = nullptr;
  std::vector<Argument> settings;
  bool tolerated = false;
};

struct PlannedPoint {
  const Problem* problem = nullptr;
  Values parameters;  ///< as they are recorded: resolved, with files by their recorded names
  Point point;        ///< as plugins are given it
  Measure measure;
  std::vector<PlannedCase> cases;
};

/// Points into the catalog that it was made from.
struct Plan {
  std::vector<PlannedPoint> points;
  std::map<std::string, std::filesystem::path> files;  ///< by their recorded names
  /// A file's recorded name is the spec's own, unless that is one of these absolute paths.
  std::map<std::string, std::string> recorded_names{};

  /// A spec or an override, with the recorded names in place of absolute paths.
  [[nodiscard]] std::string with_recorded_names(std::string text) const;

  [[nodiscard]] std::size_t case_count() const;
};

struct PlanOptions {
  std::vector<std::string> only;  ///< globs, one of which a case's name must match
  std::int64_t all_threads = 1;
  std::function<std::vector<Resolution>(const ResolveTask&, double timeout)> resolve;
};

/// Throws `InputError` with the place and the cause.
Plan make_plan(const Spec& spec, const Catalog& catalog, const PlanOptions& options);

}  // namespace twinbench::harness

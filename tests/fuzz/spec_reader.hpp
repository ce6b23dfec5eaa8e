// From a spec's bytes to its plan. What follows a form feed is one `--set`.
#pragma once

#include <algorithm>
#include <optional>
#include <set>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "fuzz/reader.hpp"
#include "plan/bound_study.hpp"
#include "plan/plan.hpp"
#include "support/small_catalog.hpp"

namespace twinbench::tests {

/// Planning more would slow the search down and reach no other code.
inline bool is_quick_to_plan(const harness::Spec& spec, const harness::Catalog& catalog) {
  constexpr std::size_t most = 500;
  std::size_t values = spec.seeds.size();
  const auto multiply = [&](const harness::Grid& grid) {
    for (const harness::Axis& axis : grid) {
      values = std::min(values * axis.values.size(), most);
    }
  };
  for (const harness::BoundStudy& study : bind_studies(spec, catalog)) {
    multiply(study.parameters);
    std::ranges::for_each(study.points, multiply);
    std::ranges::for_each(study.implementations.back().settings, multiply);
  }
  return values < most;
}

inline std::string checked_listing(const harness::Plan& plan) {
  std::string listing;
  for (const harness::PlannedPoint& point : plan.points) {
    for (const auto& [name, value] : point.parameters) {
      const harness::Parameter& declared = *harness::find_by_name(point.problem->parameters, name);
      require_that(range_violation(declared, value).empty(), "values are in range", name);
    }
    require_that(point.point.seed >> 53 == 0, "seeds are below 2^53");
    require_that(point.measure.rounds > 0 && point.measure.timeout > 0, "a point can be measured");
    const std::vector<std::string> names = harness::names_of(point.cases);
    require_that(!names.empty() && std::set(names.begin(), names.end()).size() == names.size(),
                 "a point has cases, with different names");
    for (const std::string& name : names) {
      require_that(name == harness::printable(name), "names are safe to print", name);
      listing += name + ' ' + std::to_string(point.point.seed) + '\n';
    }
  }
  return listing;
}

/// The cases, or nothing for a refusal.
inline std::optional<std::string> spec_outcome(const std::string& text,
                                               const std::vector<std::string>& overrides) {
  static const harness::Catalog catalog = small_catalog();
  try {
    const harness::Spec spec = harness::parse_spec(text, "s.yaml", overrides);
    return is_quick_to_plan(spec, catalog)
               ? checked_listing(make_plan(spec, catalog, {{}, 4, derive_nine}))
               : "many";
  } catch (const harness::InputError& error) {
    if (overrides.empty() || !std::string_view(error.what()).starts_with("--set ")) {
      refusal_naming("s.yaml", error);
    }
    return std::nullopt;
  }
}

inline bool check_spec(const std::string& bytes) {
  const std::size_t feed = bytes.find('\f');
  const std::string text = bytes.substr(0, feed);
  std::vector<std::string> overrides;
  if (feed != std::string::npos) {
    overrides.emplace_back(&bytes[feed + 1]);  // an argument ends at its first zero byte
  }
  const std::optional<std::string> outcome = spec_outcome(text, overrides);
  if (is_unix_text(text)) {
    require_that(spec_outcome(as_windows_text(text), overrides) == outcome,
                 "a byte-order mark and CRLF change nothing", outcome.value_or("refused"));
  }
  return outcome.has_value();
}

inline FuzzedReader spec_reader() {
  return {
      check_spec,
      {"name: \"a b\"\nseed: [1, 2]\nmeasure: {min_time: 2ms, precision: 1%, cache: Cold}\n"
       "studies:\n- &s\n  problem: p  # note\n  parameters:\n"
       "    size: {from: 1, to: 4, step: 2}\n    weights: [[1], [2, 3]]\n"
       "- <<: *s\n  points: [{rate: '1', flag: yes}]\n",
       "---\nstudies:\n  problem: p\n  implementations: [a, b]\n  tolerate: b\n  parameters:\n"
       "    rate: {from: 1e-3, to: 2^3, factor: 10}\n    mode: EXACT\n    label: |\n      x\n"
       "    weights: {from: 0, to: 1, step: 0.25}\n  settings: {threads: [1, all]}\n\fsize=1_000",
       "measure: {rounds: 3, timeout: 1min, prepare_timeout: 1h, time_budget: 0, limits: none,\n"
       "  transfers: pageable, pin_threads: off, memory_limit: 16GB}\n"
       "studies: {problem: p, parameters: {derived: [9, 8]}}\fmeasure.rounds=2"},
      {"[",    "]",    "{",      "}",      ", ",    ": ",       "&a ",         "*a",   "*s",
       "<<: ", "- ",   "? ",     "'",      "\"",    "\\",       "\n",          "\t",   "#",
       "|",    ">",    "!!str ", "~",      "---\n", "...\n",    "%YAML 1.2\n", ".inf", "1e308",
       "-1",   "2^63", "0",      "data: ", "seed=", "\xC2\xA0", "\xFF\xFE"}};
}

}  // namespace twinbench::tests

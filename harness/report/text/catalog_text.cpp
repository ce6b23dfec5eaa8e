#include "report/text/catalog_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"

namespace twinbench::harness {
namespace {

std::string section(const std::string& title, const std::vector<Row>& rows, const Painter& paint) {
  return rows.size() > 1 ? '\n' + paint(title, Style::bold) + '\n' + format_table(rows, paint) : "";
}

std::string parameter_section(const std::string& title, const std::vector<Parameter>& parameters,
                              const Painter& paint) {
  std::vector<Row> rows{{{"name"}, {"kind"}, {"default"}, {"range"}, {"meaning"}}};
  for (const Parameter& parameter : parameters) {
    std::string fallback =
        has_value(parameter.default_value) ? format_value(parameter.default_value) : "";
    if (!has_value(parameter.default_value) && (parameter.required || parameter.is_threads())) {
      fallback = parameter.required ? "(required)" : "all";
    }
    // One long list of choices would otherwise push every meaning off the screen.
    constexpr std::size_t range_width = 30;
    constexpr std::size_t meaning_width = 50;
    const auto range = break_lines(describe_range(parameter), range_width);
    const auto meaning = break_lines(
        parameter.help + (parameter.is_compiled ? " (compiled in)" : ""), meaning_width);
    const auto part = [](const std::vector<std::string>& lines, std::size_t line) {
      return Cell{line < lines.size() ? lines[line] : ""};
    };
    rows.push_back({{parameter.name},
                    {std::string(kind_name(parameter.kind))},
                    {fallback},
                    part(range, 0),
                    part(meaning, 0)});
    for (std::size_t line = 1; line < std::max(range.size(), meaning.size()); ++line) {
      rows.push_back({{}, {}, {}, part(range, line), part(meaning, line)});
    }
  }
  return section(title, rows, paint);
}

std::string item_section(const std::string& title, const std::vector<Item>& items,
                         const Painter& paint) {
  std::vector<Row> rows{{{"name"}, {"meaning"}}};
  for (const Item& item : items) {
    rows.push_back({{item.name}, {item.help + (item.optional ? " (optional)" : "")}});
  }
  return section(title, rows, paint);
}

/// Adds the reasons why some cannot run to `reasons`.
std::vector<Row> implementation_rows(const Problem& problem, const Catalog& catalog,
                                     const Availability& why_not, std::set<std::string>& reasons) {
  std::vector<Row> rows{{{"implementation"}, {"device"}, {"plugin"}, {"here"}, {"method"}}};
  for (const Implementation* one : catalog.implementations(problem.name)) {
    const std::string reason = why_not(*one);
    if (!reason.empty()) {
      reasons.insert(reason);
    }
    rows.push_back({{one->name},
                    {one->device},
                    {catalog.plugins[one->plugin].name},
                    {reason.empty() ? "" : "unavailable", Style::warning},
                    {one->summary + (one->other_work ? " (other work)" : "")}});
  }
  return rows;
}

std::string reason_lines(const std::set<std::string>& reasons, const Painter& paint) {
  std::string text;
  for (const std::string& reason : reasons) {
    text += paint("Unavailable: " + reason) + '\n';
  }
  return text;
}

}  // namespace

std::string format_catalog(const Catalog& catalog, const Availability& why_not,
                           const Painter& paint) {
  std::string text;
  std::set<std::string> reasons;
  for (const Problem* problem : catalog.problems()) {
    text += paint(problem->name, Style::bold) + ": " + paint(problem->summary) + '\n';
    if (problem->replaces_shipped) {
      text +=
          paint(fmt::format("  It comes from {}, and replaces the shipped problem of this name.",
                            catalog.plugins[problem->plugin].path),
                Style::warning) +
          '\n';
    }
    text += format_table(implementation_rows(*problem, catalog, why_not, reasons), paint) + '\n';
  }
  return text.empty() ? "No plugin with a problem was found.\n"
                      : text + reason_lines(reasons, paint);
}

std::string format_problem(const Problem& problem, const Catalog& catalog,
                           const Availability& why_not, const Painter& paint) {
  std::vector<Item> checks = problem.checks;
  if (!problem.reference.empty()) {
    const std::string allowance =
        problem.rtol > 0 || problem.atol > 0
            ? fmt::format("{} + {} x its size", problem.atol, problem.rtol)
            : "its type's tolerance";
    checks.push_back({"OUTPUT_tolerance", fmt::format("each element is within {} of that of '{}'",
                                                      allowance, problem.reference)});
  }
  std::set<std::string> reasons;
  std::string text =
      paint(problem.name, Style::bold) +
      paint(fmt::format(" (revision {}): {}", problem.revision, problem.summary)) + '\n' +
      parameter_section("Parameters", problem.parameters, paint) +
      item_section("Inputs", problem.inputs, paint) +
      item_section("Outputs", problem.outputs, paint) + item_section("Checks", checks, paint) +
      item_section("Metrics", problem.metrics, paint) +
      section("Implementations", implementation_rows(problem, catalog, why_not, reasons), paint);
  text += reason_lines(reasons, paint);
  for (const Implementation* one : catalog.implementations(problem.name)) {
    text += parameter_section("Settings of " + one->name, one->settings, paint);
  }
  return text;
}

std::string format_plan(const Plan& plan, bool several_seeds) {
  std::string text;
  for (const PlannedPoint& point : plan.points) {
    for (const PlannedCase& planned : point.cases) {
      text += planned.name + (several_seeds ? fmt::format(" seed={}\n", point.point.seed) : "\n");
    }
  }
  return text;
}

}  // namespace twinbench::harness

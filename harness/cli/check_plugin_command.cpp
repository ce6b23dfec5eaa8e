#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "report/listing_json.hpp"
#include "report/run_text.hpp"
#include "run/audit.hpp"

namespace twinbench::harness {
namespace {

/// The places in the catalog of the plugins at `path`.
std::vector<std::size_t> plugins_at(const std::string& path, const Catalog& catalog) {
  std::vector<std::size_t> places;
  for (const std::filesystem::path& file : plugin_files(path)) {
    const auto found = std::ranges::find(catalog.plugins, file.string(), &Plugin::path);
    for (const std::string& message : catalog.unusable) {
      if (message.starts_with(file.string() + ':')) {
        throw InputError(message);
      }
    }
    places.push_back(found - catalog.plugins.begin());
  }
  if (places.empty()) {
    throw InputError(fmt::format("{} holds no plugin: neither a .so file nor a plugin.yaml", path));
  }
  return places;
}

/// A study at the defaults for each problem that the plugins define or implement. A case also
/// brings the implementation whose bits it claims.
std::string audit_spec(const std::vector<std::size_t>& places, const Catalog& catalog) {
  std::map<std::string, std::vector<std::string>> studies;
  const auto add = [&](const std::string& problem, const std::string& name) {
    // Looking both up refuses a name that is unknown or that two plugins define.
    std::vector<std::string>& names = studies[catalog.problem(problem).name];
    const std::string quoted = '"' + catalog.implementation(problem, name).name + '"';
    if (std::ranges::count(names, quoted) == 0) {
      names.push_back(quoted);
    }
  };
  for (const std::size_t place : places) {
    for (const Implementation& own : catalog.plugins.at(place).implementations) {
      add(own.problem, own.name);
      if (!own.same_bits_as.empty()) {
        add(own.problem, own.same_bits_as);
      }
    }
    for (const Problem& own : catalog.plugins[place].problems) {
      if (!own.reference.empty()) {
        add(own.name, own.reference);
      }
    }
  }
  if (studies.empty()) {
    throw InputError("the plugin loads, but has no implementation to run");
  }
  std::string text = "seed: 1\nmeasure: {rounds: 1, min_time: 0}\nstudies:\n";
  for (const auto& [problem, names] : studies) {
    text +=
        fmt::format("- {{problem: \"{}\", implementations: [{}]}}\n", problem, join(names, ", "));
  }
  return text;
}

std::string format_audit(const std::vector<AuditResult>& results, const Painter& paint) {
  std::string text;
  for (const AuditResult& result : results) {
    text += fmt::format(
        "{} {}{}{}\n",
        paint(fmt::format("{:11}", status_name(result.status)), status_style(result.status)),
        paint(result.subject), result.reason.empty() ? "" : ": ", printable(result.reason, true));
  }
  return text;
}

}  // namespace

int check_plugin_command(CommandLine& line) {
  line.add_option("set", "KEY=VALUE", "use this in place of a default, as `run` does");
  line.parse();
  std::vector<std::string> paths = line.values("plugin-path");
  paths.push_back(line.operand());
  const Bench bench(Installation::of_this_program(), paths);
  const std::vector<std::size_t> places = plugins_at(line.operand(), bench.catalog());
  const Spec spec =
      parse_spec(audit_spec(places, bench.catalog()), "check-plugin", line.values("set"));

  std::vector<AuditResult> results;
  for (const PlannedPoint& point : bench.plan(spec).points) {
    const bool own_problem = std::ranges::count(places, point.problem->plugin) > 0;
    std::ranges::move(audit_point(bench, point, own_problem), std::back_inserter(results));
  }
  line.answer([&](const Painter& paint) { return format_audit(results, paint); },
              [&] { return audit_to_json(results); });
  const auto count = [&](Status status) {
    return std::ranges::count(results, status, &AuditResult::status);
  };
  if (count(Status::skipped) == std::ssize(results)) {
    throw std::runtime_error("every case was skipped");
  }
  return count(Status::wrong) + count(Status::failed) > 0 ? exit_finding : exit_ok;
}

}  // namespace twinbench::harness

#include "measure/audit.hpp"

#include <twinbench/sdk/element_types.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "measure/point_run.hpp"
#include "measure/prepared_point.hpp"

namespace twinbench::harness {
namespace {

bool all_passed(const Judgement& judgement) {
  return std::ranges::all_of(judgement.checks, &Check::passed);
}

struct Garbage {
  const char* name;
  std::vector<std::byte> bytes;
};

std::vector<Garbage> garbage_for(const ArrayView& array) {
  const std::size_t size = array.layout.bytes();
  std::vector<Garbage> kinds{{"zeros", std::vector<std::byte>(size)},
                             {"random bits", std::vector<std::byte>(size)}};
  std::ranges::generate(kinds.back().bytes, [bits = std::mt19937(size)]() mutable {
    return static_cast<std::byte>(bits());
  });
  if (std::string_view("fcV").find(sdk::detail::element_type(array.layout.type).family) !=
      std::string_view::npos) {
    kinds.push_back({"NaNs", std::vector<std::byte>(size, std::byte{0xFF})});
  }
  std::erase_if(kinds,
                [&](const Garbage& kind) { return std::ranges::equal(kind.bytes, array.bytes()); });
  return kinds;
}

bool is_accepted(PreparedPoint& prepared, const std::vector<ArrayView>& arrays) {
  const Descriptor outputs = memory_file();
  try {
    return all_passed(prepared.judge(Pack(outputs.get()).add_copies(arrays), true, outputs));
  } catch (const WorkerFailure&) {
    return false;  // a case with these outputs would be `failed`, which is no acceptance
  }
}

AuditResult feed_garbage(PreparedPoint& prepared, const PlannedCase& sound_case,
                         const std::string& subject) {
  const Descriptor outputs = memory_file();
  const Visit visit = prepared.visit(prepared.task_for(sound_case, VisitMode::once), outputs);
  Pack pack(outputs.get());
  const std::vector<ArrayView> sound =
      pack.map(visit.snapshots.at(0).arrays.value_or(std::vector<ArrayLayout>{}));
  std::vector<std::string> accepted;
  for (std::size_t index = 0; index < sound.size(); ++index) {
    for (Garbage& garbage : garbage_for(sound[index])) {
      std::vector<ArrayView> spoilt = sound;
      spoilt[index].data = garbage.bytes.data();
      if (is_accepted(prepared, spoilt)) {
        accepted.push_back(fmt::format("{} in '{}'", garbage.name, sound[index].layout.name));
      }
    }
  }
  if (accepted.empty()) {
    return {subject};
  }
  return {subject, Status::wrong, "they accept garbage: " + join(accepted, ", ")};
}

/// The places in the catalog of the plugins at `path`.
std::vector<std::size_t> plugins_at(const std::string& path, const Catalog& catalog) {
  std::vector<std::size_t> places;
  for (const std::filesystem::path& file : plugin_files(path)) {
    const auto found = std::ranges::find(catalog.plugins, file.string(), &Plugin::path);
    if (catalog.unusable.contains(file)) {
      throw InputError(catalog.unusable.at(file));
    }
    places.push_back(found - catalog.plugins.begin());
  }
  if (places.empty()) {
    throw InputError(
        fmt::format("{} holds no plugin: neither a .so file nor a plugin.yaml. A source file must "
                    "be named itself",
                    path));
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

/// With `audit_checks`, it also spoils each output in turn to see that the checks object.
std::vector<AuditResult> audit_point(const Bench& bench, const PlannedPoint& point,
                                     bool audit_checks) {
  SizeTrend trend;
  const std::vector<CaseRecord> records = run_point(bench, point, {}, trend);
  std::optional<AuditResult> checks;
  const std::string checks_subject = "the checks of " + point.problem->name;

  std::vector<AuditResult> results;
  for (std::size_t index = 0; index < records.size(); ++index) {
    const CaseRecord& record = records[index];
    try {
      const bool sound = record.status == Status::passed || record.status == Status::unchecked ||
                         record.status == Status::unconverged;
      if (sound && audit_checks && !checks) {
        PreparedPoint prepared(bench, point);
        checks = feed_garbage(prepared, point.cases[index], checks_subject);
      }
      results.push_back({record.name, record.status, record.reason});
    } catch (const WorkerFailure& failure) {
      results.push_back({record.name, Status::failed, failure.what()});
    }
  }
  if (audit_checks) {
    results.push_back(checks.value_or(
        AuditResult{checks_subject, Status::skipped, "no implementation gave sound outputs"}));
  }
  return results;
}

}  // namespace

std::vector<AuditResult> audit_plugins(const Bench& bench, const std::string& path,
                                       const std::vector<std::string>& overrides) {
  const std::vector<std::size_t> places = plugins_at(path, bench.catalog());
  const Spec spec = parse_spec(audit_spec(places, bench.catalog()), "check-plugin", overrides);
  std::vector<AuditResult> results;
  for (const PlannedPoint& point : bench.plan(spec).points) {
    const bool own_problem = std::ranges::count(places, point.problem->plugin) > 0;
    std::ranges::move(audit_point(bench, point, own_problem), std::back_inserter(results));
  }
  return results;
}

}  // namespace twinbench::harness

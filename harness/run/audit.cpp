#include "run/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "base/text.hpp"
#include "run/point_run.hpp"
#include "run/prepared_point.hpp"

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
  if (array.layout.type == TWINBENCH_FLOAT32 || array.layout.type == TWINBENCH_FLOAT64) {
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

}  // namespace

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

}  // namespace twinbench::harness

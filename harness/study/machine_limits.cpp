#include "study/machine_limits.hpp"

#include <algorithm>
#include <tuple>

#include "measure/point_run.hpp"

namespace twinbench::harness {
namespace {

std::string limit_name(const CaseRecord& record) {
  std::string name = record.problem;
  for (const auto& [parameter, value] : record.parameters) {
    if (const auto* choice = std::get_if<std::string>(&value)) {
      name += ' ' + *choice;
    }
  }
  return name;
}

void keep_faster(std::vector<Limit>& limits, Limit found) {
  const auto known = std::ranges::find_if(limits, [&](const Limit& limit) {
    return limit.name == found.name && limit.device == found.device;
  });
  if (known == limits.end()) {
    limits.push_back(std::move(found));
  } else if (found.work.count / found.seconds > known->work.count / known->seconds) {
    *known = std::move(found);
  }
}

}  // namespace

std::vector<Limit> measure_limits(const Bench& any_bench, const std::string& now) {
  // A user's problem may have taken the name of one of these.
  const Bench bench = any_bench.with_catalog(
      any_bench.load_plugins(plugin_files(any_bench.installation().plugins())));
  const Plan plan = bench.plan(read_spec(bench.installation().data() / "experiments/limits.yaml"));
  std::vector<Limit> limits;
  SizeTrend trend;
  for (const PlannedPoint& point : plan.points) {
    for (const CaseRecord& record : run_point(bench, point, {.one_visit = true}, trend)) {
      if (record.status == Status::passed && record.seconds && record.work) {
        const std::string busy = record.device == cpu_device ? "busy_cpu" : "busy_gpu";
        keep_faster(limits, {limit_name(record), record.device, now,
                             record.seconds->compute.estimate.median, *record.work, record.cost,
                             std::ranges::count(record.flags, busy, &Flag::kind) > 0});
      }
    }
  }
  return limits;
}

bool has_same_limits(const Machine& left, const Machine& right) {
  const auto hardware = [](const Machine& machine) {
    const Gpu gpu = machine.gpu.value_or(Gpu{});
    return std::tuple(machine.cpu.model, machine.cpu.threads, machine.cpu.instruction_set,
                      machine.memory_bytes >> 30, gpu.name, gpu.multiprocessors, gpu.driver);
  };
  return hardware(left) == hardware(right);
}

}  // namespace twinbench::harness

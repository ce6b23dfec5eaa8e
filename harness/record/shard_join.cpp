#include "record/shard_join.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "base/text.hpp"

namespace twinbench::harness {
namespace {

auto machine_identity(const Machine& machine) {
  const Gpu gpu = machine.gpu.value_or(Gpu{});
  return std::tuple(machine.host, machine.system, machine.cpu.model, machine.cpu.threads,
                    machine.cpu.instruction_set, gpu.name, gpu.uuid, gpu.driver);
}

}  // namespace

RunRecord start_join(const RunHeader& shard) {
  RunRecord joined{shard, {}};
  RunHeader& header = joined.header;
  const std::string& submission = shard.shard->submission;
  header.id = submission.empty() ? shard.id + "-joined" : submission;
  header.complete = false;
  header.join = {submission, std::vector<std::string>(shard.shard->count)};
  header.shard.reset();
  header.machines.clear();
  return joined;
}

std::string join_obstacle(const RunHeader& joined, const RunHeader& shard) {
  if (std::ssize(joined.join->shards) != shard.shard->count) {
    return "the number of shards";
  }
  if (joined.spec != shard.spec || joined.name != shard.name) {
    return "the spec";
  }
  if (std::tie(joined.overrides, joined.only, joined.check_only) !=
      std::tie(shard.overrides, shard.only, shard.check_only)) {
    return "--set, --only or --check-only";
  }
  if (!std::ranges::equal(joined.files, shard.files, {}, &FileRecord::hash, &FileRecord::hash)) {
    return "an input file";
  }
  if (joined.commit != shard.commit || joined.method != shard.method) {
    return "the commit or the measuring method";
  }
  return joined.join->submission != shard.shard->submission ? "the submission" : "";
}

std::size_t join_shard(RunRecord& joined, const RunRecord& shard) {
  RunHeader& header = joined.header;
  std::string& holder = header.join->shards.at(shard.header.shard->index - 1);
  if (!holder.empty()) {
    return 0;
  }
  const std::size_t before = joined.cases.size();
  std::set<std::size_t> points;
  for (const CaseRecord& record : shard.cases) {
    points.insert(record.point);
  }
  std::erase_if(joined.cases,
                [&](const CaseRecord& record) { return points.contains(record.point); });
  const std::ptrdiff_t kept = std::ssize(joined.cases);
  for (CaseRecord record : shard.cases) {
    record.machine = enter_machine(header.machines, shard.header.machines.at(record.machine));
    record.plugin = enter_plugin(header.plugins, shard.header.plugins.at(record.plugin));
    joined.cases.push_back(std::move(record));
  }
  std::ranges::inplace_merge(joined.cases, joined.cases.begin() + kept, {}, &CaseRecord::point);
  for (std::size_t index = 0; index < header.files.size(); ++index) {
    if (!header.files[index].base64) {
      header.files[index] = shard.header.files.at(index);
    }
  }
  header.started = std::min(header.started, shard.header.started);
  holder = shard.header.complete ? shard.header.id : "";
  header.complete = header.join->missing().empty();
  return joined.cases.size() - std::min(before, joined.cases.size());
}

std::size_t enter_machine(std::vector<Machine>& machines, const Machine& machine) {
  const auto known = std::ranges::find(machines, machine_identity(machine), machine_identity);
  if (known == machines.end()) {
    machines.push_back(machine);
    return machines.size() - 1;
  }
  if (known->limits.empty()) {
    known->limits = machine.limits;
  }
  return known - machines.begin();
}

std::size_t enter_plugin(std::vector<PluginRecord>& plugins, const PluginRecord& plugin) {
  const auto known = std::ranges::find_if(plugins, [&](const PluginRecord& one) {
    return one.name == plugin.name && one.hash == plugin.hash;
  });
  if (known == plugins.end()) {
    plugins.push_back(plugin);
    return plugins.size() - 1;
  }
  return known - plugins.begin();
}

std::string shards_label(const std::vector<std::int64_t>& shards, std::int64_t count) {
  return fmt::format("shard{} {} of {}", shards.size() == 1 ? "" : "s", format_ranges(shards),
                     count);
}

}  // namespace twinbench::harness

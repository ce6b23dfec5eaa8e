// The keys of a run's JSON, listed once for writing and reading alike. `field` takes a key and a
// member; `field.optional` is for a key that a reader can do without, and `field.added` for one
// that is written only if it says something, so that a run without it is written back unchanged.
#pragma once

#include <fmt/format.h>

#include <stdexcept>

#include "record/record.hpp"
#include "record/run_json.hpp"

namespace twinbench::harness {

void fields(auto& field, Check& check) {
  field("name", check.name);
  field("value", check.value);
  field("limit", check.limit);
  bool passed = check.passed();
  field.optional("passed", passed);
  field.optional("detail", check.detail);
}

void fields(auto& field, Work& work) {
  field("count", work.count);
  field("unit", work.unit);
}

void fields(auto& field, Cost& cost) {
  field("bytes", cost.bytes);
  field("float_operations", cost.float_operations);
  field("double_operations", cost.double_operations);
}

void fields(auto& field, Share& share) {
  field("resource", share.resource);
  field("rate", share.rate);
  field("limit", share.limit);
  double fraction = share.fraction();
  field.optional("fraction", fraction);
}

void fields(auto& field, Memory& memory) {
  field.optional("host_bytes", memory.host_bytes);
  field.optional("device_bytes", memory.device_bytes);
}

void fields(auto& field, Flag& flag) {
  field("kind", flag.kind);
  field("detail", flag.detail);
  field("rounds", flag.rounds);
}

void fields(auto& field, Limit& limit) {
  field("name", limit.name);
  field("device", limit.device);
  field("measured", limit.measured);
  field("seconds", limit.seconds);
  field("work", limit.work);
  field.optional("cost", limit.cost);
  field.optional("disturbed", limit.disturbed);
}

void fields(auto& field, Estimate& estimate) {
  field("median", estimate.median);
  field.optional("low", estimate.low);
  field.optional("high", estimate.high);
}

void fields(auto& field, Timing& timing) {
  fields(field, timing.estimate);
  field("rounds", timing.rounds);
}

void fields(auto& field, Seconds& seconds) {
  field("setup", seconds.setup);
  field.added("start", seconds.start, seconds.start != 0);
  field("compute", seconds.compute);
  field("total", seconds.total);
  field.added("device", seconds.device, seconds.device.has_value());
}

void fields(auto& field, KernelRecord& kernel) {
  field("name", kernel.name);
  field("seconds", kernel.seconds);
  field("launches", kernel.launches);
  field("grid", kernel.grid);
  field("block", kernel.block);
  field("registers", kernel.registers);
  field("shared_bytes", kernel.shared_bytes);
}

void fields(auto& field, Speedup& speedup) {
  field("baseline", speedup.baseline);
  field("compute", speedup.compute);
  field("total", speedup.total);
  field.added("device", speedup.device, speedup.device.has_value());
}

void fields(auto& field, Pairing& pairing) {
  field("against", pairing.against);
  field("time", pairing.time);
  field("seen", pairing.seen);
  field("verdict", pairing.verdict);
  field("ratio", pairing.ratio);
  field("commit", pairing.culprit.commit);
  field("subject", pairing.culprit.subject);
  field("candidates", pairing.culprit.candidates);
}

void fields(auto& field, CaseRecord& record) {
  field("name", record.name);
  field("problem", record.problem);
  field("revision", record.revision);
  field("implementation", record.implementation);
  field("device", record.device);
  field("plugin", record.plugin);
  field("machine", record.machine);
  field.optional("point", record.point);
  field("seed", record.seed);
  field("calls", record.calls);
  field("parameters", record.parameters);
  field("settings", record.settings);
  field.added("conditions", record.conditions, !record.conditions.empty());
  field.added("tolerance", record.tolerance, !record.tolerance.empty());
  field.added("baseline", record.baseline, !record.baseline.empty());
  field("status", record.status);
  field.added("cause", record.cause, record.cause != Cause::none);
  field("reason", record.reason);
  field.optional("tolerated", record.tolerated);
  field.optional("other_work", record.other_work);
  field.optional("library", record.library);
  field("checks", record.checks);
  field("metrics", record.metrics);
  field("digest", record.digest);
  field.optional("work", record.work);
  field.optional("seconds", record.seconds);
  field.added("kernels", record.kernels, !record.kernels.empty());
  field.added("no_device_time", record.no_device_time, !record.no_device_time.empty());
  field.optional("speedup", record.speedup);
  field.added("cost", record.cost, record.cost.has_value());
  field.added("share", record.share, record.share.has_value());
  field.added("memory", record.memory, record.memory.host_bytes || record.memory.device_bytes);
  field.added("joules", record.joules, record.joules.has_value());
  field.added("flags", record.flags, !record.flags.empty());
  field.added("paired", record.paired, record.paired.has_value());
}

void fields(auto& field, Cpu& cpu) {
  field("model", cpu.model);
  field("instruction_set", cpu.instruction_set);
  field("threads", cpu.threads);
  field("clock_mhz", cpu.clock_mhz);
  field("governor", cpu.governor);
}

void fields(auto& field, Gpu& gpu) {
  field("name", gpu.name);
  field("compute_capability", gpu.compute_capability);
  field("driver", gpu.driver);
  field("cuda", gpu.cuda);
  field("multiprocessors", gpu.multiprocessors);
  field("memory_bytes", gpu.memory_bytes);
  field("clock_mhz", gpu.clock_mhz);
  field("memory_clock_mhz", gpu.memory_clock_mhz);
  field.added("uuid", gpu.uuid, !gpu.uuid.empty());
}

void fields(auto& field, Machine& machine) {
  field("host", machine.host);
  field("system", machine.system);
  field("memory_bytes", machine.memory_bytes);
  field("cpu", machine.cpu);
  field.optional("gpu", machine.gpu);
  field.added("limits", machine.limits, !machine.limits.empty());
}

void fields(auto& field, PluginRecord& plugin) {
  field("name", plugin.name);
  field("version", plugin.version);
  field("path", plugin.path);
  field("hash", plugin.hash);
  field("build", plugin.build);
}

void fields(auto& field, FileRecord& file) {
  field("path", file.path);
  field("hash", file.hash);
  field.added("base64", file.base64, file.base64.has_value());
}

void fields(auto& field, Shard& shard) {
  field("index", shard.index);
  field("count", shard.count);
  field.optional("submission", shard.submission);
  if (shard.index < 1 || shard.index > shard.count || shard.count > most_shards) {
    throw std::invalid_argument(
        fmt::format("there is no shard {} of {}", shard.index, shard.count));
  }
}

void fields(auto& field, Join& join) {
  field.optional("submission", join.submission);
  field("shards", join.shards);
}

void fields(auto& field, RunHeader& header) {
  field("id", header.id);
  field("name", header.name);
  field("started", header.started);
  field("complete", header.complete);
  field("spec", header.spec);
  field.optional("spec_path", header.spec_path);
  field.added("spec_label", header.spec_label, !header.spec_label.empty());
  field("overrides", header.overrides);
  field.optional("only", header.only);
  field.optional("check_only", header.check_only);
  field("commit", header.commit);
  field.optional("dirty", header.dirty);
  field("method", header.method);
  field.optional("version", header.version);
  field.optional("compiler", header.compiler);
  field("machines", header.machines);
  field("plugins", header.plugins);
  field.optional("files", header.files);
  field.added("reproduces", header.reproduces, !header.reproduces.empty());
  field.added("shard", header.shard, header.shard.has_value());
  field.added("join", header.join, header.join.has_value());
}

void fields(auto& field, RunRecord& run) {
  int format = run_format;
  field("format", format);
  if (format != run_format) {
    throw std::invalid_argument(fmt::format(
        "it has format {}, and this twinbench reads format {}; upgrade it", format, run_format));
  }
  field("run", run.header);
  field("cases", run.cases);
}

}  // namespace twinbench::harness

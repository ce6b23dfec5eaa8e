#include "cli/resumed_run.hpp"

#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "cli/study_choices.hpp"
#include "store/journal.hpp"
#include "store/store.hpp"

namespace twinbench::harness {
namespace {

/// The spec's latest run; of the shard that the line gives, if there is such a run.
RunRecord latest_run_of_spec(const CommandLine& line) {
  const StudyChoices choices(line, nullptr);
  const Spec spec = read_spec(line.operand());
  if (std::filesystem::exists(line.store_path())) {
    const Store store(line.store_path(), false);
    std::string latest;
    std::string of_shard;
    for (const RunHeader& header : store.headers()) {
      if (header.reproduces.empty() && is_run_of(header, spec)) {
        latest = header.id;
        const bool same_shard = choices.shard && header.shard &&
                                choices.shard->index == header.shard->index &&
                                choices.shard->count == header.shard->count;
        of_shard = same_shard ? header.id : of_shard;
      }
    }
    if (!latest.empty()) {
      return store.load(of_shard.empty() ? latest : of_shard);
    }
  }
  throw InputError(fmt::format("there is no run to resume: {} has none of {}", line.store_path(),
                               quote(line.operand())));
}

}  // namespace

std::optional<RunRecord> find_resumed_run(const CommandLine& line) {
  if (const std::optional<std::string> journal = line.value("journal")) {
    return read_journal(*journal);
  }
  const std::optional<std::string> name = line.value("resume");
  if (!name) {
    return std::nullopt;
  }
  RunRecord run =
      name == "latest" || name->empty() ? latest_run_of_spec(line) : line.find_run(*name);
  if (run.header.join) {
    throw InputError(
        fmt::format("run {} was joined from shards; {}", run.header.id,
                    run.header.join->submission.empty()
                        ? "run or resume those that are missing with --shard, and import them"
                        : "go on with `twinbench submit --resume`"));
  }
  if (!run.header.reproduces.empty()) {
    throw InputError(fmt::format(
        "run {} repeats another, and cannot be resumed; reproduce that again", run.header.id));
  }
  return run;
}

}  // namespace twinbench::harness

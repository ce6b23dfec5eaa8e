#include <algorithm>

#include "base/errors.hpp"
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "cli/study_options.hpp"
#include "report/text/progress_text.hpp"
#include "report/text/reproduction_text.hpp"
#include "study/loop.hpp"
#include "study/replay.hpp"

namespace twinbench::harness {

int reproduce_command(CommandLine& line) {
  line.add_option("only", "GLOB", "repeat only the cases whose names match; may be repeated");
  line.add_flag("check-only", "make one call a case, and compare only the bits");
  line.add_option("files", "DIR", "also look here for the run's input files; may be repeated");
  add_embed_option(line);
  line.parse();
  const RunRecord recorded = line.find_run(line.operand());
  const Bench bench = line.open_bench(gpu_to_repeat_on(recorded.header));
  const std::vector<std::string> given = line.values("files");
  std::vector<std::filesystem::path> folders(given.begin(), given.end());
  const std::filesystem::path source =
      std::filesystem::exists(line.operand()) ? line.operand() : line.store_path();
  folders.insert(folders.end(), {absolute(source).parent_path(), "."});
  const std::vector<std::string> only = line.values("only");
  const Replay replay(recorded, bench, folders, only);
  line.protect_inputs(replay.plan());
  line.require_outputs();

  const RunHeader header =
      replay.new_header(bench, line.flag("check-only"), line.flag("embed-files"));
  OpenRun open(bench, replay.plan(), header, std::nullopt, {line.store_path()});
  open.complete(show_progress);

  Reproduction reproduction =
      compare_repetition(recorded, open.record(), bench.catalog(), !only.empty());
  std::ranges::copy(replay.restored(), std::back_inserter(reproduction.differences));
  line.answer([&](const Painter& paint) { return format_reproduction(reproduction, paint); },
              [&] { return reproduction_to_json(reproduction); });
  if (std::ranges::any_of(reproduction.cases, &Repetition::is_finding)) {
    return exit_finding;
  }
  if (std::ranges::all_of(reproduction.cases,
                          [](const Repetition& one) { return one.witness == nullptr; })) {
    throw std::runtime_error("no case could be repeated here");
  }
  return exit_ok;
}

}  // namespace twinbench::harness

#include <algorithm>

#include "base/errors.hpp"
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "cli/stored_run.hpp"
#include "cli/study_choices.hpp"
#include "report/reproduction_text.hpp"
#include "run/provenance.hpp"
#include "run/replay.hpp"

namespace twinbench::harness {

int reproduce_command(CommandLine& line) {
  line.add_option("only", "GLOB", "repeat only the cases whose names match; may be repeated");
  line.add_flag("check-only", "make one call a case, and compare only the bits");
  line.add_option("files", "DIR", "also look here for the run's input files; may be repeated");
  add_embed_option(line);
  line.parse();
  const RunRecord recorded = line.find_run(line.operand());
  const Bench bench = line.open_bench();
  const std::vector<std::string> given = line.values("files");
  std::vector<std::filesystem::path> folders(given.begin(), given.end());
  const std::filesystem::path source =
      std::filesystem::exists(line.operand()) ? line.operand() : line.store_path();
  folders.insert(folders.end(), {absolute(source).parent_path(), "."});
  const std::vector<std::string> only = line.values("only");
  const Replay replay(recorded, bench, folders, only);
  line.protect_inputs(replay.plan());
  line.require_outputs();

  RunHeader header = make_header(bench, replay.spec(), replay.plan(), std::nullopt);
  embed_files_if_asked(line, replay.plan(), header);
  header.overrides = recorded.header.overrides;
  header.only = only.empty() ? recorded.header.only : only;
  header.check_only = recorded.header.check_only || line.flag("check-only");
  header.reproduces = recorded.header.id;
  RunRecord run{header, {}};
  const Ledger ledger(Store(line.store_path(), true));
  open_run(bench, run, ledger);
  complete_run(bench, replay.plan(), header.plugins, run, {.check_only = header.check_only},
               ledger);

  Reproduction reproduction = compare_repetition(recorded, run, bench.catalog(), !only.empty());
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

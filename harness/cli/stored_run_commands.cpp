#include <filesystem>
#include <vector>

#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "record/run_json.hpp"
#include "report/json/listing_json.hpp"
#include "report/text/run_text.hpp"
#include "store/store.hpp"

namespace twinbench::harness {

int runs_command(CommandLine& line) {
  line.parse();
  std::vector<RunSummary> runs;
  if (std::filesystem::exists(line.store_path())) {
    runs = Store(line.store_path(), false).runs();
  }
  line.answer([&](const Painter& paint) { return format_summaries(runs, paint); },
              [&] { return summaries_to_json(runs); });
  return exit_ok;
}

int show_command(CommandLine& line) {
  line.parse();
  const RunRecord run = line.find_run(line.operand());
  line.answer([&](const Painter& paint) { return format_run(run, paint); },
              [&] { return run_to_json(run); });
  return exit_ok;
}

}  // namespace twinbench::harness

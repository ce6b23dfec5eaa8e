#include "base/errors.hpp"
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "report/run_text.hpp"
#include "store/run_json.hpp"

namespace twinbench::harness {

int show_command(CommandLine& line) {
  line.parse();
  const RunRecord run = line.find_run(line.operand());
  line.answer([&](const Painter& paint) { return format_run(run, paint); },
              [&] { return run_to_json(run); });
  return exit_ok;
}

}  // namespace twinbench::harness

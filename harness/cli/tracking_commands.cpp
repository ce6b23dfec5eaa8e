#include "cli/tracking_commands.hpp"

#include "cli/commands.hpp"

namespace twinbench::harness {

std::vector<Command> tracking_commands() {
  return {
      {"history", "", "Show each case's times from run to run, and their changes", history_command},
      {"check", "", "Fail if a case has got slower or has stopped passing", check_command},
      {"compare", "A B", "Give the ratios of run B's times to run A's", compare_command},
      {"import", "FILE...", "Add runs, Google Benchmark's JSON or CSV to the history",
       import_command}};
}

}  // namespace twinbench::harness

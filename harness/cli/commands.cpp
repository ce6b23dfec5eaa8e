#include "cli/commands.hpp"

#include <fmt/format.h>

#include <csignal>

#include "base/errors.hpp"
#include "base/installation.hpp"
#include "base/interruption.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"

namespace twinbench::harness {
namespace {

struct Command {
  std::string name;
  const char* operand;
  const char* summary;
  int (*perform)(CommandLine&);
};

std::string overview(const std::vector<Command>& commands) {
  std::string text =
      "twinbench: is the GPU worth it for this computation, and is its answer right?\n\n"
      "Usage: twinbench COMMAND [OPTIONS]\n\n";
  for (const Command& command : commands) {
    text += fmt::format("  {:24}{}\n", command.name + ' ' + command.operand, command.summary);
  }
  return text +
         "\n`twinbench COMMAND --help` lists a command's options, and `twinbench --version` gives\n"
         "the version.\n\n"
         "Exit codes: 0 all is well; 1 a case is wrong, failed or got slower; 2 bad command line,\n"
         "spec or input file; 3 could not do the job; 130 stopped by Ctrl-C.\n";
}

int dispatch_command(const std::vector<std::string>& words) {
  const std::vector<Command> commands{
      {"run", "SPEC", "Run a spec, check the answers and store the times", run_command},
      {"tune", "SPEC", "Find the fastest settings that give right answers", tune_command},
      {"submit", "SPEC", "Run a spec as a Slurm job array, and collect it", submit_command},
      {"list", "", "List the problems and their implementations", list_command},
      {"describe", "PROBLEM", "Show a problem's parameters, outputs and checks", describe_command},
      {"doctor", "", "Say what on this machine would spoil a measurement", doctor_command},
      {"runs", "", "List the stored runs", runs_command},
      {"show", "[RUN]", "Show a run: an id, a JSON file, or the latest", show_command},
      {"report", "[RUN]...", "Write a run as one HTML page, or set several side by side",
       report_command},
      {"export", "[RUN]", "Write a run as CSV, Markdown, LaTeX or another tool's format",
       export_command},
      {"reproduce", "RUN", "Repeat a run from its record, and compare bits and times",
       reproduce_command},
      {"history", "", "Show each case's times from run to run, and their changes", history_command},
      {"check", "", "Fail if a case has got slower or has stopped passing", check_command},
      {"compare", "A B", "Give the ratios of run B's times to run A's", compare_command},
      {"nightly", "SPEC", "Build, run and check a commit, and name the culprit of a slowdown",
       nightly_command},
      {"backfill", "SPEC OLD..NEW", "Measure past commits into the history", backfill_command},
      {"bisect", "SPEC GOOD BAD", "Find the commit that made a case slower", bisect_command},
      {"import", "FILE...", "Add runs, shards, stores, other tools' JSON or CSV to the store",
       import_command},
      {"new-plugin", "PATH", "Write a working plugin to start from", new_plugin_command},
      {"check-plugin", "PATH", "Look for a plugin's mistakes", check_plugin_command}};
  if (words.empty()) {
    print_message(overview(commands));
    return exit_bad_input;
  }
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
    print_output(overview(commands));
    return exit_ok;
  }
  if (words[0] == "--version") {
    print_output(
        fmt::format("twinbench {} (plugin ABI {})\n", program_version(), TWINBENCH_ABI_VERSION));
    return exit_ok;
  }
  if (words[0] == "--library") {
    print_output(Installation::of_this_program().bindings().string() + '\n');
    return exit_ok;
  }
  if (words[0] == "--inquiry") {
    return answer_inquiry();
  }
  const Command* command = find_by_name(commands, words[0]);
  if (command == nullptr) {
    throw InputError(fmt::format("there is no command {}{}", quote(words[0]),
                                 suggest(words[0], names_of(commands))));
  }
  CommandLine line(command->name, command->operand, command->summary,
                   {words.begin() + 1, words.end()});
  return command->perform(line);
}

}  // namespace

int run_program(const std::vector<std::string>& words) {
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on a file's size is then an error like a full disk
  try {
    return dispatch_command(words);
  } catch (const HelpShown&) {
    return exit_ok;
  } catch (const Interrupted& interrupted) {
    return interrupted.exit_code();
  } catch (const InputError& error) {
    print_message(fmt::format("twinbench: {}\n", error.what()));
    return exit_bad_input;
  } catch (const std::exception& error) {
    print_message(fmt::format("twinbench: {}\n", error.what()));
    return exit_could_not;
  }
}

}  // namespace twinbench::harness

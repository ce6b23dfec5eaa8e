// The program's commands. Each reads its options, calls the stage that does the work, and prints.
#pragma once

#include <string>
#include <vector>

namespace twinbench::harness {

class CommandLine;

// Each declares its options, parses them, and returns the exit code.
int run_command(CommandLine& line);
int tune_command(CommandLine& line);
int submit_command(CommandLine& line);
int list_command(CommandLine& line);
int describe_command(CommandLine& line);
int runs_command(CommandLine& line);
int show_command(CommandLine& line);
int report_command(CommandLine& line);
int export_command(CommandLine& line);
int reproduce_command(CommandLine& line);
int history_command(CommandLine& line);
int check_command(CommandLine& line);
int compare_command(CommandLine& line);
int nightly_command(CommandLine& line);
int backfill_command(CommandLine& line);
int bisect_command(CommandLine& line);
int import_command(CommandLine& line);
int doctor_command(CommandLine& line);
int new_plugin_command(CommandLine& line);
int check_plugin_command(CommandLine& line);

/// `words` leave out the program's name. Reports any error, and returns the exit code.
int run_program(const std::vector<std::string>& words);

/// Answers a binding's `load`, in binary, from standard input to standard output.
int answer_inquiry();

}  // namespace twinbench::harness

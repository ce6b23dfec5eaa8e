// The commands that follow results over time.
#pragma once

namespace twinbench::harness {

class CommandLine;

int history_command(CommandLine& line);
int check_command(CommandLine& line);
int compare_command(CommandLine& line);
int import_command(CommandLine& line);

}  // namespace twinbench::harness

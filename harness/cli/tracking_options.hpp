// The options that the tracking commands share. Each `add_` goes before `CommandLine::parse`.
#pragma once

#include <functional>
#include <string>

#include "cli/command_line.hpp"
#include "report/text/change_summary.hpp"
#include "study/other_build.hpp"
#include "tracking/selection.hpp"

namespace twinbench::harness {

/// Throws `InputError` if the option is given, and is no time.
std::optional<Timestamp> timestamp_option(const CommandLine& line, const char* name);

/// Those of `add_change_options`, and --budget
void add_pairing_options(CommandLine& line);

PairingOptions pairing_options(const CommandLine& line);

/// --threshold, --time and --total
void add_change_options(CommandLine& line);

/// Absent unless --time or --total is given. Throws `InputError`.
std::optional<TimeKind> time_option(const CommandLine& line);

/// As a fraction. Throws `InputError`.
double threshold_option(const CommandLine& line);

/// Those of `add_change_options`, --only, --until, --accepted, --repository and --branch
void add_history_options(CommandLine& line);

HistorySelection history_selection(const CommandLine& line);

/// --markdown
void add_markdown_option(CommandLine& line);

/// Throws unless the files of --json and --markdown can be written.
void require_answerable(const CommandLine& line);

void answer_with_summary(const CommandLine& line, const ChangeSummary& summary,
                         const std::function<std::string()>& json);

}  // namespace twinbench::harness

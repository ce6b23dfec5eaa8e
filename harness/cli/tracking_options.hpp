// The options that the tracking commands share. Each `add_` goes before `CommandLine::parse`.
#pragma once

#include <functional>
#include <string>

#include "cli/command_line.hpp"
#include "report/text/change_summary.hpp"
#include "tracking/selection.hpp"

namespace twinbench::harness {

/// --threshold, --time and --total
void add_change_options(CommandLine& line);

/// Absent unless --time or --total is given. Throws `InputError`.
std::optional<TimeKind> time_option(const CommandLine& line);

/// As a fraction. Throws `InputError`.
double threshold_option(const CommandLine& line);

/// Those of `add_change_options`, --only, --until and --accepted
void add_history_options(CommandLine& line);

HistorySelection history_selection(const CommandLine& line);

/// --markdown
void add_markdown_option(CommandLine& line);

/// Throws unless the files of --json and --markdown can be written.
void require_answerable(const CommandLine& line);

void answer_with_summary(const CommandLine& line, const ChangeSummary& summary,
                         const std::function<std::string()>& json);

}  // namespace twinbench::harness

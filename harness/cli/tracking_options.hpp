// The options that the tracking commands share. Each `add_` goes before `CommandLine::parse`.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/command_line.hpp"
#include "report/bulletin.hpp"
#include "tracking/gate.hpp"

namespace twinbench::harness {

/// --threshold and --total
void add_change_options(CommandLine& line);

/// As a fraction. Throws `InputError`.
double threshold_option(const CommandLine& line);

/// Those of `add_change_options`, --only, --until and --accepted
void add_history_options(CommandLine& line);

/// Throws `InputError` if there are series, and --only matches none.
History selected_history(const CommandLine& line);

std::string acceptances_path(const CommandLine& line);

/// The default file may be missing; one that was named may not.
std::vector<Acceptance> selected_acceptances(const CommandLine& line);

/// --markdown
void add_markdown_option(CommandLine& line);

/// Throws unless the files of --json and --markdown can be written.
void require_answerable(const CommandLine& line);

void answer_with_bulletin(const CommandLine& line, const Bulletin& bulletin,
                          const std::function<std::string()>& json);

}  // namespace twinbench::harness

// The phrases about series that the terminal, Markdown and the report share.
#pragma once

#include <span>
#include <string>

#include "report/text/table.hpp"
#include "tracking/gate.hpp"

namespace twinbench::harness {

/// "+5.2%"
std::string format_change(double ratio);

/// "+5.2% [+4.9%, +5.6%]"
std::string format_paired_change(const Estimate& ratio);

/// A hash is cut short; a tag or another name stays whole.
std::string short_hash(const std::string& text);

/// The end of a sentence about a slowdown: "caused by commit ...", or why none is named.
std::string describe_culprit(const Culprit& culprit);

/// Empty unless its last time looked worse, and paired rounds cleared the code.
std::string describe_machine_change(const Assessment& assessment, double threshold);

/// A sentence for each kind of run that the history leaves out.
std::vector<std::string> describe_left_out(const History& history);

/// "1.42 ms", or a number with the series' own unit.
std::string format_series_value(const Series& series, double value);

/// "1a2b3c4d5e..6f7a8b9c0d", as `git log` takes it; empty unless both commits are known.
std::string commit_range(const Occasion& before, const Occasion& after);

/// "on 2026-01-31 (1a2b3c4d5e..6f7a8b9c0d)"
std::string describe_moment(const Occasion& before, const Occasion& after);

/// "+5.2% on 2026-01-31 (...)", and what else changed just then, such as the driver.
std::string describe_change(const Series& series, const Change& change);

/// "driver changed on 2026-01-31 (...): 550 to 560"
std::string describe_transition(const Transition& transition);

/// The machine and the method.
std::string describe_conditions(const Series& series);

/// Why a series stands as it does; empty if it is steady.
std::string describe_standing(const Assessment& assessment);

Cell standing_cell(Standing standing);

/// "12 series: 1 slower, 11 steady."
std::string count_standings(std::span<const Assessment> assessments);

}  // namespace twinbench::harness

// How far a run has got, on standard error: a bar on a terminal, and plain lines elsewhere.
#pragma once

#include <cstddef>
#include <string>

#include "study/progress.hpp"

namespace twinbench::harness {

/// One line of at most `width` columns. The time left assumes that all points take as long.
std::string format_bar(double fraction, double elapsed_seconds, const std::string& activity,
                       std::size_t width);

std::unique_ptr<Progress> show_progress(std::size_t points);

}  // namespace twinbench::harness

// Runs a plan from start to end, showing progress and storing each point as it finishes.
#pragma once

#include <filesystem>

#include "base/record.hpp"
#include "run/point_run.hpp"

namespace twinbench::harness {

RunRecord run_and_store(const Bench& bench, const Plan& plan, RunHeader header,
                        PointOptions options, const std::filesystem::path& store_path);

}  // namespace twinbench::harness

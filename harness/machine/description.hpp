// This machine, as a run records it.
#pragma once

#include "machine/quotas.hpp"
#include "record/record.hpp"

namespace twinbench::harness {

/// From the text of /proc/cpuinfo; empty if that names none.
std::string cpu_model(const std::string& cpuinfo);

/// Everything but the GPU, which only a worker may touch.
Machine describe_machine(const Allocation& allocation);

}  // namespace twinbench::harness

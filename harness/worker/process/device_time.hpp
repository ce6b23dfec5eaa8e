// Calls that are traced on the GPU, apart from those that the wall clock times.
#pragma once

#include "worker/process/session.hpp"

namespace twinbench::harness {

/// Gives the session's result the median of some calls' device times, and that call's kernels.
/// Where the GPU cannot be traced, it says why instead. The implementation must have been called
/// before.
void take_device_time(Session& session);

}  // namespace twinbench::harness

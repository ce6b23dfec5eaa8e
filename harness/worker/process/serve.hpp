// The life of a worker process: the only place where plugin code runs.
#pragma once

#include <string_view>

namespace twinbench::harness {

/// Reads the task, does it, answers, and leaves by `_exit`: unloading a plugin after it has used
/// OpenMP crashes.
[[noreturn]] void serve(std::string_view task);

}  // namespace twinbench::harness

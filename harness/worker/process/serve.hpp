// The life of a worker process: the only place where plugin code runs.
#pragma once

#include <string_view>

#include "worker/process/plugin/runner.hpp"

namespace twinbench::harness {

/// Reads the task, does it, answers, and leaves by `_exit`: unloading a plugin after it has used
/// OpenMP crashes.
[[noreturn]] void serve(std::string_view task);

/// The same, in a process that has its files already.
[[noreturn]] void do_task(std::string_view task, const MakeRunner& make_runner);

}  // namespace twinbench::harness

// The cores that a process runs on.
#pragma once

#include <span>
#include <vector>

namespace twinbench::harness {

/// Those that this thread may use. One hardware thread of every core comes before any second one.
std::vector<int> allowed_cores();

/// Confines this thread, and the threads and processes that it starts from now on.
void confine_to(std::span<const int> cores);

/// The one that this thread is on.
int current_core();

/// Moves this thread to a core, and leaves it and its future threads free to use the others.
void move_to(int core);

}  // namespace twinbench::harness

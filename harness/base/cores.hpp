// The cores that a process runs on, and their caches.
#pragma once

#include <cstddef>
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

/// No cache evicts strictly the oldest line, so emptying one takes this many times its size.
inline constexpr std::size_t cache_flush_factor = 2;

/// The bytes whose reading empties the caches of so many cores.
std::size_t cache_filler_bytes(std::size_t cores);

}  // namespace twinbench::harness

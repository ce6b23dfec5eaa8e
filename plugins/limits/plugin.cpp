// Problems that measure the machine, to set other problems' speeds against.
#include "parts.hpp"

TWINBENCH_PLUGIN(plugin, "limits", TWINBENCH_VERSION) {
  twinbench::limits::declare_memory(plugin);
  twinbench::limits::declare_arithmetic(plugin);
  twinbench::limits::declare_latency(plugin);
}

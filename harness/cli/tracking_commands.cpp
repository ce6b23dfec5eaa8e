#include "cli/commands.hpp"

namespace twinbench::harness {

std::vector<Command> tracking_commands() {
  return {};
}

}  // namespace twinbench::harness

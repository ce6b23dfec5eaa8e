// A worker's files. A command that takes over a worker's task has them under other numbers.
#pragma once

#include <string>

namespace twinbench::harness {

/// This process's descriptor for the one that the protocol calls `number`.
int own_descriptor(int number);

/// From now on they are those of another process, opened through /proc, since whatever started this
/// one may have closed what it inherited.
void use_descriptors_of(const std::string& process);

}  // namespace twinbench::harness

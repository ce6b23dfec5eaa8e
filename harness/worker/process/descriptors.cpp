#include "worker/process/descriptors.hpp"

#include <map>
#include <string>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include "base/files.hpp"
#include "worker/protocol/messages.hpp"

namespace twinbench::harness {
namespace {

std::string lending_process;

}  // namespace

int own_descriptor(int number) {
  static std::map<int, Descriptor> opened;
  if (lending_process.empty()) {
    return number;
  }
  if (!opened.contains(number)) {
    const std::string path = fmt::format("/proc/{}/fd/{}", lending_process, number);
    Descriptor file(
        open(path.c_str(), (number == reply_descriptor ? O_WRONLY : O_RDWR) | O_CLOEXEC));
    if (file.get() < 0) {
      throw_system_error("cannot open " + path);
    }
    opened[number] = std::move(file);
  }
  return opened[number].get();
}

void use_descriptors_of(const std::string& process) {
  lending_process = process;
}

}  // namespace twinbench::harness

#include "machine/description.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>

#include <sstream>

#include "base/arrays.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "record/privacy.hpp"

namespace twinbench::harness {
namespace {

/// What follows `separator` on the first line that starts with `key`.
std::string field(const std::string& text, std::string_view key, char separator) {
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(key)) {
      std::erase(line, '"');
      return std::string(trim(line.substr(line.find(separator) + 1)));
    }
  }
  return {};
}

std::string widest_instruction_set() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) {
    return "avx512";
  }
  if (__builtin_cpu_supports("avx2")) {
    return "avx2";
  }
#endif
  return "generic";
}

}  // namespace

Machine describe_machine(const Allocation& allocation) {
  utsname names{};
  uname(&names);
  const std::string cpu = read_system_file("/proc/cpuinfo");
  const std::string scaling = "/sys/devices/system/cpu/cpu0/cpufreq/";
  const auto top_kilohertz = leading_number<double>(read_system_file(scaling + "cpuinfo_max_freq"));
  const std::string model = field(cpu, "model name", ':');

  Machine machine;
  machine.host = anonymous_label("machine", names.nodename);
  machine.system =
      fmt::format("{}, {} {} {}", field(read_system_file("/etc/os-release"), "PRETTY_NAME", '='),
                  names.sysname, names.release, names.machine);
  machine.memory_bytes = static_cast<std::int64_t>(physical_memory());
  machine.cpu = {.model = model.empty() ? names.machine : model,
                 .instruction_set = widest_instruction_set(),
                 .threads = usable_threads(allocation),
                 .clock_mhz = top_kilohertz > 0
                                  ? top_kilohertz / 1e3
                                  : leading_number<double>(field(cpu, "cpu MHz", ':')),
                 .governor = std::string(trim(read_system_file(scaling + "scaling_governor")))};
  return machine;
}

}  // namespace twinbench::harness

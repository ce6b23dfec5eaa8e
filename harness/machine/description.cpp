#include "machine/description.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>

#include <map>
#include <set>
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
#ifdef __aarch64__
  return "neon";
#else
  return "generic";
#endif
}

/// Linux gives only the numbers of an Arm core's maker and design. A name that is added here
/// starts new series on that hardware.
std::string arm_core(const std::string& implementer, const std::string& part) {
  static const std::map<std::string, std::string> names{
      {"0x41 0xd08", "Arm Cortex-A72"},   {"0x41 0xd0b", "Arm Cortex-A76"},
      {"0x41 0xd0c", "Arm Neoverse N1"},  {"0x41 0xd40", "Arm Neoverse V1"},
      {"0x41 0xd42", "Arm Cortex-A78AE"}, {"0x41 0xd49", "Arm Neoverse N2"},
      {"0x41 0xd4f", "Arm Neoverse V2"},  {"0x41 0xd84", "Arm Neoverse V3"},
      {"0x46 0x001", "Fujitsu A64FX"},    {"0xc0 0xac3", "AmpereOne"}};
  const auto known = names.find(implementer + ' ' + part);
  return known != names.end() ? known->second
                              : fmt::format("Arm implementer {} part {}", implementer, part);
}

}  // namespace

std::string cpu_model(const std::string& cpuinfo) {
  std::set<std::string> cores;  // a chip may have several kinds
  for (std::size_t at = 0; (at = cpuinfo.find("CPU implementer", at)) != std::string::npos; ++at) {
    const std::string entry = cpuinfo.substr(at, cpuinfo.find("\n\n", at) - at);
    cores.insert(arm_core(field(entry, "CPU implementer", ':'), field(entry, "CPU part", ':')));
  }
  if (!cores.empty()) {
    return join({cores.begin(), cores.end()}, " and ");
  }
  const std::string model = field(cpuinfo, "model name", ':');
  return model.empty() ? field(cpuinfo, "cpu\t", ':') : model;  // the latter is POWER's
}

Machine describe_machine(const Allocation& allocation) {
  utsname names{};
  uname(&names);
  const std::string cpu = read_system_file("/proc/cpuinfo");
  const std::string scaling = "/sys/devices/system/cpu/cpu0/cpufreq/";
  const auto top_kilohertz = leading_number<double>(read_system_file(scaling + "cpuinfo_max_freq"));
  const std::string model = cpu_model(cpu);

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

// What in the operating system and the CPU would spoil a measurement.
#include <fmt/format.h>

#include <array>
#include <optional>

#include "base/files.hpp"
#include "base/text.hpp"
#include "machine/diagnosis.hpp"
#include "machine/quotas.hpp"

namespace twinbench::harness {
namespace {

class HostExamination {
 public:
  explicit HostExamination(std::filesystem::path root) : root_(std::move(root)) {}

  std::vector<Diagnosis> examine(const CpuWatch::Load& load) {
    examine_load(load);
    examine_clocks();
    examine_cores();
    examine_memory();
    examine_environment();
    return std::move(found_);
  }

 private:
  [[nodiscard]] std::string read(const std::string& path) const {
    return std::string(trim(read_system_file(root_ / path)));
  }

  void examine_load(const CpuWatch::Load& load) {
    if (!load.visible) {
      found_.push_back(
          {"load", Concern::note,
           "this system does not show what else is running, so no round is flagged busy_cpu"});
    } else if (load.busy) {
      found_.push_back(
          {"load", Concern::warning, fmt::format("other work is taking {:.1f} cores", load.cores),
           "stop it or wait for it; `top` names it, unless it is another guest of this host"});
    } else {
      found_.push_back({"load", Concern::ok, "nothing else is running"});
    }
  }

  void examine_clocks() {
    const std::string cpu = "sys/devices/system/cpu/";
    if (const std::string governor = read(cpu + "cpu0/cpufreq/scaling_governor");
        governor == "performance") {
      found_.push_back({"governor", Concern::ok, governor});
    } else if (!governor.empty()) {
      found_.push_back({"governor", Concern::warning,
                        governor + " lets the clock rise during a round, so short calls look slow",
                        "sudo cpupower frequency-set --governor performance"});
    }
    const bool intel_turbo = read(cpu + "intel_pstate/no_turbo") == "0";
    if (intel_turbo || read(cpu + "cpufreq/boost") == "1") {
      found_.push_back(
          {"turbo", Concern::note, "the clock depends on heat and on how many cores are busy",
           fmt::format("for steadier times: echo {} | sudo tee /{}{}", intel_turbo ? 1 : 0, cpu,
                       intel_turbo ? "intel_pstate/no_turbo" : "cpufreq/boost")});
    }
    std::error_code missing;
    for (const auto& supply :
         std::filesystem::directory_iterator(root_ / "sys/class/power_supply", missing)) {
      if (trim(read_system_file(supply.path() / "status")) == "Discharging" &&
          trim(read_system_file(supply.path() / "scope")) != "Device") {
        found_.push_back({"battery", Concern::warning, "it runs on its battery", "plug it in"});
      }
    }
    const std::string clock =
        read("sys/devices/system/clocksource/clocksource0/current_clocksource");
    if (clock == "hpet" || clock == "acpi_pm" || clock == "jiffies") {
      found_.push_back(
          {"clock", Concern::warning, "the clock source " + clock + " is slow or coarse",
           "raise measure.min_time, and avoid `cache: cold`, which times single calls"});
    }
  }

  void examine_cores() {
    if (read("proc/cpuinfo").find(" hypervisor") != std::string::npos) {
      found_.push_back({"virtual", Concern::note,
                        "this is a virtual machine, whose host may share its cores and caches",
                        "compare cases within a run, and use measure.precision"});
    }
    if (read("sys/devices/system/cpu/smt/active") == "1") {
      found_.push_back({"smt", Concern::note, "`threads: all` counts several threads on each core",
                        "also try the number of cores, with measure.pin_threads"});
    }
    if (std::filesystem::exists(root_ / "sys/devices/system/node/node1")) {
      found_.push_back(
          {"numa", Concern::note, "memory is nearer to some cores than to others",
           "run under `numactl --cpunodebind=0 --membind=0`, or use measure.pin_threads"});
    }
    if (const std::optional<double> quota = cpu_quota(root_)) {
      found_.push_back(
          {"quota", Concern::warning,
           fmt::format("a quota of {:.3g} cores stops all threads whenever it is spent", *quota),
           "grant whole cores in place of a quota: --cpuset-cpus for a container, and "
           "AllowedCPUs for systemd"});
    }
  }

  void examine_memory() {
    const std::string memory = read("proc/meminfo");
    const auto gigabytes = [&](std::string_view key) {
      const std::size_t found = memory.find(key);
      return found == std::string::npos
                 ? 0
                 : leading_number<double>(&memory[found + key.size()]) * 1024 / 1e9;
    };
    const double available = gigabytes("MemAvailable:");
    const std::string amounts =
        fmt::format("{:.1f} of {:.1f} GB are available", available, gigabytes("MemTotal:"));
    if (constexpr double least_share = 0.1; available < least_share * gigabytes("MemTotal:")) {
      found_.push_back({"memory", Concern::warning, "only " + amounts,
                        "close programs, or large cases will swap or fail"});
    } else if (available > 0) {
      found_.push_back({"memory", Concern::ok, amounts});
    }
    const std::string huge_pages = "sys/kernel/mm/transparent_hugepage/enabled";
    if (read(huge_pages).find("[never]") != std::string::npos) {
      found_.push_back({"huge_pages", Concern::note,
                        "they are off, which slows the CPU on large arrays",
                        "echo madvise | sudo tee /" + huge_pages});
    }
  }

  void examine_environment() {
    constexpr std::array<std::pair<const char*, const char*>, 7> effects{
        {{"CUDA_LAUNCH_BLOCKING", "makes every launch wait"},
         {"LD_PRELOAD", "puts other code into every worker"},
         {"OMP_THREAD_LIMIT", "can give a case fewer threads than it records"},
         {"OMP_DYNAMIC", "can give a case fewer threads than it records"},
         {"OMP_WAIT_POLICY", "changes the cost of starting threads"},
         {"OMP_NUM_THREADS", "limits peers that have no setting `threads`"},
         {"TWINBENCH_INSTRUCTION_SET", "keeps `auto` from choosing the fastest"}}};
    for (const auto& [name, effect] : effects) {
      const char* set = std::getenv(name);
      if (const std::string value = lower_case(set != nullptr ? set : "");
          !value.empty() && value != "0" && value != "false") {
        found_.push_back({"environment", Concern::warning,
                          fmt::format("{}={} {}", name, set, effect),
                          fmt::format("unset {}", name)});
      }
    }
  }

  std::filesystem::path root_;
  std::vector<Diagnosis> found_;
};

}  // namespace

std::vector<Diagnosis> diagnose_host(const std::filesystem::path& root,
                                     const CpuWatch::Load& load) {
  return HostExamination(root).examine(load);
}

}  // namespace twinbench::harness

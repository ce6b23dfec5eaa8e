// Other machines, as their files under /proc and /sys describe them.
#include "machine/description.hpp"
#include "machine/gpu_fit.hpp"
#include "machine/quotas.hpp"
#include "support/catch.hpp"
#include "support/program.hpp"

namespace twinbench::tests {

TEST_CASE("the least quota of a control group and those above it holds") {
  const Workspace root;
  const auto memory = [&] { return harness::usable_memory_bytes({}, root.path("")); };
  CHECK_FALSE(harness::cpu_quota(root.path("")));

  SECTION("in version 2") {
    root.write("proc/self/cgroup", "0::/user.slice/job:7/step\n");
    root.write("sys/fs/cgroup/user.slice/cpu.max", "400000 100000\n");
    root.write("sys/fs/cgroup/user.slice/job:7/cpu.max", "75000 50000\n");
    root.write("sys/fs/cgroup/user.slice/job:7/memory.max", "300000000\n");
    root.write("sys/fs/cgroup/user.slice/job:7/step/cpu.max", "max 100000\n");
    root.write("sys/fs/cgroup/user.slice/job:7/step/memory.max", "max\n");
    root.write("sys/fs/cgroup/other.slice/cpu.max", "10000 100000\n");
  }
  SECTION("in version 1") {
    root.write("proc/self/cgroup",
               "5:cpuset:/other\n4:cpu,cpuacct:/slurm/job/step\n3:memory:/slurm/own\n0::/\n");
    for (const auto& [group, quota] :
         {std::pair{"slurm/job", "150000"}, {"slurm/job/step", "-1"}, {"other", "10000"}}) {
      root.write(std::string("sys/fs/cgroup/cpu/") + group + "/cpu.cfs_quota_us",
                 quota + std::string("\n"));
      root.write(std::string("sys/fs/cgroup/cpu/") + group + "/cpu.cfs_period_us", "100000\n");
    }
    root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    root.write("sys/fs/cgroup/memory/slurm/own/memory.limit_in_bytes", "300000000\n");
  }
  CHECK(harness::cpu_quota(root.path("")) == 1.5);
  CHECK(memory() == 3e8);
}

TEST_CASE("Arm's CPUs are told apart by their cores") {
  const auto core = [](const std::string& implementer, const std::string& part) {
    return "processor\t: 0\nBogoMIPS\t: 2000.00\nCPU implementer\t: " + implementer +
           "\nCPU architecture: 8\nCPU variant\t: 0x0\nCPU part\t: " + part + "\n\n";
  };
  using harness::cpu_model;
  CHECK(cpu_model(core("0x41", "0xd4f") + core("0x41", "0xd4f")) == "Arm Neoverse V2");
  CHECK(cpu_model("model name\t: ARMv8 Processor rev 1 (v8l)\n" + core("0x41", "0xd0c")) ==
        "Arm Neoverse N1");
  CHECK(cpu_model(core("0x61", "0x023") + core("0x41", "0xd08")) ==
        "Arm Cortex-A72 and Arm implementer 0x61 part 0x023");
  CHECK(cpu_model("cpu family\t: 6\nmodel name\t: Xeon\n") == "Xeon");
  CHECK(cpu_model("processor\t: 0\ncpu\t\t: POWER9\n") == "POWER9");
}

TEST_CASE("a plugin fits a GPU that has its code and a driver of its CUDA") {
  const auto unfit = [](const std::string& build, const char* capability, const char* driver) {
    harness::Gpu gpu;
    gpu.compute_capability = capability;
    gpu.cuda = driver;
    return harness::why_unfit("C++: GNU 12.2.0 -O3" + build, gpu);
  };
  CHECK(unfit("", "6.1", "11.8").empty());
  CHECK(unfit("; CUDA: nvcc 12.8.93 -O3", "9.0", "12.2").empty());
  CHECK_THAT(unfit("; CUDA: nvcc 13.0.88 -O3", "9.0", "12.9"),
             mentions("CUDA 13") && mentions("12.9"));
  const std::string package = "; CUDA: NVIDIA 12.4.131 -O3; for sm 75-real 80-real 90";
  for (const char* capability : {"7.5", "8.9", "9.0", "12.0"}) {
    CHECK(unfit(package, capability, "13.0").empty());
  }
  CHECK_THAT(unfit(package, "7.0", "13.0"), mentions("-DCMAKE_CUDA_ARCHITECTURES=70"));
  CHECK_FALSE(unfit("; CUDA: NVIDIA 12.4.131; for sm 80-real", "9.0", "13.0").empty());
  CHECK(unfit("; CUDA: NVIDIA 12.4.131; for sm all-major", "9.0", "13.0").empty());
}

}  // namespace twinbench::tests

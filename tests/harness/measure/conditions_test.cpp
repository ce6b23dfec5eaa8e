// What a round is taken under, and what is recorded beside its times.
#include <sched.h>

#include <algorithm>

#include "analysis/shares.hpp"
#include "base/cores.hpp"
#include "machine/cpu_watch.hpp"
#include "machine/diagnosis.hpp"
#include "measure/rounds.hpp"
#include "support/catch.hpp"
#include "support/mock_gpu.hpp"

namespace twinbench::tests {
namespace {

std::string echo_spec(const std::string& measure, const std::string& implementations) {
  return "measure: {" + measure + "}\nstudies: {problem: echo, implementations: [" +
         implementations + "]}";
}

nlohmann::json flag_of(const nlohmann::json& record, const std::string& kind) {
  for (const nlohmann::json& flag : record.value("flags", nlohmann::json::array())) {
    if (flag["kind"] == kind) {
      return flag;
    }
  }
  return {};
}

std::string driver_log(const std::string& measure) {
  MockGpu space;
  space.environment["MOCK_LOG"] = space.path("log");
  REQUIRE(space.run(echo_spec("rounds: 1, min_time: 0, " + measure, "device")).code == 0);
  return harness::read_system_file(space.path("log"));
}

}  // namespace

TEST_CASE("with cold caches each timed call follows a flush") {
  CHECK_THAT(driver_log("cache: warm"), !mentions("flush"));
  // The round times one call without transfers, and one with.
  CHECK(driver_log("cache: cold").ends_with(" flush call flush call "));

  const Outcome run = MockGpu().run(echo_spec("rounds: 1, min_time: 0, cache: COLD", "good"));
  CHECK(run.status("good") == "passed");
  CHECK(run.of("good")["conditions"] == nlohmann::json{{"cache", "cold"}});
  CHECK_THAT(run.out, mentions("cache=cold"));
}

TEST_CASE("transfers are pinned unless the spec says pageable") {
  CHECK_THAT(driver_log("transfers: pinned"), mentions("pinned"));
  CHECK_THAT(driver_log("transfers: pageable"), !mentions("pinned"));
}

TEST_CASE("pinning gives a case as many cores as it has threads") {
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  MockGpu space;
  space.environment["OMP_PROC_BIND"] = std::nullopt;
  const auto cores_with = [&](const std::string& pinned) {
    REQUIRE(space
                .run(echo_spec("rounds: 1, min_time: 0, pin_threads: " + pinned, "tells_cores"),
                     {"--set", "threads=1"})
                .code == 0);
    return harness::read_system_file(space.path("cores.txt"));
  };
  CHECK(cores_with("false") == std::to_string(CPU_COUNT(&allowed)) + " unset");
  CHECK(cores_with("true") == "1 true");
}

TEST_CASE("a thread that is moved to a core arrives, and keeps the others") {
  const std::vector<int> cores = harness::allowed_cores();
  int arrivals = 0;
  for (std::size_t move = 0; move < 100; ++move) {
    const int core = cores[move % cores.size()];
    harness::move_to(core);
    arrivals += harness::current_core() == core ? 1 : 0;
  }
  CHECK(arrivals > 75);  // the scheduler may move it on at any time
  CHECK(harness::allowed_cores() == cores);
}

TEST_CASE("a bad choice under measure is refused with its place") {
  for (const auto& [measure, message] : {std::pair{"cache: tepid", "warm"},
                                         {"precision: 5", "below 100%"},
                                         {"precision: fine", "a number"},
                                         {"time_budget: 3", "a time with a unit"},
                                         {"pin_threads: 2", "true or false"}}) {
    const Outcome run = MockGpu().run(echo_spec(measure, "good"));
    CHECK(run.code == 2);
    CHECK_THAT(run.err, mentions("spec.yaml:1:") && mentions(message));
  }
}

TEST_CASE("rounds go on in pairs until the precision or the budget is reached") {
  using harness::wants_another_round;
  harness::Measure measure;
  CHECK(wants_another_round(measure, 9, 1e9, 0));
  CHECK_FALSE(wants_another_round(measure, 10, 0, 1));
  measure.precision = 0.01;
  CHECK(wants_another_round(measure, 10, 59, 0.011));
  CHECK_FALSE(wants_another_round(measure, 10, 59, 0.009));
  CHECK_FALSE(wants_another_round(measure, 10, 61, 0.011));
  CHECK(wants_another_round(measure, 11, 61, 0.009));
  measure = {.time_budget = 5};
  CHECK(wants_another_round(measure, 10, 4, 0));
  CHECK_FALSE(wants_another_round(measure, 10, 6, 1));
}

TEST_CASE("a precision takes more rounds of every case, and is flagged if it is not reached") {
  const Outcome reached = MockGpu().run(
      echo_spec("rounds: 2, min_time: 0, precision: 99%, time_budget: 5min", "good, device"));
  const std::size_t rounds = reached.of("good")["seconds"]["compute"]["rounds"].size();
  CHECK(rounds >= 6);  // the fewest that give an interval
  CHECK(reached.of("device")["seconds"]["compute"]["rounds"].size() == rounds);
  CHECK(flag_of(reached.of("good"), "imprecise").is_null());

  const Outcome cut =
      MockGpu().run(echo_spec("rounds: 2, min_time: 0, precision: 0.01, time_budget: 1us", "good"));
  CHECK(cut.of("good")["seconds"]["compute"]["rounds"].size() == 2);
  CHECK_THAT(cut.out, mentions("short of the 1% asked for"));
}

TEST_CASE("rounds are flagged while the GPU is throttled, slow or shared") {
  const auto run_with = [](const char* name, const char* value) {
    MockGpu space;
    space.environment[name] = value;
    return space.run(echo_spec("rounds: 2, min_time: 0", "good, device"));
  };
  const Outcome calm = run_with("MOCK_PROCESSES", "1");
  CHECK(flag_of(calm.of("device"), "throttled").is_null());
  CHECK(flag_of(calm.of("device"), "busy_gpu").is_null());

  const Outcome hot = run_with("MOCK_THROTTLE_REASONS", "0x20");
  CHECK(flag_of(hot.of("device"), "throttled")["rounds"] == nlohmann::json{0, 1});
  CHECK(flag_of(hot.of("good"), "throttled").is_null());
  CHECK_THAT(hot.out, mentions("2 of 2 rounds were taken while the GPU was throttled by heat"));
  CHECK_THAT(run_with("MOCK_CLOCK_MHZ", "700").out, mentions("700 of its 1000 MHz"));
  CHECK_THAT(run_with("MOCK_PROCESSES", "2").out, mentions("another process had the GPU open"));
}

TEST_CASE("a flagged round is taken again, three times at most if that does not help") {
  const auto run_hot_for = [](const char* rounds) {
    MockGpu space;
    space.environment["MOCK_HOT_ROUNDS"] = rounds;
    space.environment["MOCK_ROUNDS"] = space.path("rounds");
    const Outcome run = space.run(echo_spec("rounds: 2, min_time: 0", "device"));
    CHECK(run.of("device")["seconds"]["compute"]["rounds"].size() == 2);
    return std::pair(file_size(space.path("rounds")), flag_of(run.of("device"), "throttled"));
  };
  const auto [in_vain, kept_flag] = run_hot_for("99");
  CHECK(in_vain == 2 + 3);
  CHECK(kept_flag["rounds"] == nlohmann::json{0, 1});

  // Other tests may keep the CPU busy, and then no new round is good enough.
  const auto [taken, flag] = run_hot_for("1");
  CHECK(taken >= 3);
  CHECK((flag.is_null() || taken == 2 + 3));
}

TEST_CASE("rounds are flagged while another process computes") {
  if (!harness::CpuWatch().load().visible) {
    skip("this system does not show its load");
  }
  const harness::Process spinner({{"sh", "-c", "while :; do :; done"}});
  const Outcome run = MockGpu().run(echo_spec("rounds: 2, min_time: 0", "good"));
  CHECK(flag_of(run.of("good"), "busy_cpu")["rounds"] == nlohmann::json{0, 1});
}

TEST_CASE("the CPU is busy if others took time or were waiting at both ends, and not otherwise") {
  const Workspace space;
  const auto is_busy = [&](int waiting_before, int ticks_taken, int waiting_after) {
    const auto write = [&](int stolen, int running) {
      space.write("proc/stat", "cpu  500 0 0 9000 70 0 0 " + std::to_string(stolen) +
                                   " 0 0\nprocs_running " + std::to_string(running + 1) + "\n");
    };
    write(0, waiting_before);
    const harness::CpuWatch watch(space.path(""));
    write(ticks_taken, waiting_after);
    return watch.load().busy;
  };
  CHECK_FALSE(is_busy(0, 2, 0));
  CHECK_FALSE(is_busy(1, 0, 0));
  CHECK(is_busy(1, 0, 1));
  CHECK(is_busy(0, 10'000, 0));
}

TEST_CASE("peak memory includes what a call allocates and frees") {
  const Outcome run =
      MockGpu().run(echo_spec("rounds: 1, min_time: 0", "good, scratch, device, device_scratch"));
  const auto more = [&](const char* of, const char* than, const char* key) {
    return run.of(of)["memory"][key].get<double>() - run.of(than)["memory"][key].get<double>();
  };
  CHECK(more("scratch", "good", "host_bytes") > 95e6);
  CHECK(more("device_scratch", "device", "device_bytes") == 8e6);
  CHECK(run.of("device")["memory"]["device_bytes"] < 1e5);  // and not what the driver reserves
  CHECK(run.of("good")["memory"]["device_bytes"].is_null());
}

TEST_CASE("energy is recorded only for long rounds on a GPU that counts it") {
  MockGpu space;
  CHECK_FALSE(space.run(echo_spec("rounds: 1", "device")).of("device").contains("joules"));
  const nlohmann::json device =
      space.run(echo_spec("rounds: 1, min_time: 800ms", "device")).of("device");
  const double watts =
      device["joules"].get<double>() / device["seconds"]["compute"]["median"].get<double>();
  CHECK((watts > 99 && watts < 200));  // the mock's 100, and the cost of starting the timing loop

  space.environment["MOCK_NVML_ERROR"] = "9";
  const Outcome blind = space.run(echo_spec("rounds: 1", "device"));
  CHECK(blind.status("device") == "passed");
  CHECK(blind.of("device")["memory"]["device_bytes"].is_null());
}

TEST_CASE("a case's share is of the limit that it comes nearest to on its own device") {
  using harness::Cost;
  const std::vector<harness::Limit> limits{{"slow", "cpu", "", 1, {}, Cost{50, 0, 0}},
                                           {"fast", "cpu", "", 2, {}, Cost{200, 0, 0}},
                                           {"sums", "cpu", "", 1, {}, Cost{0, 1000, 0}},
                                           {"other", "cuda", "", 1, {}, Cost{1e6, 1e6, 1e6}}};
  harness::CaseRecord record;
  record.device = "cpu";
  record.status = harness::Status::passed;
  record.seconds = {0, {{2}, {}}, {{9}, {}}};
  record.cost = {40, 200, 7};
  CHECK(share_of_limit(record, limits)->resource == "bytes");
  CHECK(share_of_limit(record, limits)->fraction() == 0.2);
  record.cost->float_operations = 1000;
  CHECK(share_of_limit(record, limits)->fraction() == 0.5);
  record.status = harness::Status::wrong;
  CHECK_FALSE(share_of_limit(record, limits));
}

TEST_CASE("doctor names what would spoil a measurement, and what to do") {
  const Workspace root;
  const auto warnings = [&] {
    std::string text;
    for (const harness::Diagnosis& one : harness::diagnose_host(root.path(""), {true, false, 0})) {
      text += one.concern == harness::Concern::warning && one.name != "environment"
                  ? one.name + ": " + one.remedy + '\n'
                  : "";
    }
    return text;
  };
  root.write("sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "performance\n");
  root.write("sys/fs/cgroup/cpu.max", "max 100000\n");
  root.write("proc/meminfo", "MemTotal: 8000000 kB\nMemAvailable: 7000000 kB\n");
  CHECK(warnings().empty());
  root.write("sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "powersave\n");
  root.write("sys/fs/cgroup/cpu.max", "150000 100000\n");
  root.write("proc/meminfo", "MemTotal: 8000000 kB\nMemAvailable: 100000 kB\n");
  root.write("sys/class/power_supply/BAT0/status", "Discharging\n");
  CHECK_THAT(warnings(), mentions("--governor performance") && mentions("quota: ") &&
                             mentions("memory: ") && mentions("battery: "));

  MockGpu space;
  CHECK_THAT(space.twinbench({"doctor"}).out, mentions("Mock GPU") && !mentions("gpu_users"));
  space.environment["MOCK_PROCESSES"] = "1";
  space.environment["CUDA_LAUNCH_BLOCKING"] = "1";
  const Outcome strict = space.twinbench({"doctor", "--strict", "--json", "out.json"});
  CHECK(strict.code == 1);
  CHECK_THAT(strict.json.dump(), mentions("gpu_users") && mentions("unset CUDA_LAUNCH_BLOCKING"));
  CHECK_THAT(strict.out, mentions("echo was built without optimisation"));
}

}  // namespace twinbench::tests

// What a run leaves behind. docs/results.md gives its form as JSON.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/declarations.hpp"
#include "base/value.hpp"

namespace twinbench::harness {

/// Raised when times taken before and after a change cannot be compared.
inline constexpr int measuring_method = 1;

enum class Status : std::uint8_t { passed, wrong, unconverged, unchecked, skipped, failed };

inline constexpr std::array<std::string_view, 6> status_names{"passed",    "wrong",   "unconverged",
                                                              "unchecked", "skipped", "failed"};

inline std::string_view status_name(Status status) {
  return status_names.at(static_cast<std::size_t>(status));
}

/// Why a case failed. One that was `killed` from outside has shown nothing about its
/// implementation, so a run that is resumed tries it again.
enum class Cause : std::uint8_t { none, error, timeout, killed };

inline constexpr std::array<std::string_view, 4> cause_names{"none", "error", "timeout", "killed"};

struct Check {
  std::string name;
  double value = 0;
  double limit = 0;
  std::string detail{};

  [[nodiscard]] bool passed() const { return value <= limit; }
};

struct Work {
  double count = 0;
  std::string unit;
};

/// The least that one call must do, whatever the implementation. Zero is "not declared".
struct Cost {
  double bytes = 0;  ///< read from and written to the device's memory
  double float_operations = 0;
  double double_operations = 0;
};

/// How near a case comes to its device's limit, in the resource where it comes nearest.
struct Share {
  std::string resource;  ///< the name of a member of `Cost`
  double rate = 0;       ///< a second
  double limit = 0;

  [[nodiscard]] double fraction() const { return rate / limit; }
};

/// The most that a case's process held at once. Each is absent where it could not be seen.
struct Memory {
  std::optional<std::int64_t> host_bytes;
  std::optional<std::int64_t> device_bytes;
};

/// A reason to trust a case's times less.
struct Flag {
  std::string kind;                    ///< such as throttled or busy_cpu
  std::string detail;                  ///< reads well after "rounds were taken while"
  std::vector<std::int64_t> rounds{};  ///< from 0; empty if it is about them all together
};

/// A median with its 95% interval, which is absent where the rounds are too few.
struct Estimate {
  double median = 0;
  std::optional<double> low{};
  std::optional<double> high{};
};

/// Seconds for one call.
struct Timing {
  Estimate estimate;
  std::vector<double> rounds;
};

/// Which of a case's times is meant.
enum class TimeKind : std::uint8_t { compute, total, device };

inline constexpr std::array<std::string_view, 3> time_names{"compute", "total", "device"};

inline std::string_view time_name(TimeKind kind) {
  return time_names.at(static_cast<std::size_t>(kind));
}

struct Seconds {
  double setup = 0;
  Timing compute;
  Timing total;
  double start = 0;                ///< of the device, once a process
  std::optional<Timing> device{};  ///< from a call's first operation on the GPU to its last
};

/// The launches of one GPU kernel in one call. The shape is that of its longest launch.
struct KernelRecord {
  std::string name;
  double seconds = 0;  ///< of all the launches together
  std::int64_t launches = 0;
  std::vector<std::int64_t> grid{};
  std::vector<std::int64_t> block{};
  std::int64_t registers = 0;     ///< for each thread
  std::int64_t shared_bytes = 0;  ///< for each block, static and dynamic
};

/// The baseline's time over this case's.
struct Speedup {
  std::string baseline;  ///< a case's name
  Estimate compute;
  Estimate total;
  std::optional<Estimate> device{};
};

/// What a comparison says of a case. The gravest is first.
enum class Contrast : std::uint8_t {
  stopped_passing,
  slower,
  disturbed,  ///< too many rounds of one side are flagged for anything to be told
  faster,
  unclear,
  same,  ///< any change is below the threshold
  not_compared,
};

inline constexpr std::array<std::string_view, 7> contrast_names{
    "stopped_passing", "slower", "disturbed", "faster", "unclear", "same", "not_compared"};

/// What a bisection found.
struct Culprit {
  std::string commit{};  ///< empty if the rounds cannot tell
  std::string subject{};
  std::vector<std::string> candidates{};  ///< the commits that it may be, oldest first
};

/// How a night's case compared with the last good commit, in paired rounds.
struct Pairing {
  std::string against;  ///< that commit
  std::string time;     ///< the name of the `TimeKind`
  double seen = 1;      ///< the night's own time, over that of the nights before
  Contrast verdict = Contrast::unclear;
  Estimate ratio{1};
  Culprit culprit{};
};

struct CaseRecord {
  std::string name;
  std::string problem;
  std::int32_t revision = 0;
  std::string implementation;
  std::string device;
  std::size_t plugin = 0;
  std::size_t machine = 0;
  std::size_t point = 0;  ///< shared by the cases that were measured in the same rounds
  std::uint64_t seed = 0;
  std::int64_t calls = 0;
  Values parameters;
  Values settings;
  /// The `measure` keys that change what is timed, such as `cache`, where not at their defaults.
  Values conditions;
  Values tolerance;      ///< the study's own
  std::string baseline;  ///< the implementation that the study names as that
  Status status = Status::skipped;
  Cause cause = Cause::none;
  std::string reason;
  bool tolerated = false;
  bool other_work = false;
  std::vector<Check> checks;
  Values metrics;
  std::string digest;
  std::string library;  ///< what an implementation that is a command says it runs on
  std::optional<Work> work;
  std::optional<Seconds> seconds;
  std::vector<KernelRecord> kernels;
  std::string no_device_time;  ///< why the GPU could not be traced
  std::optional<Speedup> speedup;
  std::optional<Cost> cost;
  std::optional<Share> share;
  Memory memory;
  std::optional<double> joules;  ///< the whole GPU's, for one call
  std::vector<Flag> flags;
  std::optional<Pairing> paired;

  /// Null if it has no such time. On the CPU, the device's own time is the compute time.
  [[nodiscard]] const Timing* timing(TimeKind kind) const {
    if (!seconds) {
      return nullptr;
    }
    if (kind == TimeKind::device && device != cpu_device) {
      return seconds->device ? &*seconds->device : nullptr;
    }
    return kind == TimeKind::total ? &seconds->total : &seconds->compute;
  }

  [[nodiscard]] bool was_killed() const { return cause == Cause::killed; }

  /// Whether it makes the run exit with `exit_finding`.
  [[nodiscard]] bool is_finding() const {
    return status == Status::failed || (status == Status::wrong && !tolerated);
  }
};

struct Gpu {
  std::string name;
  std::string compute_capability;
  std::string driver;
  std::string cuda;  ///< the latest version that the driver supports
  std::int64_t multiprocessors = 0;
  std::int64_t memory_bytes = 0;
  double clock_mhz = 0;
  double memory_clock_mhz = 0;
  std::string uuid{};
};

struct Cpu {
  std::string model;
  std::string instruction_set;
  std::int64_t threads = 0;  ///< that this process may use
  double clock_mhz = 0;
  std::string governor;
};

/// The fastest call of one point of the limits' spec on one device.
struct Limit {
  std::string name;
  std::string device;
  std::string measured;  ///< when, in UTC
  double seconds = 0;
  Work work;
  std::optional<Cost> cost;
  bool disturbed = false;  ///< something else was using the device, so it may be too low
};

struct Machine {
  std::string host;  ///< a label, which does not reveal its name
  std::string system;
  std::int64_t memory_bytes = 0;
  Cpu cpu;
  std::optional<Gpu> gpu;
  std::vector<Limit> limits;
};

struct PluginRecord {
  std::string name;
  std::string version;
  std::string path;
  std::string hash;
  std::string build;
};

struct FileRecord {
  std::string path;  ///< as the record's spec gives it
  std::string hash;
  std::optional<std::string> base64{};  ///< its bytes, if the run was asked to embed them
};

/// Which share of a study's points a run takes.
struct Shard {
  std::int64_t index = 1;  ///< from 1
  std::int64_t count = 1;
  std::string submission{};  ///< the id that the shards of one `submit` share
};

/// Which shards a run was put together from.
struct Join {
  std::string submission;
  /// For each shard, the id of its run once it has finished and been joined; empty until then.
  std::vector<std::string> shards;

  /// From 1.
  [[nodiscard]] std::vector<std::int64_t> missing() const {
    std::vector<std::int64_t> indices;
    for (std::int64_t index = 1; index <= std::ssize(shards); ++index) {
      if (shards[index - 1].empty()) {
        indices.push_back(index);
      }
    }
    return indices;
  }
};

inline constexpr std::int64_t most_shards = 10'000;

struct RunHeader {
  std::string id;
  std::string name;
  std::string started;
  bool complete = false;
  std::string spec;  ///< its whole text
  std::string spec_path;
  std::string spec_label;  ///< tells the file from others of its name, wherever it was run from
  std::vector<std::string> overrides;
  std::vector<std::string> only;
  bool check_only = false;
  std::string commit;
  bool dirty = false;
  int method = measuring_method;
  std::string version;
  std::string compiler;
  std::vector<Machine> machines;
  std::vector<PluginRecord> plugins;
  std::vector<FileRecord> files;
  std::string reproduces;  ///< the id of the run that this one repeats
  std::optional<Shard> shard;
  std::optional<Join> join;
};

struct RunSummary {
  RunHeader header;
  std::map<std::string, std::size_t> statuses;  ///< the number of cases that have each
};

struct RunRecord {
  RunHeader header;
  std::vector<CaseRecord> cases;
};

}  // namespace twinbench::harness

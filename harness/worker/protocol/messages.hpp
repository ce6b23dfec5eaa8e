// What the host and a worker say to each other. A worker does one task and ends. Both come from
// the same build, so none of this is a public format.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/arrays.hpp"
#include "base/conditions.hpp"
#include "base/declarations.hpp"
#include "base/tolerance.hpp"
#include "record/record.hpp"

namespace twinbench::harness {

// The descriptors that a worker starts with. The last four are packs, and it has only those that
// its task needs. A worker in the foreground has no reply descriptor, and prints instead.
inline constexpr int request_descriptor = 3;
inline constexpr int reply_descriptor = 4;
inline constexpr int inputs_descriptor = 5;
inline constexpr int outputs_descriptor = 6;
inline constexpr int oracle_descriptor = 7;
inline constexpr int reference_descriptor = 8;

/// A worker writes frames: one of these bytes, a 32-bit length, and that many bytes.
enum class Frame : char { stage = 's', part = 'p', reply = 'r', error = 'e', killed = 'k' };

/// A worker, or a command that it started, crashed, hung, was killed or reported an error.
class WorkerFailure : public std::runtime_error {
 public:
  explicit WorkerFailure(const std::string& reason, Cause cause = Cause::error)
      : std::runtime_error(reason), cause_(cause) {}

  [[nodiscard]] Cause cause() const { return cause_; }

  /// A worker that was killed from outside has shown nothing, so its failure is not passed over.
  void rethrow_if_killed() const {
    if (cause_ == Cause::killed) {
      throw WorkerFailure(*this);
    }
  }

 private:
  Cause cause_;
};

/// Says what the worker does next, and how long the host should wait for it.
struct Stage {
  std::string activity;  ///< reads well after "while"
  double timeout = 0;
  double grace = 0;         ///< more time, for a batch of many calls
  double memory_limit = 0;  ///< in bytes, or 0. That of a task's first stage holds throughout
};

struct DescribeTask {
  static constexpr std::string_view name = "describe";
  using Reply = Plugin;
  std::string plugin;
};

/// Asks a plugin that is a script for its manifest.
struct ManifestTask {
  static constexpr std::string_view name = "manifest";
  using Reply = std::string;
  std::string plugin;
  std::string installation;
  std::vector<std::string> command;
};

/// Where a problem's steps are: in the library `plugin`, or in a command that runs beside that
/// file.
struct ProblemSource {
  std::string plugin;
  std::string installation;
  Problem declared;
};

/// What NVML says of a GPU at one moment. What it does not say is absent.
struct GpuState {
  std::string throttling;  ///< why its clocks are held down; empty if they are not
  std::optional<std::int64_t> processes;
  std::optional<std::int64_t> clock_mhz;
  std::optional<std::int64_t> celsius;
  std::optional<std::int64_t> link_width;
  std::optional<std::int64_t> full_link_width;
  std::optional<bool> persistent;
  std::optional<bool> has_display;
  std::optional<bool> partitioned;
  bool counts_energy = false;
};

struct GpuProbe {
  std::optional<Gpu> gpu;
  std::string reason;  ///< why there is none
  std::optional<GpuState> state{};
};

struct ProbeTask {
  static constexpr std::string_view name = "probe";
  static constexpr double timeout = 60;
  using Reply = GpuProbe;
  std::string device = cuda_device;
  bool wants_state = false;
};

struct Resolution {
  Values defaults;
  std::string error;
  std::string blamed;  ///< the parameter that the error is about
};

/// Resolves the points in order, and stops after the first that has an error.
struct ResolveTask {
  static constexpr std::string_view name = "resolve";
  using Reply = std::vector<Resolution>;
  ProblemSource problem;
  std::vector<std::vector<Argument>> points;
};

struct Point {
  std::string problem;
  std::vector<Argument> parameters;
  std::uint64_t seed = 0;
};

struct Prepared {
  std::vector<ArrayLayout> inputs;
  std::vector<ArrayLayout> oracle;
  std::vector<ArrayLayout> outputs;
  std::vector<Item> declared_outputs;  ///< one for each of `outputs`
  std::optional<Work> work;
  std::optional<Cost> cost;
  Tolerance tolerance;
};

struct PrepareTask {
  static constexpr std::string_view name = "prepare";
  using Reply = Prepared;
  ProblemSource problem;
  Point point;
};

/// What the pilot decides for a case's rounds.
struct Pace {
  std::int64_t compute_calls = 1;
  std::int64_t total_calls = 1;
  bool warm_up = true;
  double compute_seconds = 0;  ///< for one call
};

/// The outputs after one call.
struct Snapshot {
  std::string digest;
  bool converged = true;
  std::string message;  ///< why it did not converge
  /// Where they lie in the outputs pack; absent if the host knew them already.
  std::optional<std::vector<ArrayLayout>> arrays;
  std::vector<Check> faults;  ///< outputs that were not written
  std::size_t bytes = 0;
  double seconds = 0;  ///< of the call, in a trial

  /// Two snapshots with one key get the same verdict.
  [[nodiscard]] std::string key() const { return converged ? digest : digest + " unconverged"; }
};

struct Visit {
  std::optional<std::string> declined;
  Values resolved_settings;
  std::string library;
  double start_seconds = 0;
  double setup_seconds = 0;
  double compute_seconds = 0;  ///< for one call
  double total_seconds = 0;
  Pace pace;
  std::vector<Snapshot> snapshots;
  std::vector<Check> faults;   ///< what it did that no implementation may do
  bool own_transfers = false;  ///< it is a library with its own `upload` or `download`
  Memory memory;
  std::optional<double> joules;  ///< for one call
  std::vector<Flag> flags;
  std::optional<double> device_seconds;
  std::vector<KernelRecord> kernels;
  std::string no_device_time;  ///< why the GPU could not be traced
  std::string error;           ///< of one candidate of a screening, which the worker outlived
};

enum class VisitMode : std::uint8_t {
  once,             ///< one call, untimed
  trial,            ///< the calls of a `Trial`, with a snapshot of each
  pilot,            ///< finds the pace
  round,            ///< times at the pace given
  pilot_and_round,  ///< both, for a figure that needs no interval
  screening,        ///< times one candidate after another, and sends each result as a part
  profile,          ///< one call in NVTX ranges, on arrays with nothing around them
};

struct TrialCall {
  std::uint64_t seed = 0;
  bool other_inputs = false;  ///< it takes the trial's inputs, and not the point's
  bool poisoned = false;      ///< otherwise the outputs stay as the previous call left them
  bool cold = false;          ///< the caches are emptied first
  bool kept = false;          ///< the host wants its outputs, and not only their digest
  bool runs = true;           ///< otherwise only the transfers are made
};

/// Calls whose seeds and inputs vary, which show whether each call does the work.
struct Trial {
  std::vector<TrialCall> calls;
  std::vector<ArrayLayout> other_inputs{};  ///< in the reference pack, with the point's shapes
  /// With this seed and these inputs, it ends by looking for work that is done outside `run`.
  std::optional<TrialCall> inspection{};
};

/// Settings to try in turn, in one process. It stops early once it has used up either allowance.
struct Screening {
  std::vector<std::vector<Argument>> candidates;
  TimeKind time = TimeKind::compute;
  double seconds = 0;
  double output_bytes = 0;
};

struct VisitTask {
  static constexpr std::string_view name = "visit";
  using Reply = Visit;
  std::string plugin;
  Implementation implementation;
  std::string scratch;  ///< a folder, for an implementation that is a command
  std::string installation;
  Point point;
  std::vector<Argument> settings;
  Prepared prepared;
  VisitMode mode = VisitMode::once;
  Conditions conditions;
  std::optional<std::int64_t> first_core;  ///< where its main thread starts
  std::optional<Gpu> gpu;                  ///< the machine's
  Pace pace;
  Trial trial;
  Screening screening;
  bool device_time = false;
  double min_time = 0;
  double timeout = 0;
  double housekeeping_timeout = 0;  ///< for allocating, copying and hashing
  std::vector<std::string> known_keys;
  bool wants_arrays = true;
};

struct Judgement {
  std::vector<Check> checks;
  Values metrics;
  std::optional<Work> work;
  std::optional<Cost> cost;
  std::string advice;  ///< what would make a check apply
};

struct AnswerToCheck {
  std::vector<ArrayLayout> outputs;
  bool converged = true;
};

struct CheckTask {
  static constexpr std::string_view name = "check";
  using Reply = std::vector<Judgement>;
  ProblemSource problem;
  Point point;
  Prepared prepared;
  std::vector<AnswerToCheck> answers;
  std::optional<std::vector<ArrayLayout>> reference;
};

/// What a binding asks of the program, so that no plugin but the wanted one enters its process.
struct Inquiry {
  std::string problem;
  std::string implementation;  ///< empty for the usual one
  std::vector<std::string> plugin_paths;
  std::vector<Argument> settings{};  ///< which choose the build of a one-file plugin
};

struct Lookup {
  std::string error;
  bool is_bad_input = false;
  ProblemSource problem{};
  Implementation implementation{};
  std::string plugin{};  ///< what holds the implementation
  std::int64_t threads = 1;
  std::string help{};
};

/// A binary form, which unlike JSON carries NaNs and any bytes that a plugin may put in a string.
template <class Message>
struct Codec {
  static std::string encode(const Message& message);
  static Message decode(std::string_view bytes);
};

}  // namespace twinbench::harness

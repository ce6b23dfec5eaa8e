#include "measure/guards/call_times.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/cores.hpp"

namespace twinbench::harness {
namespace {

/// What two single calls may differ by, however short they are.
double timer_allowance(const Implementation& implementation) {
  constexpr double in_this_process = 3e-6;
  constexpr double through_a_driver_or_pipe = 15e-6;
  return implementation.device == cpu_device && implementation.command.empty()
             ? in_this_process
             : through_a_driver_or_pipe;
}

/// Warming up takes several calls with several seeds, so that tables which fill as they are used
/// are full. Their number varies, since a just-in-time compiler may start at a fixed call.
Trial timing_trial(const Challenge& challenge, std::size_t warm_up_calls, std::size_t repetitions) {
  Trial trial;
  for (std::size_t count = 0; count < warm_up_calls; ++count) {
    trial.calls.push_back({unseen_seed()});
  }
  // With empty caches, a repetition gains nothing from the memory that the first call touched.
  TrialCall timed = challenge.call();
  timed.cold = true;
  trial.calls.insert(trial.calls.end(), 1 + repetitions, timed);
  return trial;
}

/// Rates that no processor of its kind reaches, even from its caches and with its matrix units.
struct Ceiling {
  double free_bytes;  ///< which may stay in the first level of cache
  double bytes_per_second;
  double operations_per_second;
};

std::optional<Ceiling> ceiling_of(const std::string& device, const Machine& machine) {
  if (device == cpu_device) {
    // For each core: a line of cache and a tile of 2,048 operations in each cycle, at 6 GHz.
    constexpr Ceiling core{128 << 10, 64 * 6e9, 2048 * 6e9};
    const auto cores = static_cast<double>(allowed_cores().size());
    return Ceiling{cores * core.free_bytes, cores * core.bytes_per_second,
                   cores * core.operations_per_second};
  }
  if (!machine.gpu || machine.gpu->clock_mhz <= 0) {
    return std::nullopt;
  }
  // For each multiprocessor and cycle: the width of shared memory, and its tensor cores' best.
  constexpr double bytes = 128;
  constexpr double operations = 65536;
  const double cycles =
      static_cast<double>(machine.gpu->multiprocessors) * machine.gpu->clock_mhz * 1e6;
  return Ceiling{0, bytes * cycles, operations * cycles};
}

}  // namespace

bool is_suspiciously_slower(double unseen_seconds, double repeated_seconds,
                            const Implementation& implementation) {
  constexpr double usual_ratio = 1.4;
  return unseen_seconds > usual_ratio * repeated_seconds + timer_allowance(implementation);
}

std::optional<Check> find_kept_results(const PreparedPoint& own, const PlannedCase& planned,
                                       const std::function<Challenge()>& new_challenge,
                                       double timeout) {
  // Noise only adds time, so one quick unseen call acquits. If the two kinds of call cost the same,
  // the chance that all of 16 are slower than the median repetition is about 1 in 5,000 with any
  // noise at all, and the ratio makes it far less.
  constexpr std::size_t trials = 16;
  constexpr std::size_t repetitions = 3;
  constexpr double usual_ratio = 1.25;
  double fastest_unseen = HUGE_VAL;
  double typical_repeated = 0;
  std::vector<double> repeated;
  for (std::size_t done = 0; done < trials; ++done) {
    const Challenge challenge = new_challenge();
    const std::size_t first = 2 + done % 4;
    const TrialResult result =
        run_trial(own, planned, timing_trial(challenge, first, repetitions), challenge, timeout);
    fastest_unseen = std::min(fastest_unseen, result[first].seconds);
    for (std::size_t count = 1; count <= repetitions; ++count) {
      repeated.push_back(result[first + count].seconds);
    }
    // It starts as the least, so that one disturbed call cannot acquit, and nears the median.
    std::ranges::sort(repeated);
    typical_repeated = repeated[done * repetitions / 2];
    if (fastest_unseen <=
        usual_ratio * typical_repeated + timer_allowance(*planned.implementation)) {
      return std::nullopt;
    }
  }
  return Check{
      "repeated_time", 1, 0,
      fmt::format("a call with a seed and inputs that it has not seen takes at least {:.0f} "
                  "us, and a repeated one {:.0f} us, so it keeps results between calls",
                  fastest_unseen * 1e6, typical_repeated * 1e6)};
}

std::optional<Check> find_unreachable_time(const CaseRecord& record, std::size_t output_bytes,
                                           const Machine& machine) {
  const std::optional<Ceiling> ceiling = ceiling_of(record.device, machine);
  if (!ceiling || !record.seconds) {
    return std::nullopt;
  }
  const Cost cost = record.other_work ? Cost{} : record.cost.value_or(Cost{});
  const double bytes = std::max(cost.bytes, static_cast<double>(output_bytes));
  const double operations = cost.float_operations + cost.double_operations;
  const double for_bytes = (bytes - ceiling->free_bytes) / ceiling->bytes_per_second;
  const double for_operations = operations / ceiling->operations_per_second;
  const double seconds = record.seconds->compute.estimate.median;
  if (seconds >= std::max(for_bytes, for_operations)) {
    return std::nullopt;
  }
  return Check{
      "reachable_time", 1, 0,
      fmt::format("a call takes {:.3g} us, in which this machine cannot {}, so the work "
                  "is skipped, or is done outside the call",
                  seconds * 1e6,
                  for_bytes > for_operations ? fmt::format("move {:.3g} MB", bytes / 1e6)
                                             : fmt::format("do {:.3g} operations", operations))};
}

}  // namespace twinbench::harness

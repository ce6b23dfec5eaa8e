// One visit to a case: set up, time the calls, look at the outputs, tear down.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "worker/process/descriptors.hpp"
#include "worker/process/device_time.hpp"
#include "worker/process/poison.hpp"
#include "worker/process/session.hpp"
#include "worker/process/stopwatch.hpp"
#include "worker/process/trial.hpp"

namespace twinbench::harness {
namespace {

/// A batch is long enough that asking a command for it takes at most this share of its time.
constexpr double overhead_share = 0.005;

/// Makes calls with the point's own seed and inputs.
class Visitor {
 public:
  explicit Visitor(Session& session)
      : session_(session),
        task_(session.task),
        instruments_(session.instruments),
        result_(session.result) {}

  /// Makes one call to warm up, takes the time that the screening asks for, and looks at the
  /// outputs.
  void screen(const std::vector<ArrayView>& inputs) {
    session_.upload(task_.point.seed);
    result_.compute_seconds = time_calls(Phase::compute, 1);
    if (task_.screening.time == TimeKind::device && is_on_gpu()) {
      take_device_time(session_);
    }
    if (!result_.device_seconds) {
      const Phase phase = task_.screening.time == TimeKind::total ? Phase::total : Phase::compute;
      const double min_time =
          std::max(task_.min_time, session_.runner.batch_overhead() / overhead_share);
      const Calibration found = calibrate(min_time, [&](std::int64_t calls) {
        const double seconds = time_calls(phase, calls);
        return seconds + flush_seconds_;
      });
      result_.compute_seconds =
          found.calls > 1 ? time_calls(phase, found.calls) : found.seconds - flush_seconds_;
    }
    observe();
    session_.housekeeping("looking for stray writes");
    result_.faults = session_.runner.faults(inputs);
  }

  void visit() {
    Pack input_pack(own_descriptor(inputs_descriptor));
    const std::vector<ArrayView> inputs = input_pack.map(task_.prepared.inputs);
    session_.load(inputs);
    session_.upload(task_.point.seed);
    if (task_.mode == VisitMode::pilot) {
      pilot();
    } else if (task_.mode == VisitMode::round) {
      round(task_.pace);
    } else if (task_.mode == VisitMode::pilot_and_round) {
      pilot();
      round(result_.pace);
    } else {
      session_.call_once(first_poison);
      observe();
    }
    if (task_.mode != VisitMode::round) {
      session_.housekeeping("looking for stray writes");
      result_.faults = session_.runner.faults(inputs);
    }
  }

 private:
  [[nodiscard]] bool is_on_gpu() const { return task_.implementation.device == cuda_device; }

  void observe() { session_.observe(task_.wants_arrays); }

  double time_calls(Phase phase, std::int64_t calls) {
    // A batch gets the timeout of one call, and ample time for the others.
    const double grace = calls > 1 ? 1 + 10 * task_.min_time : 0;
    session_.poison(first_poison);
    if (instruments_.flusher() != nullptr) {
      return time_cold_calls(phase, calls, grace);
    }
    session_.announce_calls(grace);
    double seconds = 0;
    const auto batch = [&] { seconds = time_batch(calls, [&] { session_.call(phase, calls); }); };
    if (phase == Phase::compute) {
      result_.joules = instruments_.meter(calls, batch);
    } else {
      batch();
    }
    return seconds;
  }

  double time_cold_calls(Phase phase, std::int64_t calls, double grace) {
    constexpr double time_to_flush = 10;
    session_.announce_calls(grace + time_to_flush);
    double seconds = 0;
    for (std::int64_t count = 0; count < calls; ++count) {
      flush_seconds_ = time_once([&] { instruments_.flusher()->flush(); });
      seconds += time_once([&] { session_.call(phase); });
    }
    return seconds / static_cast<double>(calls);
  }

  Calibration calibrate_phase(Phase phase, double min_time) {
    // Flushes count towards the time, or a quick call would need thousands.
    Calibration found = calibrate(min_time, [&](std::int64_t calls) {
      const double seconds = time_calls(phase, calls);
      return seconds + flush_seconds_;
    });
    found.seconds -= flush_seconds_;
    observe();
    return found;
  }

  void pilot() {
    const double first_call = time_calls(Phase::compute, 1);
    observe();
    const bool cold = instruments_.flusher() != nullptr;
    const double overhead = session_.runner.batch_overhead();
    const double min_time = std::max(task_.min_time, cold ? 0 : overhead / overhead_share);
    const Calibration compute = calibrate_phase(Phase::compute, min_time);
    if (constexpr double tolerable = 0.02; cold && overhead > tolerable * compute.seconds) {
      throw Declined(fmt::format(
          "`cache: cold` times each call alone, and asking a command for a call takes over {}% "
          "of this one's time",
          100 * tolerable));
    }
    const Calibration total =
        session_.runner.transfers() ? calibrate_phase(Phase::total, min_time) : compute;
    // Warming up would double the cost of a slow case, so it is left out where it shows no gain.
    constexpr double no_slower = 1.02;
    result_.pace = {compute.calls, total.calls, first_call > no_slower * compute.seconds,
                    compute.seconds};
    constexpr std::int64_t few_calls = 4;
    result_.pace.warm_up = result_.pace.warm_up || compute.calls > few_calls;
    result_.compute_seconds = compute.seconds;
    result_.total_seconds = total.seconds;
  }

  void round(const Pace& pace) {
    if (pace.warm_up) {
      session_.call_once(first_poison);
    }
    result_.compute_seconds = time_calls(Phase::compute, pace.compute_calls);
    result_.total_seconds = result_.compute_seconds;
    instruments_.add_flags(result_.flags);
    observe();
    if (session_.runner.transfers()) {
      result_.total_seconds = time_calls(Phase::total, pace.total_calls);
      instruments_.add_flags(result_.flags);
      observe();
    }
    if (task_.device_time && is_on_gpu()) {
      take_device_time(session_);
    }
  }

  Session& session_;
  const VisitTask& task_;
  Instruments& instruments_;
  Visit& result_;
  double flush_seconds_ = 0;  // of the last flush
};

/// `task` is the session's. It stops where a candidate may have spoilt the process for the next.
void screen_candidates(Session& session, VisitTask& task,
                       const std::function<void(const Visit&)>& send_part) {
  Pack input_pack(own_descriptor(inputs_descriptor));
  const std::vector<ArrayView> inputs = input_pack.map(task.prepared.inputs);
  const Visit blank = session.result;
  bool loaded = false;
  double seconds = 0;
  double output_bytes = 0;
  for (const std::vector<Argument>& settings : task.screening.candidates) {
    task.settings = settings;
    Visit& result = session.result = blank;
    const auto attempt = [&](const std::function<void()>& step) {
      try {
        seconds += time_once(step);
        return true;
      } catch (const Declined& declined) {
        result.declined = declined.what();
      } catch (const WorkerFailure&) {
        throw;
      } catch (const std::exception& error) {
        result.error = result.error.empty() ? error.what() : result.error;
      }
      return false;
    };
    attempt([&] {
      session.set_up();
      if (!std::exchange(loaded, true)) {
        session.load(inputs);
      }
      Visitor(session).screen(inputs);
    });
    // A launch that was refused leaves the GPU usable. After a fault in a kernel, this fails too.
    const bool sound = attempt([&] { session.tear_down(); }) && result.faults.empty();
    send_part(result);
    for (const Snapshot& snapshot : result.snapshots) {
      output_bytes += snapshot.arrays ? static_cast<double>(snapshot.bytes) : 0;
    }
    if (!sound || !session.runner.sets_up_again() || seconds > task.screening.seconds ||
        output_bytes > task.screening.output_bytes) {
      return;
    }
  }
}

}  // namespace

Visit visit_case(VisitTask task, const MakeRunner& make_runner, const Announce& announce,
                 const std::function<void(const Visit&)>& send_part) {
  try {
    Instruments instruments(task);
    const std::unique_ptr<Runner> runner = make_runner(task);
    Session session(task, *runner, instruments, announce);
    if (task.mode == VisitMode::screening) {
      screen_candidates(session, task, send_part);
      return {};
    }
    session.set_up();
    if (task.mode == VisitMode::trial) {
      make_trial_calls(session);
    } else {
      Visitor(session).visit();
    }
    return session.finish();
  } catch (const Declined& declined) {
    Visit visit;
    visit.declined = declined.what();
    return visit;
  }
}

}  // namespace twinbench::harness

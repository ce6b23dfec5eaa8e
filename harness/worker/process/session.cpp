#include "worker/process/session.hpp"

#include <algorithm>

#include "base/digest.hpp"
#include "worker/process/descriptors.hpp"
#include "worker/process/device/profiler_range.hpp"
#include "worker/process/poison.hpp"
#include "worker/process/stopwatch.hpp"

namespace twinbench::harness {

Session::Session(const VisitTask& visit_task, Runner& visited, Instruments& its_instruments,
                 const Announce& announce)
    : task(visit_task),
      runner(visited),
      instruments(its_instruments),
      announce_(announce),
      known_keys_(task.known_keys) {
  result.library = runner.library();
  result.own_transfers = runner.own_transfers();
  result.start_seconds = time_once([&] { runner.start(); });
  instruments.after_start();
}

void Session::set_up() {
  slow_step("setting up");
  {
    const ProfilerRange range("setup");
    result.setup_seconds = time_once([&] { result.resolved_settings = runner.setup(); });
  }
  instruments.after_setup();
  housekeeping("allocating its arrays");
  runner.allocate();
}

/// Setup may compile, so a timeout that suits a quick call would be unfair to it.
void Session::slow_step(const char* activity) const {
  constexpr double least_timeout = 10;
  announce_({activity, std::max(task.timeout, least_timeout)});
}

void Session::housekeeping(const char* activity) const {
  announce_({activity, task.housekeeping_timeout});
}

void Session::load(const std::vector<ArrayView>& inputs) {
  housekeeping("loading its inputs");
  runner.load(inputs);
}

void Session::upload(std::uint64_t seed) {
  seed_ = seed;
  slow_step("uploading");
  const ProfilerRange range("upload");
  runner.upload(seed);
}

void Session::poison(std::byte pattern) {
  housekeeping("poisoning its outputs");
  runner.poison(pattern);
}

void Session::announce_calls(double grace) const {
  announce_({"running", task.timeout, grace});
}

void Session::call_once(std::byte pattern) {
  poison(pattern);
  announce_calls();
  const ProfilerRange range("run");
  call(Phase::compute);
}

Outputs Session::fetch_outputs() {
  slow_step("downloading");
  const ProfilerRange range("download");
  return runner.outputs();
}

Snapshot& Session::observe(bool hands_over) {
  const Outputs outputs = fetch_outputs();
  housekeeping("hashing its outputs");
  Snapshot& snapshot = result.snapshots.emplace_back();
  snapshot.digest = digest_arrays(outputs.arrays);
  snapshot.converged = outputs.converged;
  snapshot.message = outputs.message;
  for (const ArrayView& array : outputs.arrays) {
    snapshot.bytes += array.layout.bytes();
  }
  if (!hands_over || std::ranges::count(known_keys_, snapshot.key()) > 0) {
    return snapshot;
  }
  known_keys_.push_back(snapshot.key());
  Pack pack(own_descriptor(outputs_descriptor));
  const std::vector<ArrayLayout>& copies = snapshot.arrays.emplace(pack.add_copies(outputs.arrays));
  if (std::ranges::any_of(outputs.arrays, holds_poison)) {
    snapshot.faults = confirm_unwritten(pack.map(copies));
  }
  return snapshot;
}

std::vector<Check> Session::confirm_unwritten(const std::vector<ArrayView>& suspects) {
  call_once(second_poison);
  const Outputs again = fetch_outputs();
  housekeeping("looking for unwritten outputs");
  std::vector<Check> faults;
  for (std::size_t index = 0; index < std::min(suspects.size(), again.arrays.size()); ++index) {
    if (const std::optional<Check> fault = find_unwritten(suspects[index], again.arrays[index])) {
      faults.push_back(*fault);
    }
  }
  return faults;
}

void Session::tear_down() {
  slow_step("tearing down");
  runner.teardown();
}

Visit Session::finish() {
  instruments.before_teardown();
  tear_down();
  result.memory = instruments.memory();
  return std::move(result);
}

}  // namespace twinbench::harness

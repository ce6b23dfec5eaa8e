#include "slurm/submission_watch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <set>
#include <sstream>

#include "base/console.hpp"
#include "base/errors.hpp"
#include "base/interruption.hpp"
#include "base/text.hpp"
#include "slurm/commands.hpp"
#include "store/journal.hpp"

namespace twinbench::harness {

const SubmissionWatch::Seen& SubmissionWatch::read_shard(std::int64_t shard) {
  Seen& seen = seen_.at(shard - 1);
  std::error_code absent;
  const std::uintmax_t bytes = file_size(submission_.journal(shard), absent);
  if (bytes != seen.bytes) {
    const RunRecord run = read_journal(submission_.journal(shard)).value_or(RunRecord{});
    std::set<std::size_t> points;
    for (const CaseRecord& record : run.cases) {
      points.insert(record.point);
    }
    seen = {bytes, points.size(), run.header.complete,
            std::ranges::any_of(run.cases, &CaseRecord::was_killed)};
  }
  return seen;
}

SubmissionState SubmissionWatch::look() {
  // Slurm is asked first, so that a shard which ends meanwhile is not taken for missing.
  const std::map<std::int64_t, TaskState> tasks = live_tasks(submission_.jobs);
  SubmissionState state{submission_.study.id};
  for (std::int64_t shard = 1; shard <= submission_.shards(); ++shard) {
    const auto task = tasks.find(shard);
    if (task == tasks.end() && !seen_[shard - 1].complete) {
      seen_[shard - 1].bytes = 0;  // a network's file system may have given an old size
    }
    const Seen& seen = read_shard(shard);
    state.points += submission_.points[shard - 1];
    state.points_done += seen.points;
    if (task != tasks.end()) {
      (task->second == TaskState::pending ? state.pending : state.running).push_back(shard);
    } else {
      (seen.complete ? state.finished : state.missing).push_back(shard);
      if (seen.complete && seen.killed) {
        state.killed.push_back(shard);
      }
    }
  }
  return state;
}

SubmissionState SubmissionWatch::wait() {
  constexpr int most_failures = 20;
  constexpr double shortest_pause = 0.5;
  constexpr double longest_pause = 30;
  const auto start = std::chrono::steady_clock::now();
  std::string shown;
  for (int failures = 0;;) {
    try {
      SubmissionState state = look();
      failures = 0;
      if (std::string line = format_submission(state); line != shown) {
        print_message(line + '\n');
        shown = std::move(line);
      }
      if (!state.has_jobs()) {
        return state;
      }
    } catch (const InputError&) {
      throw;
    } catch (const std::runtime_error& error) {  // a busy controller may not answer
      if (++failures == most_failures) {
        throw;
      }
      print_warning(error.what());
    }
    const std::chrono::duration<double> waited = std::chrono::steady_clock::now() - start;
    constexpr double pause_per_second_waited = 0.05;
    pause_for(std::clamp(waited.count() * pause_per_second_waited, shortest_pause, longest_pause));
  }
}

std::string log_endings(const Submission& submission, const std::vector<std::int64_t>& shards) {
  constexpr std::size_t most_shards_shown = 3;
  constexpr std::size_t most_lines = 3;
  std::string text;
  for (const std::int64_t shard :
       std::span(shards).first(std::min(shards.size(), most_shards_shown))) {
    std::vector<std::string> lines;
    std::istringstream log(read_system_file(submission.log(shard)));
    for (std::string line; std::getline(log, line);) {
      // A shard's own advice on going on is not for those who submitted it.
      if (!line.empty() && !line.ends_with("To go on:") && !line.starts_with("  ")) {
        lines.push_back("  | " + line + '\n');
      }
    }
    lines.erase(lines.begin(),
                lines.end() - static_cast<std::ptrdiff_t>(std::min(lines.size(), most_lines)));
    text += lines.empty()
                ? fmt::format("Shard {} left no log.\n", shard)
                : fmt::format("{} ends:\n{}", submission.log(shard).string(), join(lines, ""));
  }
  return text;
}

}  // namespace twinbench::harness

#include "study/loop.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/shares.hpp"
#include "base/console.hpp"
#include "base/errors.hpp"
#include "base/interruption.hpp"
#include "base/text.hpp"
#include "record/shard_join.hpp"
#include "study/machine_limits.hpp"
#include "study/resumption.hpp"
#include "study/shards.hpp"
#include "tracking/git.hpp"

namespace twinbench::harness {
namespace {

/// The latest undisturbed ones that the store has for this kind of machine, or else new ones.
std::vector<Limit> find_limits(const Bench& bench, RunWriter& writer, LimitSource source,
                               const std::string& now) {
  std::vector<Limit> limits;
  for (const RunHeader& run :
       source == LimitSource::stored ? writer.earlier_runs() : std::vector<RunHeader>{}) {
    for (const Machine& machine : run.machines) {
      if (!machine.limits.empty() && std::ranges::none_of(machine.limits, &Limit::disturbed) &&
          has_same_limits(machine, bench.machine())) {
        limits = machine.limits;
      }
    }
  }
  if (!limits.empty()) {
    return limits;
  }
  print_message("Measuring this machine's limits.\n");
  try {
    return measure_limits(bench, now);
  } catch (const InputError& error) {
    print_warning(fmt::format("no limits: {}", error.what()));
    return {};
  }
}

bool awaits_share(const CaseRecord& record) {
  return record.cost && record.seconds && record.status == Status::passed;
}

/// What the run has of the point whose first case is at `first`.
std::span<const CaseRecord> cases_at(const RunRecord& run, std::size_t first,
                                     const PlannedPoint& point) {
  const auto rest = std::span(run.cases).subspan(std::min(first, run.cases.size()));
  return rest.first(std::min(rest.size(), point.cases.size()));
}

}  // namespace

OpenRun::OpenRun(const Bench& bench, const Plan& plan, const RunHeader& now,
                 const std::optional<RunRecord>& earlier, const Destination& destination)
    : bench_(bench),
      plan_(plan),
      plugins_(now.plugins),
      places_(points_of(plan, now.shard)),
      run_{now, {}} {
  if (earlier) {
    require_same_study(earlier->header, now, plan);
  }
  if (destination.journal) {
    writer_.emplace(Journal(*destination.journal));
    run_ = read_journal(*destination.journal).value_or(run_);
  } else {
    if (earlier) {
      run_ = Store(destination.store, true).adopt(*earlier, destination.resumed_from);
    }
    writer_.emplace(destination.store, [&](const Store& store) {
      if (const auto repository =
              now.commit.empty() ? std::nullopt : Repository::around(destination.repository)) {
        store.note_repository(repository->root());
      }
    });
  }
  if (earlier) {
    print_message(fmt::format("Run {} has {} of its {}.\n", run_.header.id, finished_points(),
                              count_of(points(), "point")));
  }
  if (std::ranges::any_of(now.files,
                          [](const FileRecord& file) { return file.base64.has_value(); })) {
    run_.header.files = now.files;  // the earlier part of the run may not have embedded them
  }
  note_interruptions();
  enter_machine(run_.header.machines, bench.recorded_machine());
  writer_->put_header(run_);
}

std::size_t OpenRun::finished_points() const {
  std::size_t finished = 0;
  std::size_t first = 0;
  for (const std::size_t place : places_) {
    const PlannedPoint& point = plan_.points[place];
    finished += is_finished(point, cases_at(run_, first, point)) ? 1 : 0;
    first += point.cases.size();
  }
  return finished;
}

void OpenRun::complete(const StartProgress& start_progress,
                       const std::filesystem::path& save_outputs) {
  const std::unique_ptr<Progress> progress = start_progress(points());
  PointOptions options{.machine = enter_machine(run_.header.machines, bench_.recorded_machine()),
                       .check_only = run_.header.check_only,
                       .save_outputs = save_outputs,
                       .on_visit = std::bind_front(&Progress::visiting, progress.get())};
  std::vector<Limit>& limits = run_.header.machines[options.machine].limits;
  bool sought_limits = !limits.empty();
  SizeTrend trend;
  std::size_t end = 0;
  for (const std::size_t place : places_) {
    const PlannedPoint& point = plan_.points[place];
    const std::size_t first = std::exchange(end, end + point.cases.size());
    const std::span<const CaseRecord> earlier = cases_at(run_, first, point);
    if (is_finished(point, earlier)) {
      recall_trend(point, earlier, trend);
      progress->skip_point();
      continue;
    }
    options.point_index = place;
    options.first_case = first;
    std::vector<CaseRecord> cases = run_point(bench_, point, options, trend);
    for (CaseRecord& record : cases) {
      record.plugin = enter_plugin(run_.header.plugins, plugins_.at(record.plugin));
    }
    if (point.measure.limits != LimitSource::none && std::ranges::any_of(cases, awaits_share)) {
      if (!std::exchange(sought_limits, true)) {
        limits = find_limits(bench_, *writer_, point.measure.limits, run_.header.started);
        writer_->put_header(run_);
      }
      for (CaseRecord& record : cases) {
        record.share = share_of_limit(record, limits);
      }
    }
    const bool again = !earlier.empty();
    run_.cases.resize(std::max(run_.cases.size(), end));
    std::ranges::copy(cases, run_.cases.begin() + static_cast<std::ptrdiff_t>(first));
    writer_->put_cases(run_, first, cases.size(), again);
    progress->finished_point(cases);
  }
  run_.header.complete = true;
  writer_->put_header(run_);
  writer_->close();
}

std::vector<std::filesystem::path> outputs_in_the_way(const Plan& plan,
                                                      const std::optional<Shard>& shard,
                                                      const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  std::size_t number = 0;
  for (const std::size_t place : points_of(plan, shard)) {
    const PlannedPoint& point = plan.points[place];
    for (const std::size_t end = number + point.cases.size(); number < end; ++number) {
      for (const Item& output : point.problem->outputs) {
        if (const auto file = folder / std::to_string(number) / (output.name + ".npy");
            exists(file) || is_symlink(file)) {
          files.push_back(file);
        }
      }
    }
  }
  return files;
}

}  // namespace twinbench::harness

#include "store/run_writer.hpp"

#include <fmt/format.h>

#include <span>
#include <utility>

#include "base/console.hpp"

namespace twinbench::harness {
namespace {

/// Long enough for another run's point, and for a reader that is not idle.
constexpr Patience runs_patience{3};

}  // namespace

RunWriter::RunWriter(std::filesystem::path store,
                     const std::function<void(const Store&)>& on_opening)
    : store_path_(std::move(store)) {
  try {
    store_.emplace(store_path_, true, runs_patience);
  } catch (const StoreLocked&) {
    return;
  }
  if (on_opening) {
    try_store(on_opening);
  }
}

bool RunWriter::try_store(const std::function<void(const Store&)>& action) {
  try {
    if (store_) {
      action(*store_);
    }
  } catch (const StoreLocked&) {
    store_.reset();
  }
  return store_.has_value();
}

void RunWriter::begin_waiting(const RunRecord& run) {
  waiting_path_ = Store::waiting_folder(store_path_) / (run.header.id + journal_extension);
  create_directories(waiting_path_.parent_path());
  journal_.emplace(waiting_path_);
  journal_->put_header(run.header);
  journal_->put_cases(0, run.cases);
}

void RunWriter::put_header(const RunRecord& run) {
  if (journal_) {
    journal_->put_header(run.header);
  } else if (!try_store([&](const Store& store) { store.put_header(run.header); })) {
    begin_waiting(run);
  }
}

void RunWriter::put_cases(const RunRecord& run, std::size_t first, std::size_t count, bool again) {
  const auto cases = std::span(run.cases).subspan(first, count);
  if (journal_) {
    journal_->put_cases(first, cases);
  } else if (!try_store([&](const Store& store) {
               store.add_cases(run.header.id, first, cases, again);
             })) {
    begin_waiting(run);
  }
}

void RunWriter::close() {
  if (waiting_path_.empty()) {
    return;
  }
  journal_.reset();
  try {
    store_.emplace(store_path_, true, runs_patience);
  } catch (const StoreLocked& locked) {
    print_warning(
        fmt::format("{}. The run is safe in {}, and the next command that writes to the "
                    "store moves it there",
                    locked.what(), waiting_path_.string()));
  }
}

std::vector<RunHeader> RunWriter::earlier_runs() {
  std::vector<RunHeader> runs;
  try_store([&](const Store& store) { runs = store.headers(); });
  return runs;
}

}  // namespace twinbench::harness

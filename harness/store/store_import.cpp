// The store's part in `import`: telling what is new from what it has.
#include <fmt/format.h>

#include <cmath>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "record/run_parts.hpp"
#include "store/store.hpp"

namespace twinbench::harness {
namespace {

/// Equal, but for the rounding of a change of unit.
bool same_value(const Observation& stored, const ImportedValue& imported) {
  const double value = stored.value.value_or(0);
  return stored.status == imported.status &&
         std::abs(value - imported.value.value_or(0)) <= 1e-12 * value;
}

ImportCount import_values(const ImportedFile& file, bool replace, HistoryTables& history) {
  std::vector<std::int64_t> subjects;
  for (const auto& [subject, higher_is_better] : file.subjects) {
    subjects.push_back(history.enter(subject));
    if (higher_is_better) {
      history.set_higher_is_better(subjects.back(), *higher_is_better);
    }
  }
  std::vector<std::int64_t> occasions;
  occasions.reserve(file.occasions.size());
  for (const Occasion& occasion : file.occasions) {
    occasions.push_back(history.enter(occasion));
  }
  ImportCount count;
  for (const ImportedValue& imported : file.values) {
    const std::int64_t subject = subjects[imported.subject];
    const std::int64_t occasion = occasions[imported.occasion];
    const std::optional<Observation> stored = history.find(subject, occasion);
    if (stored && same_value(*stored, imported)) {
      ++count.known;
      continue;
    }
    if (stored && !replace) {
      throw InputError(
          fmt::format("{}:{}: {} has another value at {} already; if this is a new measurement, "
                      "give it its own "
                      "time, and if it is a correction, import with --replace",
                      file.path, imported.line, quote(file.subjects[imported.subject].subject.name),
                      format_timestamp(file.occasions[imported.occasion].time)));
    }
    history.put(subject, occasion, 0,
                {.status = imported.status,
                 .value = imported.value,
                 .reason = imported.reason,
                 .flags = imported.flags});
    ++count.added;
  }
  return count;
}

}  // namespace

ImportCount Store::import_run(const ImportedFile& file, bool replace,
                              HistoryTables& history) const {
  const RunRecord& run = *file.run;
  const std::string& id = run.header.id;
  std::size_t known = 0;
  if (std::optional<RunHeader> header = find_header(id)) {
    const RunRecord stored{std::move(*header), read_cases(id)};
    if (is_start_of(run, stored)) {
      return {0, run.cases.size()};
    }
    if (is_start_of(stored, run)) {
      known = stored.cases.size();
    } else if (!replace) {
      throw InputError(fmt::format(
          "{}: another run has the id {} already; import with --replace to keep this one instead",
          file.path, quote(id)));
    }
    remove_run(stored.header, history);
  }
  insert_header(run.header);
  insert_cases(run.header, 0, run.cases, history);
  return {run.cases.size() - known, known};
}

RunRecord Store::adopt(const RunRecord& run, const std::string& source) const {
  database_.write([&] {
    HistoryTables history(database_);
    import_run({source, run}, false, history);
  });
  return load(run.header.id);
}

std::vector<ImportCount> Store::import(std::span<const ImportedFile> files, bool replace) const {
  std::vector<ImportCount> counts(files.size());
  database_.write([&] {
    HistoryTables history(database_);
    std::map<std::string, std::vector<const ImportedFile*>> by_submission;
    for (const ImportedFile& file : files) {
      if (file.run && file.run->header.shard) {
        by_submission[file.run->header.shard->submission].push_back(&file);
      } else {
        counts[&file - files.data()] =
            file.run ? import_run(file, replace, history) : import_values(file, replace, history);
      }
    }
    for (const auto& [submission, shards] : by_submission) {
      const std::vector<ImportCount> joined = import_shards(shards, replace, history);
      for (std::size_t index = 0; index < shards.size(); ++index) {
        counts[shards[index] - files.data()] = joined[index];
      }
    }
  });
  return counts;
}

}  // namespace twinbench::harness

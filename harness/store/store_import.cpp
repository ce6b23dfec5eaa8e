// The store's part in `import`: telling what is new from what it has.
#include <fmt/format.h>

#include <cmath>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "record/run_parts.hpp"
#include "store/store.hpp"
#include "store/units.hpp"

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
    if (higher_is_better || is_rate(subject.unit)) {
      history.set_higher_is_better(subjects.back(), higher_is_better.value_or(true),
                                   !higher_is_better);
    }
  }
  std::vector<std::int64_t> occasions;
  occasions.reserve(file.occasions.size());
  for (const Occasion& occasion : file.occasions) {
    occasions.push_back(history.enter(occasion));
  }
  ImportCount count{.missing = file.missing};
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
          fmt::format("{}{}: {} has another value at {} already; if this is a new measurement, "
                      "give it its own "
                      "time, and if it is a correction, import with --replace",
                      file.path, imported.line > 0 ? fmt::format(":{}", imported.line) : "",
                      quote(file.subjects[imported.subject].subject.name),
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
      return {.known = run.cases.size()};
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
  insert_cases(run.header, 0, run.cases, history, file.case_texts);
  return {.added = run.cases.size() - known, .known = known};
}

RunRecord Store::adopt(const RunRecord& run, const std::string& source) const {
  database_.write([&] {
    HistoryTables history(database_);
    import_run({source, run}, false, history);
  });
  return load(run.header.id);
}

std::vector<ImportCount> Store::import(std::span<const ImportedFile> files, bool replace) const {
  return import(
      [&](const ImportSink& take) {
        for (std::size_t place = 0; place < files.size(); ++place) {
          take(place, files[place]);
        }
      },
      replace);
}

std::vector<ImportCount> Store::import(const std::function<void(const ImportSink&)>& read,
                                       bool replace) const {
  std::vector<ImportCount> counts;
  const auto count = [&](std::size_t place, const ImportedFile& file, const ImportCount& part) {
    counts.resize(std::max(counts.size(), place + 1));
    ImportCount& sum = counts[place];
    sum = {file.path,
           sum.has_cases || file.run,
           sum.missing + part.missing,
           sum.added + part.added,
           sum.known + part.known,
           part.joined};
  };
  database_.write([&] {
    HistoryTables history(database_);
    std::map<std::string, std::vector<std::pair<std::size_t, ImportedFile>>> by_submission;
    read([&](std::size_t place, const ImportedFile& file) {
      if (file.run && file.run->header.shard && !file.is_stored) {
        by_submission[file.run->header.shard->submission].emplace_back(place, file);
      } else {
        count(
            place, file,
            file.run ? import_run(file, replace, history) : import_values(file, replace, history));
      }
    });
    for (const auto& [submission, placed] : by_submission) {
      std::vector<const ImportedFile*> shards;
      for (const auto& [place, file] : placed) {
        shards.push_back(&file);
      }
      const std::vector<ImportCount> joined = import_shards(shards, replace, history);
      for (std::size_t index = 0; index < shards.size(); ++index) {
        count(placed[index].first, *shards[index], joined[index]);
      }
    }
  });
  return counts;
}

void Store::hand_over(const std::function<void(const ImportedFile&)>& take) const {
  read_history([&](const HistoryTables& history) {
    for (const RunHeader& header : headers()) {
      take({.path = database_.path(), .run = load(header.id), .is_stored = true});
    }
    ImportedFile values{database_.path()};
    std::map<std::int64_t, std::size_t> places;  // of the occasions that are no runs
    for (const auto& [number, occasion] : history.occasions()) {
      if (occasion.suite.empty()) {
        places[number] = values.occasions.size();
        values.occasions.push_back(occasion);
      }
    }
    for (const StoredSubject& stored :
         places.empty() ? std::vector<StoredSubject>{} : history.subjects()) {
      const std::size_t earlier = values.values.size();
      for (const auto& [occasion, seen] : history.observations(stored.number)) {
        if (places.contains(occasion)) {
          values.values.push_back({0, values.subjects.size(), places[occasion], seen.status,
                                   seen.value, seen.reason, seen.flags});
        }
      }
      if (values.values.size() > earlier) {
        values.subjects.push_back({stored.subject, stored.higher_is_better});
      }
    }
    take(values);
  });
}

}  // namespace twinbench::harness

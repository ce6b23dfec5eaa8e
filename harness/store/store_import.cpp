// The store's part in `import`: telling what is new from what it has.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "store/run_json.hpp"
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
                {.status = imported.status, .value = imported.value, .reason = imported.reason});
    ++count.added;
  }
  return count;
}

/// Whether `part` is `whole`, or what had been stored of it before it finished.
bool is_start_of(const RunRecord& part, const RunRecord& whole) {
  RunHeader header = part.header;
  header.complete = whole.header.complete;
  const bool fits = part.header.complete
                        ? whole.header.complete && part.cases.size() == whole.cases.size()
                        : part.cases.size() <= whole.cases.size();
  return fits && header_to_json(header) == header_to_json(whole.header) &&
         std::ranges::equal(part.cases, std::span(whole.cases).first(part.cases.size()), {},
                            case_to_json, case_to_json);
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
    history.forget(occasion_of(stored.header));
    Statement(database_, "DELETE FROM cases WHERE run = ?", {id}).next();
    Statement(database_, "DELETE FROM runs WHERE id = ?", {id}).next();
  }
  insert_header(run.header);
  insert_cases(run.header, 0, run.cases, history);
  return {run.cases.size() - known, known};
}

std::vector<ImportCount> Store::import(std::span<const ImportedFile> files, bool replace) const {
  std::vector<ImportCount> counts;
  database_.write([&] {
    HistoryTables history(database_);
    for (const ImportedFile& file : files) {
      counts.push_back(file.run ? import_run(file, replace, history)
                                : import_values(file, replace, history));
    }
  });
  return counts;
}

}  // namespace twinbench::harness

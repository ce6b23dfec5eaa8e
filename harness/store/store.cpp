#include "store/store.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "record/privacy.hpp"
#include "record/run_json.hpp"
#include "store/journal.hpp"

namespace twinbench::harness {
namespace {

constexpr std::int64_t application_id = 0x7477696E;  // "twin"

/// The schema that the first release wrote. A new store is made so, and then migrated as an old one
/// is. A `record` is the whole of a header or case as JSON; the columns beside it serve queries.
constexpr int first_version = 2;
constexpr const char* first_schema = R"(
  CREATE TABLE runs (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    started TEXT NOT NULL,
    complete INTEGER NOT NULL,
    record TEXT NOT NULL);
  CREATE TABLE cases (
    run TEXT NOT NULL REFERENCES runs (id),
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    seed INTEGER NOT NULL,
    status TEXT NOT NULL,
    digest TEXT NOT NULL,
    compute_seconds REAL,
    total_seconds REAL,
    record TEXT NOT NULL,
    PRIMARY KEY (run, position));
  CREATE TABLE occasions (
    number INTEGER PRIMARY KEY,
    origin TEXT NOT NULL UNIQUE,
    microseconds INTEGER NOT NULL,
    commit_id TEXT NOT NULL,
    suite TEXT NOT NULL,
    machine TEXT NOT NULL,
    complete INTEGER NOT NULL);
  CREATE TABLE subjects (
    number INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    machine TEXT NOT NULL,
    method TEXT NOT NULL,
    unit TEXT NOT NULL,
    parameters TEXT NOT NULL,
    marks TEXT NOT NULL,
    higher_is_better INTEGER NOT NULL,
    UNIQUE (name, machine, method, unit, parameters, marks));
  CREATE TABLE observations (
    subject INTEGER NOT NULL REFERENCES subjects (number),
    occasion INTEGER NOT NULL REFERENCES occasions (number),
    position INTEGER NOT NULL,
    status TEXT NOT NULL,
    value REAL,
    total REAL,
    seed INTEGER NOT NULL,
    tolerated INTEGER NOT NULL,
    digest TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (subject, occasion, position)) WITHOUT ROWID;
)";

constexpr int flags_version = 3;
constexpr int latest_version = flags_version;

void observe_cases(const RunHeader& header, std::size_t first, std::span<const CaseRecord> cases,
                   HistoryTables& history) {
  if (header.shard) {
    return;  // it enters the history when it is joined
  }
  const std::int64_t occasion = history.enter(occasion_of(header));
  for (const CaseRecord& record : cases) {
    history.put(history.enter(subject_of(header, record)), occasion, first++,
                observation_of(record));
  }
}

std::filesystem::path with_folder(std::filesystem::path path, bool create) {
  std::error_code error;
  if (create && path.has_parent_path()) {
    create_directories(path.parent_path(), error);
  }
  if (error) {
    throw std::system_error(error, "cannot use the store " + path.string());
  }
  return path;
}

std::vector<std::filesystem::path> journals_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> journals;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
    // One that is still empty may not have been locked by its run yet.
    if (entry.path().extension() == journal_extension && entry.file_size(absent) > 0) {
      journals.push_back(entry.path());
    }
  }
  std::ranges::sort(journals);
  return journals;
}

}  // namespace

Store::Store(const std::filesystem::path& path, bool create, Patience patience)
    : database_(with_folder(path, create), create, patience) {
  const bool is_current = schema_version() == latest_version;
  require_sound();
  const std::vector<std::filesystem::path> waiting = journals_in(waiting_folder(path));
  // Reading must work where the file cannot be written, and leave it fit for the earlier release.
  const bool on_copy = !create && (!is_current || !waiting.empty());
  if (on_copy) {
    database_.switch_to_copy();
  }
  if (!is_current) {
    migrate();
  }
  for (const std::filesystem::path& journal : waiting) {
    if (on_copy) {
      take_in(journal);
    } else if (const auto unused = lock_file(journal, false)) {  // else its run still adds to it
      take_in(journal);
      remove(journal);
    }
  }
  if (on_copy) {
    database_.execute("PRAGMA query_only = ON");
  }
}

std::filesystem::path Store::waiting_folder(const std::filesystem::path& path) {
  return path.string() + "-waiting";
}

void Store::take_in(const std::filesystem::path& journal) const {
  if (const std::optional<RunRecord> run = read_journal(journal)) {
    database_.write([&] {
      HistoryTables history(database_);
      import_run({journal, run}, true, history);
    });
  }
}

void Store::require_sound() const {
  Statement row(database_, "PRAGMA quick_check(1)");
  if (row.next() && row.text(0) != "ok") {
    database_.refuse_as_damaged(printable(row.text(0).substr(row.text(0).rfind('\n') + 1)));
  }
}

void Store::migrate() const {
  database_.write([&] {
    // Read again under the lock, since another run may have got here first.
    const int found = schema_version();
    if (found < first_version) {
      database_.execute(first_schema);
    }
    if (found < flags_version) {
      database_.execute("ALTER TABLE observations ADD COLUMN flags TEXT NOT NULL DEFAULT ''");
      database_.execute("ALTER TABLE observations ADD COLUMN device REAL");
      database_.execute("ALTER TABLE observations ADD COLUMN paired TEXT NOT NULL DEFAULT ''");
      database_.execute("ALTER TABLE occasions ADD COLUMN dirty INTEGER NOT NULL DEFAULT 0");
      database_.execute("CREATE TABLE repositories (path TEXT NOT NULL UNIQUE)");
      describe_occasions_again();
      observe_flagged_cases();
    }
    database_.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                                  application_id, latest_version));
  });
}

void Store::describe_occasions_again() const {
  for (const RunHeader& header : headers()) {
    const Occasion occasion = occasion_of(header);
    Statement(database_, "UPDATE occasions SET suite = ?, dirty = ? WHERE origin = ?",
              {occasion.suite, std::int64_t{occasion.dirty}, occasion.origin})
        .next();
  }
}

void Store::observe_flagged_cases() const {
  HistoryTables history(database_);
  std::optional<RunHeader> header;
  Statement row(
      database_,
      R"(SELECT run, position, record FROM cases WHERE instr(record, '"flags":') ORDER BY run)");
  while (row.next()) {
    header = header && header->id == row.text(0) ? header : find_header(row.text(0));
    const CaseRecord record = case_from_json(row.text(2), database_.path());
    observe_cases(header.value(), static_cast<std::size_t>(row.integer(1)), {&record, 1}, history);
  }
}

int Store::schema_version() const {
  Statement row(database_,
                "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) "
                "FROM pragma_application_id, pragma_user_version");
  row.next();
  const std::int64_t version = row.integer(1);
  const bool blank = row.integer(0) == 0 && version == 0 && row.integer(2) == 0;
  if (!blank && (row.integer(0) != application_id || version < first_version)) {
    throw std::runtime_error(
        fmt::format("{} is a database, but not a twinbench store", database_.path().string()));
  }
  if (version > latest_version) {
    throw std::runtime_error(fmt::format(
        "the store {} has schema version {}, and this twinbench knows up to {}; upgrade twinbench",
        database_.path().string(), version, latest_version));
  }
  return static_cast<int>(version);
}

void Store::insert_header(const RunHeader& header) const {
  Statement(database_,
            "INSERT INTO runs (id, name, started, complete, record) VALUES (?, ?, ?, ?, ?) "
            "ON CONFLICT (id) DO UPDATE SET complete = excluded.complete, record = excluded.record "
            "WHERE excluded.complete >= complete",
            {header.id, header.name, header.started, std::int64_t{header.complete},
             header_to_json(header)})
      .next();
}

void Store::insert_cases(const RunHeader& header, std::size_t first,
                         std::span<const CaseRecord> cases, HistoryTables& history,
                         std::span<const std::string> texts) const {
  Statement insert(database_, "INSERT INTO cases VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
  auto position = static_cast<std::int64_t>(first);
  for (const CaseRecord& record : cases) {
    std::optional<double> compute;
    std::optional<double> total;
    if (record.seconds) {
      compute = record.seconds->compute.estimate.median;
      total = record.seconds->total.estimate.median;
    }
    insert.restart({header.id, position++, record.name, static_cast<std::int64_t>(record.seed),
                    std::string(status_name(record.status)), record.digest, compute, total,
                    texts.empty() ? case_to_json(record) : texts[&record - cases.data()]});
    insert.next();
  }
  observe_cases(header, first, cases, history);
}

void Store::remove_run(const RunHeader& header, HistoryTables& history) const {
  history.forget(occasion_of(header));
  Statement(database_, "DELETE FROM cases WHERE run = ?", {header.id}).next();
  Statement(database_, "DELETE FROM runs WHERE id = ?", {header.id}).next();
}

void Store::put_header(const RunHeader& header) const {
  database_.write([&] {
    insert_header(header);
    if (header.complete && !header.shard) {
      HistoryTables(database_).enter(occasion_of(header));
    }
  });
}

void Store::add_cases(const std::string& run, std::size_t first, std::span<const CaseRecord> cases,
                      bool again) const {
  database_.write([&] {
    const std::optional<RunHeader> header = find_header(run);
    const std::size_t end = first + cases.size();
    const bool taken =
        Statement(database_,
                  "DELETE FROM cases WHERE run = ? AND position >= ? AND position < ? RETURNING 1",
                  {run, static_cast<std::int64_t>(first), static_cast<std::int64_t>(end)})
            .next();
    if (!header || (taken && !again)) {
      throw RunConflict(fmt::format("another process is adding to run {}, so this one stops", run));
    }
    HistoryTables history(database_);
    if (taken && !header->shard) {
      history.forget(occasion_of(*header), first, end);
    }
    insert_cases(*header, first, cases, history);
  });
}

void Store::note_repository(const std::filesystem::path& root) const {
  const std::string way = recorded_path(root, absolute(database_.path()).parent_path());
  if (!way.starts_with(hidden_folders)) {
    Statement(database_, "INSERT OR REPLACE INTO repositories VALUES (?)", {way}).next();
  }
}

void Store::read_history(const std::function<void(const HistoryTables&)>& reader) const {
  database_.read([&] { reader(HistoryTables(database_)); });
}

RunHeader Store::read_header(const Statement& row) const {
  return header_from_json(row.text(0), database_.path());
}

std::optional<RunHeader> Store::find_header(const std::string& id) const {
  Statement row(database_, "SELECT record FROM runs WHERE id = ?", {id});
  return row.next() ? std::optional(read_header(row)) : std::nullopt;
}

std::vector<CaseRecord> Store::read_cases(const std::string& run) const {
  std::vector<CaseRecord> cases;
  Statement row(database_, "SELECT record FROM cases WHERE run = ? ORDER BY position", {run});
  while (row.next()) {
    cases.push_back(case_from_json(row.text(0), database_.path()));
  }
  return cases;
}

std::vector<RunHeader> Store::headers() const {
  std::vector<RunHeader> found;
  for (Statement row(database_, "SELECT record FROM runs ORDER BY started, number"); row.next();) {
    found.push_back(read_header(row));
  }
  return found;
}

std::vector<RunSummary> Store::runs() const {
  std::vector<RunSummary> summaries;
  for (RunHeader& header : headers()) {
    RunSummary& summary = summaries.emplace_back(RunSummary{std::move(header), {}});
    Statement counts(database_, "SELECT status, count(*) FROM cases WHERE run = ? GROUP BY status",
                     {summary.header.id});
    while (counts.next()) {
      summary.statuses[counts.text(0)] = static_cast<std::size_t>(counts.integer(1));
    }
  }
  return summaries;
}

RunRecord Store::load(const std::string& id) const {
  if (std::optional<RunHeader> header = find_header(id)) {  // though another id may start with it
    return {std::move(*header), read_cases(id)};
  }
  Statement row(database_,
                "SELECT record FROM runs WHERE substr(id, 1, length(?1)) = ?1 "
                "ORDER BY started DESC, number DESC",
                {id});
  const std::string where = database_.path();
  if (!row.next()) {
    throw InputError(id.empty() ? where + " holds no run yet"
                                : fmt::format("{} is neither a file nor a run in {}; `twinbench "
                                              "runs` lists them",
                                              quote(id), where));
  }
  RunRecord run{read_header(row), {}};
  if (!id.empty() && row.next()) {
    throw InputError(fmt::format("more than one run in {} starts with {}", where, quote(id)));
  }
  run.cases = read_cases(run.header.id);
  return run;
}

RunRecord find_run(const std::string& name, const std::filesystem::path& store) {
  if (name != "latest" && std::filesystem::exists(name)) {
    return run_from_json(read_input_file(name, largest_run_bytes), name);
  }
  if (!exists(store)) {
    throw InputError(fmt::format("{}there is no store {}; run a spec, or give --store",
                                 name.empty() ? "" : quote(name) + " is no file, and ",
                                 store.string()));
  }
  return Store(store, false).load(name == "latest" ? "" : name);
}

}  // namespace twinbench::harness

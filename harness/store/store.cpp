#include "store/store.hpp"

#include <fmt/format.h>

#include <array>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "store/run_json.hpp"

namespace twinbench::harness {
namespace {

constexpr std::int64_t application_id = 0x7477696E;  // "twin"

/// Step N takes a store from schema version N to N + 1. Released steps never change. A `record`
/// is the whole of a header or case as JSON; the columns beside it serve queries.
constexpr std::array schema_steps{R"(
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
)"};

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

}  // namespace

Store::Store(const std::filesystem::path& path, bool create)
    : database_(with_folder(path, create), create) {
  if (schema_version() == std::ssize(schema_steps)) {
    return;
  }
  database_.write([&] {
    // Read again under the lock, since another run may have got here first.
    for (int version = schema_version(); version < std::ssize(schema_steps); ++version) {
      database_.execute(schema_steps.at(version));
    }
    database_.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                                  application_id, schema_steps.size()));
  });
}

int Store::schema_version() const {
  Statement row(database_,
                "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) "
                "FROM pragma_application_id, pragma_user_version");
  row.next();
  const std::int64_t version = row.integer(1);
  const bool blank = row.integer(0) == 0 && version == 0 && row.integer(2) == 0;
  if (!blank && (row.integer(0) != application_id || version < 1)) {
    throw std::runtime_error(
        fmt::format("{} is a database, but not a twinbench store", database_.path().string()));
  }
  if (version > std::ssize(schema_steps)) {
    throw std::runtime_error(fmt::format(
        "the store {} has schema version {}, and this twinbench knows up to {}; upgrade twinbench",
        database_.path().string(), version, schema_steps.size()));
  }
  return static_cast<int>(version);
}

void Store::begin_run(const RunHeader& header) const {
  Statement(database_,
            "INSERT INTO runs (id, name, started, complete, record) VALUES (?, ?, ?, 0, ?)",
            {header.id, header.name, header.started, header_to_json(header)})
      .next();
}

void Store::add_cases(const std::string& run, std::size_t first,
                      std::span<const CaseRecord> cases) const {
  database_.write([&] {
    auto position = static_cast<std::int64_t>(first);
    for (const CaseRecord& record : cases) {
      std::optional<double> compute;
      std::optional<double> total;
      if (record.seconds) {
        compute = record.seconds->compute.estimate.median;
        total = record.seconds->total.estimate.median;
      }
      Statement(database_, "INSERT INTO cases VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                {run, position++, record.name, static_cast<std::int64_t>(record.seed),
                 std::string(status_name(record.status)), record.digest, compute, total,
                 case_to_json(record)})
          .next();
    }
  });
}

void Store::complete_run(const std::string& run) const {
  Statement(database_,
            "UPDATE runs SET complete = 1, record = json_set(record, '$.complete', json('true')) "
            "WHERE id = ?",
            {run})
      .next();
}

RunHeader Store::read_header(const Statement& row) const {
  return header_from_json(row.text(0), database_.path());
}

std::vector<RunSummary> Store::runs() const {
  std::vector<RunSummary> summaries;
  for (Statement row(database_, "SELECT record FROM runs ORDER BY started, number"); row.next();) {
    RunSummary& summary = summaries.emplace_back(RunSummary{read_header(row), {}});
    Statement counts(database_, "SELECT status, count(*) FROM cases WHERE run = ? GROUP BY status",
                     {summary.header.id});
    while (counts.next()) {
      summary.statuses[counts.text(0)] = static_cast<std::size_t>(counts.integer(1));
    }
  }
  return summaries;
}

RunRecord Store::load(const std::string& id) const {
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
  Statement cases(database_, "SELECT record FROM cases WHERE run = ? ORDER BY position",
                  {run.header.id});
  while (cases.next()) {
    run.cases.push_back(case_from_json(cases.text(0), where));
  }
  return run;
}

}  // namespace twinbench::harness

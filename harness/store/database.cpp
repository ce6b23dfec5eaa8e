#include "store/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <stdexcept>

namespace twinbench::harness {

Statement::Statement(const Database& database, const char* sql,
                     const std::vector<Binding>& bindings)
    : database_(database), handle_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* handle = nullptr;
  database_.check(sqlite3_prepare_v2(database_.handle_.get(), sql, -1, &handle, nullptr));
  handle_.reset(handle);
  restart(bindings);
}

void Statement::restart(const std::vector<Binding>& bindings) {
  sqlite3_stmt* handle = handle_.get();
  sqlite3_reset(handle);  // it can only repeat the last step's error
  sqlite3_clear_bindings(handle);
  int place = 0;
  for (const Binding& binding : bindings) {
    ++place;
    if (const auto* whole = std::get_if<std::int64_t>(&binding)) {
      database_.check(sqlite3_bind_int64(handle, place, *whole));
    } else if (const auto* words = std::get_if<std::string>(&binding)) {
      database_.check(sqlite3_bind_text64(handle, place, words->data(), words->size(),
                                          SQLITE_TRANSIENT, SQLITE_UTF8));
    } else if (const auto& real = std::get<std::optional<double>>(binding)) {
      database_.check(sqlite3_bind_double(handle, place, *real));
    }
  }
}

bool Statement::next() {
  const int result = sqlite3_step(handle_.get());
  database_.check(result);
  return result == SQLITE_ROW;
}

std::int64_t Statement::integer(int column) const {
  return sqlite3_column_int64(handle_.get(), column);
}

std::optional<double> Statement::real(int column) const {
  return sqlite3_column_type(handle_.get(), column) == SQLITE_NULL
             ? std::nullopt
             : std::optional(sqlite3_column_double(handle_.get(), column));
}

std::string Statement::text(int column) const {
  const auto* characters =
      reinterpret_cast<const char*>(sqlite3_column_text(handle_.get(), column));
  return characters != nullptr ? characters : "";
}

Database::Database(std::filesystem::path path, bool create, Patience patience)
    : path_(std::move(path)), handle_(nullptr, sqlite3_close) {
  // An absolute path cannot be taken for ":memory:" or a URI. A reader opens for writing too, where
  // it may, because that is how SQLite undoes a write that was cut short.
  sqlite3* handle = nullptr;
  const int result =
      sqlite3_open_v2(absolute(path_).c_str(), &handle,
                      SQLITE_OPEN_READWRITE | (create ? SQLITE_OPEN_CREATE : 0), nullptr);
  handle_.reset(handle);
  check(result);
  sqlite3_busy_timeout(handle, static_cast<int>(std::chrono::milliseconds(patience).count()));
}

void Database::switch_to_copy() {
  const auto original = std::move(handle_);
  sqlite3* copy = nullptr;
  const int opened = sqlite3_open("", &copy);  // a temporary file, which SQLite removes
  handle_ = {copy, sqlite3_close};
  check(opened);
  sqlite3_backup* backup = sqlite3_backup_init(copy, "main", original.get(), "main");
  check(backup != nullptr ? SQLITE_OK : SQLITE_ERROR);
  const int copied = sqlite3_backup_step(backup, -1);
  check(sqlite3_backup_finish(backup));
  check(copied);
}

void Database::execute(const std::string& sql) const {
  check(sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

void Database::refuse_as_damaged(const std::string& cause) const {
  throw std::runtime_error(fmt::format(
      "cannot use the store {}: {}. It is damaged or no store, and was left as it is; restore a "
      "backup, or import your runs' JSON into a new --store",
      path_.string(), cause));
}

void Database::check(int result) const {
  if (result == SQLITE_CORRUPT || result == SQLITE_NOTADB) {
    refuse_as_damaged(sqlite3_errmsg(handle_.get()));
  }
  const int detail = result == SQLITE_IOERR ? sqlite3_extended_errcode(handle_.get()) : result;
  if (result == SQLITE_BUSY || detail == SQLITE_IOERR_LOCK || detail == SQLITE_IOERR_RDLOCK) {
    throw StoreLocked(
        fmt::format("cannot lock the store {}: another program has a transaction open in it, or "
                    "its file system has no locks",
                    path_.string()));
  }
  if (result != SQLITE_OK && result != SQLITE_ROW && result != SQLITE_DONE) {
    throw std::runtime_error(
        fmt::format("cannot use the store {}: {}", path_.string(), sqlite3_errmsg(handle_.get())));
  }
}

void Database::roll_back() const {
  // After some errors SQLite has rolled back already, and this fails harmlessly.
  sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

}  // namespace twinbench::harness

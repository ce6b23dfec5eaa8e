// Owning types for SQLite's connections, statements and transactions. Failures throw, with the
// file and SQLite's message.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace twinbench::harness {

/// Another program holds the store's lock, or its file system has no locks.
class StoreLocked : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// How long to wait for the store's lock.
using Patience = std::chrono::seconds;
inline constexpr Patience usual_patience{60};

class Database;

class Statement {
 public:
  using Binding = std::variant<std::int64_t, std::optional<double>, std::string>;

  Statement(const Database& database, const char* sql, const std::vector<Binding>& bindings = {});

  /// Starts over, with other values.
  void restart(const std::vector<Binding>& bindings);

  /// Moves to the next row, and returns false when there is none.
  bool next();

  [[nodiscard]] std::int64_t integer(int column) const;
  [[nodiscard]] std::optional<double> real(int column) const;
  [[nodiscard]] std::string text(int column) const;

 private:
  const Database& database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

class Database {
 public:
  Database(std::filesystem::path path, bool create, Patience patience = usual_patience);

  /// Runs statements that take no values.
  void execute(const std::string& sql) const;

  /// Runs `body` in a transaction that holds the write lock, and undoes it if `body` throws.
  template <class Body>
  void write(const Body& body) const {
    transact("BEGIN IMMEDIATE", body);
  }

  /// Runs `body` while the database stays as it is.
  template <class Body>
  void read(const Body& body) const {
    transact("BEGIN", body);
  }

  /// From here on, works on a private copy, and leaves the file alone.
  void switch_to_copy();

  [[noreturn]] void refuse_as_damaged(const std::string& cause) const;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  friend class Statement;

  template <class Body>
  void transact(const char* begin, const Body& body) const {
    execute(begin);
    try {
      body();
      execute("COMMIT");
    } catch (...) {
      roll_back();
      throw;
    }
  }

  void check(int result) const;
  void roll_back() const;

  std::filesystem::path path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

}  // namespace twinbench::harness

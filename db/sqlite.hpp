#pragma once

// SQLite's C API with ownership and exceptions. A fault that may pass throws SaveFailed, and a file
// that is not a sound database throws BadInput.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/diagnostics.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace dipper {

class Database;

/// Bytes to be stored as a blob, not as text.
struct Blob {
  std::string_view bytes;
};

class Statement {
 public:
  Statement(const Database& database, std::string_view sql);

  /// Starts the statement afresh with these parameters.
  template <class... Values>
  Statement& with(const Values&... values) {
    reset();
    [[maybe_unused]] int index = 0;
    (bind(++index, values), ...);
    return *this;
  }

  /// Moves to the next row. Once there is none, the statement holds no lock.
  bool next();
  /// Runs a statement that gives no rows.
  void run() { next(); }
  /// Runs a statement that gives one whole number, or no row for 0.
  std::int64_t result();
  /// Starts the statement afresh with the row that `source` is at as its parameters.
  Statement& with_row_of(const Statement& source);

  [[nodiscard]] bool is_null(int column) const;
  [[nodiscard]] std::int64_t integer(int column) const;
  [[nodiscard]] int number(int column) const { return static_cast<int>(integer(column)); }
  [[nodiscard]] double real(int column) const;
  /// Text or a blob, valid until next().
  [[nodiscard]] std::string_view view(int column) const;
  [[nodiscard]] std::string text(int column) const { return std::string(view(column)); }
  [[nodiscard]] int columns() const;

 private:
  void reset();
  void bind(int index, std::int64_t value);
  void bind(int index, int value) { bind(index, std::int64_t{value}); }
  void bind(int index, double value);
  void bind(int index, std::string_view value);
  void bind(int index, Blob value);
  template <class T>
  void bind(int index, const std::optional<T>& value) {
    if (value) bind(index, *value);
  }

  const Database* database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
};

class Database {
 public:
  Database(std::string path, bool create);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] Statement prepare(std::string_view sql) const { return {*this, sql}; }
  /// Runs any number of statements.
  void execute(const std::string& sql) const;
  [[nodiscard]] std::int64_t integer(std::string_view sql) const { return prepare(sql).result(); }
  /// How long to wait for another program's lock before SaveFailed.
  void wait_for_locks(int milliseconds) const;

 private:
  friend class Statement;
  friend class Transaction;
  void check(int code) const;

  std::string path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

/// The two ways in which a file is refused, whether SQLite or dipper finds it out.
BadInput not_a_study(const Database& database);
BadInput damaged_study(const Database& database);

/// Takes the write lock at once, and undoes everything unless commit() succeeds.
class Transaction {
 public:
  explicit Transaction(const Database& database);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void commit() const { database_.execute("COMMIT"); }

 private:
  const Database& database_;
};

}  // namespace dipper

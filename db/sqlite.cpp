#include "db/sqlite.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include <utility>

#include "core/records.hpp"

namespace dipper {

Statement::Statement(const Database& database, std::string_view sql)
    : database_(&database), statement_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  database.check(sqlite3_prepare_v2(database.connection_.get(), sql.data(),
                                    static_cast<int>(sql.size()), &prepared, nullptr));
  statement_.reset(prepared);
}

bool Statement::next() {
  const int code = sqlite3_step(statement_.get());
  if (code == SQLITE_ROW) return true;
  // Resetting lets go of the locks, and gives the step's error again.
  database_->check(sqlite3_reset(statement_.get()));
  database_->check(code == SQLITE_DONE ? SQLITE_OK : code);
  return false;
}

std::int64_t Statement::result() {
  std::int64_t value = 0;
  while (next()) value = integer(0);
  return value;
}

Statement& Statement::with_row_of(const Statement& source) {
  reset();
  for (int i = 0; i < source.columns(); ++i) {
    database_->check(sqlite3_bind_value(statement_.get(), i + 1,
                                        sqlite3_column_value(source.statement_.get(), i)));
  }
  return *this;
}

bool Statement::is_null(int column) const {
  return sqlite3_column_type(statement_.get(), column) == SQLITE_NULL;
}

std::int64_t Statement::integer(int column) const {
  return sqlite3_column_int64(statement_.get(), column);
}

double Statement::real(int column) const {
  return sqlite3_column_double(statement_.get(), column);
}

std::string_view Statement::view(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

int Statement::columns() const {
  return sqlite3_column_count(statement_.get());
}

void Statement::reset() {
  sqlite3_reset(statement_.get());
  sqlite3_clear_bindings(statement_.get());
}

void Statement::bind(int index, std::int64_t value) {
  database_->check(sqlite3_bind_int64(statement_.get(), index, value));
}

void Statement::bind(int index, double value) {
  database_->check(sqlite3_bind_double(statement_.get(), index, value));
}

// A null pointer would be stored as NULL, so what is empty is given as "".
void Statement::bind(int index, std::string_view value) {
  database_->check(sqlite3_bind_text64(statement_.get(), index, value.empty() ? "" : value.data(),
                                       value.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::bind(int index, Blob value) {
  database_->check(sqlite3_bind_blob64(statement_.get(), index,
                                       value.bytes.empty() ? "" : value.bytes.data(),
                                       value.bytes.size(), SQLITE_TRANSIENT));
}

Database::Database(std::string path, bool create)
    : path_(std::move(path)), connection_(nullptr, sqlite3_close) {
  // "./" stops SQLite from reading the name as a URI, or as ":memory:". A reader opens for writing
  // too where it may, so that it can undo a commit that a crash left half done.
  const std::string name = path_.starts_with('/') ? path_ : "./" + path_;
  sqlite3* opened = nullptr;
  const int code = sqlite3_open_v2(
      name.c_str(), &opened,
      SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (create ? SQLITE_OPEN_CREATE : 0), nullptr);
  connection_.reset(opened);
  if (code != SQLITE_OK) {
    throw BadInput(
        Place(path_),
        create ? "a study file cannot be made or opened here" : "there is no study file here",
        "Check the name, its folder and its permissions");
  }
}

void Database::execute(const std::string& sql) const {
  check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

void Database::wait_for_locks(int milliseconds) const {
  sqlite3_busy_timeout(connection_.get(), milliseconds);
}

void Database::check(int code) const {
  switch (code) {
    case SQLITE_OK:
      return;
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
      throw SaveFailed(path_ + " is locked by another program");
    case SQLITE_FULL:
      throw SaveFailed("the disk that holds " + path_ + " is full");
    case SQLITE_READONLY:
      throw SaveFailed(sqlite3_extended_errcode(connection_.get()) == SQLITE_READONLY_DBMOVED
                           ? path_ + " was moved or renamed while in use, and must be put back"
                           : path_ + " or its folder is read-only");
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
      throw SaveFailed(fmt::format("{} cannot be written ({})", path_, sqlite3_errstr(code)));
    case SQLITE_CONSTRAINT:
      throw std::runtime_error(fmt::format(
          "{}: another program has replaced or changed this file while it was in use ({}).", path_,
          sqlite3_errmsg(connection_.get())));
    case SQLITE_NOTADB:
      throw not_a_study(*this);
    case SQLITE_CORRUPT:
      throw damaged_study(*this);
    default:
      throw std::runtime_error(fmt::format("{}: {}", path_, sqlite3_errmsg(connection_.get())));
  }
}

BadInput not_a_study(const Database& database) {
  return {Place(database.path()), "this is not a dipper study file",
          "Name the .db file that 'dipper run' or 'dipper simulate' wrote"};
}

BadInput damaged_study(const Database& database) {
  return {Place(database.path()), "this study file is damaged, and was left untouched",
          "Use a backup, or try 'sqlite3 FILE .recover' on a copy"};
}

Transaction::Transaction(const Database& database) : database_(database) {
  database.execute("BEGIN IMMEDIATE");
}

Transaction::~Transaction() {
  sqlite3* connection = database_.connection_.get();
  if (sqlite3_get_autocommit(connection) == 0)
    sqlite3_exec(connection, "ROLLBACK", nullptr, nullptr, nullptr);
}

}  // namespace dipper

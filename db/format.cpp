#include "db/format.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

namespace dipper {
namespace {

/// "DIPR", in the file's header.
constexpr int study_application_id = 0x44495052;

/// Checking a larger file on every open would hold up a run; damage there is met as it is read.
constexpr std::int64_t largest_checked_file = std::int64_t{32} << 20;

/// The file's format; 0 for an empty database.
std::int64_t format_of(const Database& database, bool create, std::int64_t latest) {
  if (create && database.integer("SELECT count(*) FROM sqlite_schema") == 0) return 0;
  if (database.integer("PRAGMA application_id") != study_application_id)
    throw not_a_study(database);
  const std::int64_t format = database.integer("PRAGMA user_version");
  if (format < 1 || format > latest) {
    throw BadInput(
        Place(database.path()),
        fmt::format("this study file has format {}, and this program reads up to format {}", format,
                    latest),
        "Use a newer dipper; the file was left untouched");
  }
  return format;
}

}  // namespace

std::span<const std::string_view> format_steps() {
  static constexpr std::pair<std::string_view, std::string_view> first[]{
#include "schema.inc"
  };
  static constexpr std::array steps{first[0].second};
  return steps;
}

void open_format(const Database& database, bool create, std::span<const std::string_view> steps) {
  const std::int64_t format = format_of(database, create, std::ssize(steps));
  if (database.integer("PRAGMA page_count") * database.integer("PRAGMA page_size") <=
      largest_checked_file) {
    check_integrity(database);
  }
  if (format == std::ssize(steps)) return;

  const Transaction transaction(database);
  // Another program may have done this while the lock was awaited.
  for (const std::string_view step :
       steps.subspan(format_of(database, create, std::ssize(steps)))) {
    database.execute(std::string(step));
  }
  database.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                               study_application_id, steps.size()));
  transaction.commit();
}

void check_integrity(const Database& database) {
  Statement check = database.prepare("PRAGMA quick_check(1)");
  if (check.next() && check.view(0) != "ok") throw damaged_study(database);
}

}  // namespace dipper

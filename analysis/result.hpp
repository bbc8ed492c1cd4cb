#pragma once

// The one shape that every analysis returns. Text, JSON and HTML are views of it.

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "analysis/figure.hpp"
#include "core/records.hpp"
#include "core/units.hpp"

namespace dipper {

/// A number, a list, or a list of lists.
struct Numbers {
  std::vector<double> values;
  int rank = 0;
  int columns = 0;  ///< of a list of lists

  Numbers() = default;
  Numbers(double number) : values{number} {}                               // NOLINT(*-explicit-*)
  Numbers(std::vector<double> list) : values(std::move(list)), rank(1) {}  // NOLINT(*-explicit-*)
  Numbers(std::vector<double> rows, int row_length)
      : values(std::move(rows)), rank(2), columns(row_length) {}
};

struct Estimate {
  std::string name;   ///< in JSON
  std::string label;  ///< for people; empty to keep it out of tables
  Numbers value;
  Numbers low;  ///< the 95% interval; both empty if there is none
  Numbers high;
  std::vector<std::pair<std::string, Numbers>> more;  ///< such as `se` or `p`
  Unit unit = Unit::none;
  std::vector<std::string> item_names;  ///< of a list's items

  static Estimate of(std::string name, std::string label, const Interval& interval,
                     Unit unit = Unit::none) {
    return {
        std::move(name), std::move(label), interval.value, interval.low, interval.high, {}, unit};
  }
  static Estimate of(std::string name, std::string label, double value, Unit unit) {
    return {.name = std::move(name), .label = std::move(label), .value = value, .unit = unit};
  }
};

/// The values, such as session 3, that pick out some of a subject's trials.
struct GroupValue {
  std::string name;
  std::string text;              ///< for people
  std::optional<double> number;  ///< in the units of results, if it is one
  bool operator==(const GroupValue&) const = default;

  static GroupValue numbered(std::string name, int number) {
    return {std::move(name), std::to_string(number), number};
  }
};
using GroupKey = std::vector<GroupValue>;

/// "session 3, noise 10%" after `link`, which may be " in ". Empty for an empty key.
std::string to_label(const GroupKey& key, std::string_view link = "");

enum class Status { ok, undetermined, failed };
std::string_view to_text(Status status);

struct Result {
  std::string analysis;
  std::string subject;               ///< empty for a file, or for a group of subjects
  std::optional<DataSource> source;  ///< empty for a file
  std::string design;                ///< set only where a study holds several
  GroupKey group;
  Status status = Status::ok;
  std::vector<std::string> warnings;  ///< the first says why, if the status is not ok
  std::vector<Estimate> estimates;
  std::string finding;  ///< what it shows, in a plain sentence with numbers; it may be empty
  std::vector<Figure> figures;

  /// Null if there is none of this name.
  [[nodiscard]] const Estimate* find(std::string_view name) const;
  /// A single number with its interval. NaN if there is none of this name.
  [[nodiscard]] Interval interval(std::string_view name) const;
  /// Sets the status to undetermined, with this cause.
  Result& undetermined(std::string cause);
  /// Puts the group's name in the finding and in the figures' titles.
  void name_group();
};

/// "1.84 (1.52 to 2.1)", to three significant figures and with its unit.
std::string to_label(const Interval& interval, Unit unit = Unit::none);

}  // namespace dipper

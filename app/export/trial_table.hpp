#pragma once

#include <string>
#include <vector>

#include "app/console.hpp"
#include "app/stored_protocols.hpp"
#include "core/files.hpp"

namespace dipper {

/// Which trials an export holds, in order.
struct ExportedTrials {
  const StudyFile& study;
  std::vector<StoredRun> runs;
  bool unanswered = false;  ///< whether time-outs are among them

  [[nodiscard]] bool holds(const TrialRecord& record) const {
    return unanswered || record.response.has_value();
  }
  /// For progress: time-outs are among them.
  [[nodiscard]] long records() const;
};

/// How a table is spelt.
struct Dialect {
  char separator = ',';
  std::string_view missing;
  std::string_view rt = "rt";  ///< the response time's column
  bool single_lines = false;   ///< no cell may hold a line break or a tab
};

/// One row for each trial: the columns of the view `trials`, the phase if the study has several,
/// each variable, and each coefficient.
class TrialTable {
 public:
  TrialTable(const ExportedTrials& trials, Dialect dialect);

  [[nodiscard]] std::string header() const;
  /// Writes the rows of some of the runs, on all cores, and gives their number.
  long write(std::span<const StoredRun> runs, OutputFile& file, Progress& progress);
  /// JSON that describes each column, as BIDS does. It knows the units of the rows written so far.
  [[nodiscard]] std::string dictionary(const std::string& task) const;

 private:
  struct Rows;
  void add_rows(Rows& rows) const;
  std::string variable_cells_of(const Variables& variables, Rows& rows) const;
  void add_text(std::string& out, std::string_view text) const;

  const ExportedTrials& trials_;
  Dialect dialect_;
  StoredProtocols protocols_;
  std::string phase_column_;  // empty if there is none
  std::vector<std::string> variables_;
  std::vector<Unit> units_;
  int coefficients_ = 0;
};

}  // namespace dipper

#pragma once

#include <memory>
#include <string>
#include <vector>

#include "analysis/analysis.hpp"
#include "app/command.hpp"
#include "protocols/check.hpp"

namespace dipper {

/// A protocol that has passed every check for its station.
struct CheckedProtocol {
  std::shared_ptr<const Protocol> protocol;
  Survey survey;
  std::vector<NamedAnalysis> analyses;
};

/// PROTOCOL, --station and --set.
std::vector<Option> protocol_options();

/// What --station names, or else the assumed station.
Station station_of(const Arguments& arguments);

/// A protocol as far as it could be read and checked.
struct ExaminedProtocol {
  CheckedProtocol checked;
  Mistakes mistakes;
  bool readable = false;  ///< any mistakes lie in its trials, some of which may yet be sound
};

/// `name` is a file or a shipped name. `derived` holds what a study has made already.
ExaminedProtocol examine_protocol(const std::string& name, const std::vector<std::string>& settings,
                                  const Station& station, Assets::Files derived = {});
/// The same, but it throws BadInput with every mistake.
CheckedProtocol load_protocol(const std::string& name, const std::vector<std::string>& settings,
                              const Station& station, Assets::Files derived = {});
/// From protocol_options().
CheckedProtocol load_protocol(const Arguments& arguments);

}  // namespace dipper

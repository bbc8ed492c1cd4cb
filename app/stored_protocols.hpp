#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "db/study_file.hpp"
#include "protocols/protocol.hpp"

namespace dipper {

/// Reads the protocols in a study file, once for each station that showed them.
class StoredProtocols {
 public:
  explicit StoredProtocols(const StudyFile& study) : study_(study) {}
  std::shared_ptr<const Protocol> of(const StoredRun& run);

 private:
  const StudyFile& study_;
  std::map<std::pair<std::string, std::string>, std::shared_ptr<const Protocol>> read_;
};

}  // namespace dipper

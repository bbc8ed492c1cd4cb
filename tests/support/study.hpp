#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/checked_protocol.hpp"

namespace dipper {

/// A protocol from its text, checked. Throws BadInput.
CheckedProtocol protocol_from(const std::string& yaml, const Station& station = assumed_station());

/// One simulated subject's data, through the real trial loop.
DataSet simulated_data(const CheckedProtocol& checked, const std::string& observer,
                       int sessions = 1, int seed = 0);

/// The message of the BadInput that `work` throws; empty if it throws none.
std::string complaint_of(const std::function<void()>& work);

/// Each row that some SQL gives on a database file, with "|" between its columns.
std::vector<std::string> sql_rows(const std::string& path, const std::string& sql);

}  // namespace dipper

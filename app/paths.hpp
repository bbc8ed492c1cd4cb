#pragma once

// The names of the files that commands write.

#include <string>

namespace dipper {

/// In lower case, with its dot; or empty.
std::string extension_of(const std::string& path);

/// Whether what is written there goes to another program or a device, so that no file or message
/// should go with it.
bool is_stream(const std::string& path);

/// Throws BadInput for a name that belongs to another kind of file, such as a table.
void check_page_name(const std::string& path);

/// Where a study's report goes unless another place is named.
std::string report_path(const std::string& study_path);

}  // namespace dipper

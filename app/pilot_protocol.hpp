#pragma once

#include "app/checked_protocol.hpp"

namespace dipper {

/// PROTOCOL on the assumed station, with the size and refresh of the screen that is there. If the
/// stimuli would not fit on it, they are made smaller, as if the subject sat closer.
CheckedProtocol load_pilot_protocol(const Arguments& arguments, const Assets::Files& derived);

}  // namespace dipper

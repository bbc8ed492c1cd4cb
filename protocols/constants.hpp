#pragma once

#include "protocols/protocol.hpp"

namespace dipper {

/// The protocol's tree, with `$name` replaced in the parts that are read once for the whole study,
/// such as the background, the keys and a variable's range. Only a constant can stand there: a
/// variable with a plain value, or one that `--set` fixes.
Node with_constants(const Source& source, Mistakes& mistakes);

/// Reports a name in those parts that has other values on some trials, which is known only once
/// the protocol has been read.
void check_constants(const Protocol& protocol, Mistakes& mistakes);

}  // namespace dipper

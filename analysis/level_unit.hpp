#pragma once

#include "protocols/protocol.hpp"

namespace dipper {

/// The unit in which to show the procedure's levels; none if it varies nothing. Angles are held in
/// degrees, and shown in the finest of degrees, arcminutes and arcseconds that the procedure uses.
Unit level_unit(const Protocol& protocol);

}  // namespace dipper

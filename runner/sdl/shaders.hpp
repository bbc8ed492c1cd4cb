#pragma once

#include "core/station.hpp"

namespace dipper {

/// A pass fills the scissor box with a sum of terms, each a gain times an image.
enum class ShaderPass {
  add,   ///< as a contrast, for blending into a float image
  show,  ///< through the calibration, as the output's codes; with no terms, this is the background
};

/// The terms' texture units come first, and then the code table's.
inline constexpr int most_terms = 3;
inline constexpr int code_table_entries = 4096;

/// Whether a code is too large for one channel, and goes out as red (high) and green (low).
inline bool packs_two_channels(const OutputFormat& format) {
  return format.top_code >= 1 << format.channel_bits;
}

/// The GL name of a linked program. Throws std::runtime_error with the driver's complaint.
unsigned compile_pass(ShaderPass pass, int terms, const OutputFormat& format);

}  // namespace dipper

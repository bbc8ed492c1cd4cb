#pragma once

#include <string>
#include <string_view>

#include "core/diagnostics.hpp"
#include "core/image.hpp"

namespace dipper {

/// A PNG file's grey values and opacity, both from 0 to 1. Colours are weighted as in Rec. 709.
struct GreyPicture {
  Image grey;
  Image opacity;
};
GreyPicture read_png(std::string_view bytes, const Place& file);

/// An 8-bit PNG file in which contrast 0 is mid-grey, and +-`full_scale` are white and black.
std::string to_png(const Image& contrast, double full_scale = 1);

}  // namespace dipper

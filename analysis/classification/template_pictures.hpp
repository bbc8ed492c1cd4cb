#pragma once

#include <span>
#include <string>

#include "analysis/result.hpp"
#include "protocols/feature_space.hpp"

namespace dipper {

/// Adds the picture of some weights, B w, with a picture for each of the space's patches.
void add_template_pictures(Gallery& gallery, const FeatureSpace& space,
                           std::span<const double> weights, const std::string& label);
inline constexpr std::string_view template_pictures_caption =
    "Each is the basis weighted by the fit, scaled to its own peak. Bright favours the first "
    "choice.";

/// Weights on pixels, top row first, as an image.
Image image_of(std::span<const double> weights, int width);
/// The reverse: an image as a list of rows.
Numbers pixel_rows(const Image& image);

}  // namespace dipper

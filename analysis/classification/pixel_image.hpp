#pragma once

#include <optional>

#include "analysis/classification/feature_image.hpp"
#include "analysis/classification/image_options.hpp"
#include "analysis/classification/noise_sums.hpp"

namespace dipper {

/// Adds the classification image in pixels, its significance map, and one figure of them. Without a
/// `scale`, sizes are in pixels. `favoured` is what a response of 1 stands for.
void add_pixel_image(const PixelTrials& trials, const ImageOptions& options,
                     const std::optional<Scale>& scale, const std::string& favoured,
                     Result& result);

/// For a table whose predictors are pixels, top row first, `width` to a row. `truths` holds each
/// trial's right answer, 0 or 1, or is empty. The mean of each kind of trial is its signal.
Result fit_pixel_table(const ClassificationData& data, const std::vector<int>& truths, int width,
                       const ImageOptions& options);

}  // namespace dipper

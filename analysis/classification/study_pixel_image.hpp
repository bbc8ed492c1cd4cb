#pragma once

#include <vector>

#include "analysis/classification/image_options.hpp"
#include "analysis/data_set.hpp"

namespace dipper {

/// The classification image in pixels, beside the ideal. A task with more than two alternatives in
/// one interval has an image for each choice, and then an `identification` result.
std::vector<Result> fit_pixel_images(const DataSet& data, const Group& group,
                                     const ImageOptions& options);

}  // namespace dipper

#pragma once

#include "analysis/vision/metric.hpp"

namespace dipper {

struct Distortion {
  Image direction;          ///< of norm 1
  double squared_distance;  ///< for that norm
};

struct ExtremeDistortions {
  Distortion most_visible;
  Distortion least_visible;
};

/// The eigenvectors of Eq. 14 with the largest and the smallest eigenvalue, by Lanczos's method.
/// Many eigenvalues of an image lie close together, so each is a mixture of nearly extreme ones;
/// its distance is that of the image returned.
ExtremeDistortions extreme_distortions(const Metric& metric, int width, int height);

}  // namespace dipper

#pragma once

#include "analysis/analysis.hpp"
#include "analysis/fits/regression.hpp"

namespace dipper {

/// How a classification image is fitted.
struct ImageOptions {
  enum class Method { automatic, firth, mle, smooth, weighted_sum };
  Method method = Method::automatic;
  Link link = Link::logit;
  StepCounter count_steps = ignore_steps;  ///< on pixels, a step is the drawing of a trial's noise

  [[nodiscard]] bool suits_features() const {
    return method != Method::smooth && method != Method::weighted_sum;
  }
  [[nodiscard]] bool suits_pixels() const {
    return method != Method::firth && method != Method::mle;
  }
  [[nodiscard]] RegressionOptions regression() const {
    return {link, method == Method::mle ? RegressionMethod::mle : RegressionMethod::firth};
  }
};

Link read_link(Fields& fields);
ImageOptions read_image_options(Fields& fields);

}  // namespace dipper

#include "analysis/classification/image_options.hpp"

namespace dipper {

Link read_link(Fields& fields) {
  return static_cast<Link>(
      fields.choice({"link", "The link function.", "logit"}, {"logit", "probit"}));
}

ImageOptions read_image_options(Fields& fields) {
  const int method = fields.choice(
      {"method",
       "On features: firth, which stays finite for a near-perfect observer, or mle. On pixels: "
       "smooth, a regression with a prior chosen by evidence, or Ahumada's weighted_sum. auto is "
       "the first of each.",
       "auto"},
      {"auto", "firth", "mle", "smooth", "weighted_sum"});
  return {static_cast<ImageOptions::Method>(method), read_link(fields)};
}

}  // namespace dipper

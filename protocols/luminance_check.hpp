#pragma once

#include <map>
#include <memory>

#include "protocols/scene.hpp"

namespace dipper {

/// How far a step's summed layers reach, on its most extreme frames.
struct Reach {
  ContrastRange contrast{0, 0};  ///< without the noise
  /// The expected share of noisy pixels that lie outside the range, taking the noise as Gaussian.
  double clipping = 0;
  /// How far the contrast passes the range, and the layers at that pixel; none if it stays within.
  double excess = 0;
  Layers at_fault;
};

class LuminanceCheck {
 public:
  LuminanceCheck(ContrastRange range, const Scale& scale) : range_(range), scale_(scale) {}

  Reach reach(const Step& step, const Layers& layers);

 private:
  const Image& variance(const std::shared_ptr<const Layer>& layer);
  [[nodiscard]] double expected_clipping(const Image& mean, const Image& variance) const;

  ContrastRange range_;
  Scale scale_;
  std::map<std::shared_ptr<const Layer>, Image> variances_;
};

}  // namespace dipper

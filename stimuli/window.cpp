#include "stimuli/window.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "stimuli/geometry.hpp"

namespace dipper {
namespace {

/// Falls from 1 at 0 to 0 at 1.
double cosine_fall(double share) {
  return 0.5 + 0.5 * std::cos(std::numbers::pi * std::clamp(share, 0.0, 1.0));
}

Window no_window(Fields& /*fields*/, const WindowDomain& /*domain*/) {
  return {};
}

Window hann_window(Fields& /*fields*/, const WindowDomain& /*domain*/) {
  return [](double distance, double reach) { return cosine_fall(distance / reach); };
}

Seconds read_sigma_in_time(Fields& fields) {
  const auto sigma = fields.get<Seconds>({"sigma", "The standard deviation.", required, positive});
  const double least = least_sigma_samples / fields.scale().refresh;
  if (fields.sound() && sigma.value < least - 1e-9) {
    fields.mistake(
        "sigma", "the envelope is too brief for the station's frames to follow",
        fmt::format("Make sigma at least {} ms, or use a faster display", std::ceil(1000 * least)));
  }
  return sigma;
}

Window gaussian_window(Fields& fields, const WindowDomain& domain) {
  const double sigma =
      domain == WindowDomain::space ? read_sigma(fields).value : read_sigma_in_time(fields).value;
  return [sigma](double distance, double /*reach*/) {
    return std::exp(-distance * distance / (2 * sigma * sigma));
  };
}

Window disc_window(Fields& /*fields*/, const WindowDomain& /*domain*/) {
  return [](double distance, double reach) { return distance < reach ? 1.0 : 0.0; };
}

Window raised_cosine_window(Fields& fields, const WindowDomain& domain) {
  const Field field{"edge", "The width of the fall.", required, positive};
  const double edge = domain == WindowDomain::space ? fields.get<Degrees>(field).value
                                                    : fields.get<Seconds>(field).value;
  return
      [edge](double distance, double reach) { return cosine_fall(1 - (reach - distance) / edge); };
}

}  // namespace

const std::vector<Kind<Window, WindowDomain>>& window_kinds() {
  static const std::vector<Kind<Window, WindowDomain>> kinds{
      {"none", "Leaves the layer as it is.", no_window},
      {"hann", "A cosine that falls from the middle to 0 at the edge.", hann_window},
      {"gaussian", "A Gaussian, cut off at the layer's edge.", gaussian_window},
      {"disc", "A hard round aperture.", disc_window},
      {"raised_cosine", "Flat in the middle, with a cosine fall at the edge.",
       raised_cosine_window},
  };
  return kinds;
}

}  // namespace dipper

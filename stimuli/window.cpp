#include "stimuli/window.hpp"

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

Window gaussian_window(Fields& fields, const WindowDomain& domain) {
  const double sigma =
      domain == WindowDomain::space
          ? read_sigma(fields).value
          : fields.get<Seconds>({"sigma", "The standard deviation.", required, positive}).value;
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

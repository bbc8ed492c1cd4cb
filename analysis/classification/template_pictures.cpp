#include "analysis/classification/template_pictures.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/stimulus_figures.hpp"
#include "stimuli/basis.hpp"

namespace dipper {

void add_template_pictures(Gallery& gallery, const FeatureSpace& space,
                           std::span<const double> weights, const std::string& label) {
  int number = 0;
  for (const FeatureSpace::Patch& patch : space.patches) {
    gallery.pictures.push_back(
        {space.patches.size() > 1 ? fmt::format("{}, patch {}", label, ++number) : label,
         basis_thumbnail(*patch.basis, weights.subspan(patch.first, patch.basis->count()))});
  }
}

Image image_of(std::span<const double> weights, int width) {
  Image image(width, static_cast<int>(weights.size()) / width);
  std::ranges::copy(weights, image.pixels().begin());
  return image;
}

Numbers pixel_rows(const Image& image) {
  return {{image.pixels().begin(), image.pixels().end()}, image.width()};
}

}  // namespace dipper

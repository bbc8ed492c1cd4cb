#include <cmath>

#include "core/png.hpp"
#include "core/text.hpp"
#include "stimuli/assets.hpp"
#include "stimuli/image_cache.hpp"
#include "stimuli/picture.hpp"

namespace dipper {
namespace {

/// The RMS over a whole picture, as a share of that within its opaque part.
double rms_share(const Assets::File& file, const std::string& digest) {
  const auto opacity =
      cached_image(digest + " opacity", [&] { return read_png(file.bytes, file.place).opacity; });
  return std::sqrt(dot(opacity->pixels(), opacity->pixels()) / opacity->width() /
                   opacity->height());
}

std::shared_ptr<const Pattern> read_image(Fields& fields, const StimulusContext& context) {
  const auto path = fields.get<std::string>(
      {"file", "A PNG file. Its grey values are taken as linear in luminance."});
  const PictureSize size(fields);
  const auto contrast = fields.maybe<Fraction>(
      {"contrast",
       "The contrast of white, with mid-grey as the background. 100% unless `rms` is given.",
       required,
       {-1, 1}});
  const auto rms = fields.maybe<Fraction>(
      {"rms",
       "Instead of `contrast`: remove the mean of the opaque part, and give it this RMS contrast.",
       required,
       {0, 1}});
  const Orientation orientation = read_orientation(fields);
  if (contrast && rms) fields.mistake("rms", "both contrast and rms are given", "Keep one of them");
  if (!fields.sound()) return nullptr;

  const Assets::File file = context.assets->file(path, fields.place("file"));
  const std::string digest = sha256(file.bytes);
  const auto picture = cached_image(digest + (rms ? " about its mean" : " about grey"), [&] {
    return png_contrast(file.bytes, file.place, rms.has_value());
  });
  if (rms && dipper::rms(*picture) < 1e-6) {
    fields.mistake("rms", quote(path) + " is uniform, so it has no RMS contrast", "Use `contrast`");
  }
  const Fraction strength =
      rms ? Fraction{rms->value * rms_share(file, digest)} : contrast.value_or(Fraction{1});
  return std::make_shared<Picture>(picture, size.of(*picture, fields), orientation, strength,
                                   rms ? Picture::Gain::rms : Picture::Gain::contrast);
}

}  // namespace

PatternKind image_kind() {
  return {"image", "A picture, shown in grey. Transparent parts show the background.", read_image};
}

}  // namespace dipper

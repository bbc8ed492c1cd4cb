#include "stimuli/typesetting.hpp"

#include <fmt/core.h>
#include <pango/pangocairo.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "core/text.hpp"

namespace dipper {
namespace {

template <class T, auto Release>
using Owned = std::unique_ptr<T, decltype([](T* object) { Release(object); })>;

class Paragraph {
 public:
  Paragraph(std::string_view text, const Typeface& typeface)
      : context_(pango_font_map_create_context(pango_cairo_font_map_get_default())),
        font_(pango_font_description_new()) {
    // Hinting would bend the letters towards the pixels, by the desktop's taste.
    const Owned<cairo_font_options_t, cairo_font_options_destroy> options(
        cairo_font_options_create());
    cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options.get(), CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_antialias(options.get(), CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(context_.get(), options.get());
    pango_font_description_set_family(font_.get(), typeface.family.c_str());
    pango_font_description_set_weight(font_.get(),
                                      typeface.bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    layout_.reset(pango_layout_new(context_.get()));
    pango_layout_set_alignment(layout_.get(), PANGO_ALIGN_CENTER);
    pango_layout_set_wrap(layout_.get(), PANGO_WRAP_WORD_CHAR);
    pango_layout_set_text(layout_.get(), text.data(), static_cast<int>(text.size()));
  }

  void set_size(double em_pixels) {
    pango_font_description_set_absolute_size(font_.get(), em_pixels * PANGO_SCALE);
    pango_layout_set_font_description(layout_.get(), font_.get());
  }
  void wrap_at(int pixels) { pango_layout_set_width(layout_.get(), pixels * PANGO_SCALE); }
  [[nodiscard]] bool lacks_letters() const {
    return pango_layout_get_unknown_glyphs_count(layout_.get()) > 0;
  }

  /// In Pango's units.
  [[nodiscard]] PangoRectangle ink() const {
    PangoRectangle ink{};
    pango_layout_get_extents(layout_.get(), &ink, nullptr);
    return ink;
  }

  /// As wide as the ink, and as tall as the lines, so that baselines do not depend on the letters.
  [[nodiscard]] PangoRectangle lines() const {
    PangoRectangle ink{};
    PangoRectangle logical{};
    pango_layout_get_extents(layout_.get(), &ink, &logical);
    const int top = std::min(ink.y, logical.y);
    return {ink.x, top, ink.width, std::max(ink.y + ink.height, logical.y + logical.height) - top};
  }

  [[nodiscard]] Image draw(const PangoRectangle& box) const {
    Image image(std::max(1, PANGO_PIXELS(box.width)), std::max(1, PANGO_PIXELS(box.height)));
    const Owned<cairo_surface_t, cairo_surface_destroy> surface(
        cairo_image_surface_create(CAIRO_FORMAT_A8, image.width(), image.height()));
    const Owned<cairo_t, cairo_destroy> cairo(cairo_create(surface.get()));
    cairo_move_to(cairo.get(), -pango_units_to_double(box.x), -pango_units_to_double(box.y));
    pango_cairo_layout_path(cairo.get(), layout_.get());
    cairo_fill(cairo.get());
    cairo_surface_flush(surface.get());
    const unsigned char* row = cairo_image_surface_get_data(surface.get());
    for (int y = 0; y < image.height(); ++y, row += cairo_image_surface_get_stride(surface.get())) {
      for (int x = 0; x < image.width(); ++x) image(x, y) = static_cast<float>(row[x]) / 255;
    }
    return image;
  }

 private:
  Owned<PangoContext, g_object_unref> context_;
  Owned<PangoFontDescription, pango_font_description_free> font_;
  Owned<PangoLayout, g_object_unref> layout_;
};

}  // namespace

void require_font(const std::string& family, const Place& named_at) {
  PangoFontFamily** families = nullptr;
  int count = 0;
  pango_font_map_list_families(pango_cairo_font_map_get_default(), &families, &count);
  const Owned<PangoFontFamily*, g_free> owner(families);
  std::vector<std::string> names;
  for (PangoFontFamily* installed : std::span(families, count)) {
    names.emplace_back(pango_font_family_get_name(installed));
    if (lower(names.back()) == lower(family)) return;
  }
  std::ranges::sort(names);
  throw BadInput(named_at, fmt::format("the font {} is not installed", quote(family)),
                 suggest(family, names));
}

Image typeset_stimulus(std::string_view text, const Typeface& typeface, int capital_pixels,
                       const Place& place) {
  constexpr double trial_em = 1000;
  constexpr std::size_t longest = 2000;
  Paragraph capital("H", typeface);
  capital.set_size(trial_em);
  const double share = pango_units_to_double(capital.ink().height) / trial_em;
  Paragraph paragraph(text.size() > longest ? "" : text, typeface);
  paragraph.set_size(capital_pixels / (share > 0.1 ? share : 1));

  const PangoRectangle ink = paragraph.ink();
  if (text.size() > longest || PANGO_PIXELS(std::max(ink.width, ink.height)) > largest_image_side) {
    throw BadInput(place, "this text is too long for one stimulus",
                   "Keep to about 60 letters a line and 30 lines");
  }
  if (paragraph.lacks_letters()) {
    throw BadInput(place, "no installed font has all the letters of " + quote(text),
                   "Install a font for this script, such as Noto");
  }
  if (ink.width == 0) throw BadInput(place, "this text shows nothing", "Give a visible letter");
  return paragraph.draw(ink);
}

Image typeset_message(std::string_view text, int em_pixels, int width, int height) {
  Paragraph paragraph(text, {});
  paragraph.wrap_at(width);
  for (int size = em_pixels; size > 0; size = size * 9 / 10) {
    paragraph.set_size(size);
    if (PANGO_PIXELS(paragraph.lines().height) <= height) break;
  }
  return paragraph.draw(paragraph.lines());
}

}  // namespace dipper

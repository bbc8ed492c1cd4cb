#include <doctest/doctest.h>
#include <fmt/core.h>
#include <png.h>

#include <array>
#include <map>

#include "core/fft.hpp"
#include "core/png.hpp"
#include "stimuli/assets.hpp"
#include "stimuli/basis.hpp"
#include "stimuli/typesetting.hpp"
#include "tests/stimuli/measuring.hpp"
#include "tests/support/process.hpp"

namespace dipper {
namespace {

constexpr double pattern_turn = 2 * std::numbers::pi;

/// The amplitude of a component, at cycles a degree to the right and downwards.
double component_amplitude(const Image& image, double right, double down) {
  return 2 * std::abs(fourier_sum(image, right / 64, down / 64)) / image.width() / image.height();
}

float central_pixel(const Image& image, int right = 0, int down = 0) {
  return image(image.width() / 2 + right, image.height() / 2 + down);
}

/// A folder with a picture that is white at its top left, and black at its bottom right.
struct PictureFolder {
  Folder folder;
  Assets assets{folder.path()};
  StimulusContext context{&assets};

  PictureFolder() {
    Image image(8, 4);
    image(0, 0) = 1;
    image(7, 3) = -1;
    folder.write("a.png", to_png(image));
  }
  [[nodiscard]] Image picture(const std::string& fields, int seed = 0) const {
    return measured_layer(fields, context, folder.path("p.yaml"))->picture(0, Key(seed));
  }
};

TEST_CASE("every kind of stimulus measures the contrast that is asked for") {
  using Measurement = double (*)(const Image&);
  const Measurement michelson = [](const Image& image) {
    const auto [low, high] = std::ranges::minmax(image.pixels());
    return static_cast<double>(high - low) / (2.0 + high + low);
  };
  const Measurement first_harmonic = [](const Image& image) {
    return component_amplitude(image, 2, 0);
  };
  const std::map<std::string_view, std::pair<const char*, Measurement>> cases{
      {"grating", {"frequency: 2 cpd, size: 2 deg, contrast", michelson}},
      {"square_grating", {"frequency: 2 cpd, size: 2 deg, contrast", michelson}},
      {"pulse_train", {"frequency: 2 cpd, size: 2 deg, contrast", first_harmonic}},
      {"cornsweet", {"ramp: 0.5 deg, size: 2 deg, contrast", michelson}},
      {"blob", {"sigma: 0.2 deg, contrast", peak}},
      {"rectangle", {"size: 0.3 deg, contrast", peak}},
      {"disc", {"size: 0.3 deg, contrast", peak}},
      {"text", {"text: E, size: 1 deg, contrast", peak}},
      {"image", {"file: a.png, contrast", michelson}},
      {"noise", {"size: 4 deg, rms", rms}},
      {"features", {"basis: b, weights: [1, -1, 1], rms", rms}},
      {"feature_noise", {"basis: b, rms", rms}}};
  PictureFolder place;
  place.context.bases["b"] = std::make_shared<Basis>(
      std::vector{white_image(8, 8, 1), white_image(8, 8, 2), white_image(8, 8, 3)},
      white_image(8, 8, 4), Footprint{8, 8, Footprint::Fit::pixels});
  for (const PatternKind& kind : pattern_kinds()) {
    CAPTURE(kind.name);
    REQUIRE(cases.contains(kind.name));
    const auto [fields, measure] = cases.at(kind.name);
    const int samples = kind.name == "feature_noise" ? 2000 : 1;
    for (const double contrast : {0.0, 0.005, 0.1, 0.5}) {
      const auto layer =
          measured_layer(fmt::format("kind: {}, {}: {}", kind.name, fields, contrast),
                         place.context, place.folder.path("p.yaml"));
      double square = 0;
      for (int i = 0; i < samples; ++i) square += std::pow(measure(layer->picture(0, Key(i))), 2);
      CHECK(std::abs(std::sqrt(square / samples) - contrast) <=
            (layer->is_noise() ? 0.03 : 1e-4) * contrast);
    }
  }
}

TEST_CASE("a grating has its frequency, and positive orientations are clockwise from vertical") {
  for (const int side : {127, 128}) {
    for (const double angle : {0.0, 30.0, 90.0, -45.0}) {
      CAPTURE(side);
      CAPTURE(angle);
      const Image image = measured_picture(fmt::format(
          "kind: grating, frequency: 7.3 cpd, contrast: 20%, size: {} px, orientation: {} deg",
          side, angle));
      REQUIRE(image.width() == side);
      // Bars that lean to the right at the top vary along a line that runs right and down.
      const double right = 7.3 * std::cos(angle * pattern_turn / 360);
      const double down = 7.3 * std::sin(angle * pattern_turn / 360);
      const double amplitude = component_amplitude(image, right, down);
      CHECK(std::abs(amplitude - 0.2) < 0.003);
      for (const double factor : {0.99, 1.01})
        CHECK(component_amplitude(image, factor * right, factor * down) < amplitude);
      CHECK(central_pixel(image) == doctest::Approx(0.2));
    }
  }
  const Image oblique = measured_picture(
      "kind: grating, frequency: 4 cpd, contrast: 1, size: 1 deg, orientation: 45 deg");
  CHECK(central_pixel(oblique, 6, -6) == doctest::Approx(1));
}

TEST_CASE("phase and drift move the bars to the right") {
  const std::string grating = "kind: grating, frequency: 4 cpd, contrast: 1, size: 1 deg, ";
  CHECK(central_pixel(measured_picture(grating + "phase: 90 deg"), 4) == doctest::Approx(1));
  const auto drifting = measured_layer(grating + "drift: 7.5 Hz");  // two pixels a frame
  for (const int frame : {0, 1, 3, 10}) {
    CHECK(central_pixel(drifting->picture(drifting->picture_at(frame), Key()), 2 * frame) ==
          doctest::Approx(1));
  }
  CHECK(drifting->pictures(600) == 8);
}

TEST_CASE("square waves and pulse trains have their harmonics") {
  const Image square =
      measured_picture("kind: square_grating, frequency: 1 cpd, contrast: 30%, size: 2 deg");
  const Image pulses =
      measured_picture("kind: pulse_train, frequency: 2 cpd, contrast: 5%, size: 2 deg");
  for (int n = 1; n <= 10; ++n) {
    CAPTURE(n);
    if (n <= 5)
      CHECK(std::abs(component_amplitude(square, n, 0) - (n % 2) * 0.3 * 4 / std::numbers::pi / n) <
            0.002);
    CHECK(std::abs(component_amplitude(pulses, 2 * n, 0) - (n <= 8 ? 0.05 : 0)) < 1e-5);
  }
  CHECK(central_pixel(square) == doctest::Approx(0.3));
  CHECK(central_pixel(pulses) == doctest::Approx(0.4));
  CHECK(std::abs(mean(pulses)) < 1e-6);
}

TEST_CASE("a square wave's fundamental is 4 / pi of its contrast, however fine it is") {
  for (const int frequency : {6, 7, 16, 20, 30}) {
    for (const int phase : {0, 45}) {
      const Image image = measured_picture(fmt::format(
          "kind: square_grating, frequency: {} cpd, contrast: 50%, size: 2 deg, phase: {} deg",
          frequency, phase));
      CHECK(std::abs(component_amplitude(image, frequency, 0) * std::numbers::pi / 2 - 1) < 0.017);
    }
  }
}

TEST_CASE("a Cornsweet edge is bright on the right, and returns to the background") {
  const Image image =
      measured_picture("kind: cornsweet, contrast: 20%, ramp: 20 px, exponent: 1, size: 64 px");
  CHECK(central_pixel(image) == doctest::Approx(0.2));
  CHECK(central_pixel(image, -1) == doctest::Approx(-0.2));
  CHECK(central_pixel(image, 10) == doctest::Approx(0.1));
  CHECK(central_pixel(image, 20) == 0);
  CHECK(std::abs(mean(image)) < 1e-7);
}

TEST_CASE("shapes have their area and place, to a fraction of a pixel") {
  for (const auto& [fields, area] : std::vector<std::pair<std::string, double>>{
           {"kind: rectangle, size: [2.2 px, 30.5 px]", 2.2 * 30.5},
           {"kind: rectangle, size: [3 px, 11.7 px]", 3 * 11.7},
           {"kind: rectangle, size: [4.1 px, 40 px], orientation: 30 deg", 4.1 * 40},
           {"kind: disc, size: 20.3 px", std::numbers::pi * 20.3 * 20.3 / 4},
           {"kind: blob, sigma: 5 px", pattern_turn * 25}}) {
    for (const double x : {0.0, 0.1, -7.45, 100.5}) {
      const std::string placed = fmt::format("{}, contrast: -50%, x: {} px, y: 3.3 px", fields, x);
      CAPTURE(placed);
      const Mass mass = mass_of(*measured_layer(placed));
      CHECK(mass.sum == doctest::Approx(-0.5 * area).epsilon(0.005));
      CHECK(std::abs(mass.x - x) < 0.04);
      CHECK(std::abs(mass.y - 3.3) < 0.04);
    }
  }
}

TEST_CASE("the thinnest shapes keep their area and centre of mass, at any offset and angle") {
  for (int i = 0; i < 300; ++i) {
    const Key key(i);
    const double width = 0.5 + 5 * std::pow(key.uniform(0), 2);
    const double height = 0.5 + 5 * key.uniform(1);
    const double x = 4 * key.uniform(2) - 2;
    const double y = 0.1 * key.uniform(3);
    const bool disc = i % 3 == 0;
    const std::string fields =
        fmt::format("contrast: 1, x: {} px, y: {} px, ", x, y) +
        (disc ? fmt::format("kind: disc, size: {} px", width)
              : fmt::format("kind: rectangle, size: [{} px, {} px], orientation: {} deg", width,
                            height, i % 3 == 1 ? 45 * (i % 8) : 360 * key.uniform(4)));
    CAPTURE(fields);
    const Mass mass = mass_of(*measured_layer(fields));
    const double area = disc ? std::numbers::pi * width * width / 4 : width * height;
    REQUIRE(std::abs(mass.sum / area - 1) < (disc ? 0.03 : 1e-5));
    REQUIRE(std::hypot(mass.x - x, mass.y - y) < 1e-5);
  }
}

TEST_CASE("a rectangle of whole pixels has sharp edges, and turns clockwise") {
  const Image image = measured_picture("kind: rectangle, size: [4 px, 7 px], contrast: 50%");
  CHECK(largest_difference(image, Image(4, 7, 0.5F)) < 1e-6);
  const Image bar =
      measured_picture("kind: rectangle, size: [3 px, 41 px], contrast: 1, orientation: 45 deg");
  CHECK(central_pixel(bar, 10, -10) == 1);
  CHECK(central_pixel(bar, 10, 10) == 0);
  const Image line =
      measured_picture("kind: rectangle, size: [0.6 px, 41 px], contrast: 1, orientation: 20 deg");
  CHECK(central_pixel(line, 4, -11) > 0.6);
  CHECK(central_pixel(line, -4, -11) == 0);
}

TEST_CASE("an image keeps its way up, its shape and its RMS contrast") {
  const PictureFolder place;
  const Image plain = place.picture("kind: image, file: a.png");
  CHECK((plain(0, 0) == doctest::Approx(1) && plain(7, 3) == -1));
  const Image turned = place.picture("kind: image, file: a.png, orientation: 90 deg");
  REQUIRE((turned.width() == 4 && turned.height() == 8));
  CHECK(turned(3, 0) == doctest::Approx(1));
  const Image large = place.picture("kind: image, file: a.png, size: 1 deg, rms: 10%");
  CHECK((large.width() == 64 && large.height() == 32));
  CHECK(rms(large) == doctest::Approx(0.1));
  CHECK(std::abs(mean(large)) < 1e-7);
  CHECK(contains(complaint_of([&] { (void)place.picture("kind: image, file: b.png"); }),
                 "p.yaml:1:"));
}

TEST_CASE("a turned image keeps the energy that its RMS contrast gives") {
  const PictureFolder place;
  place.folder.write("grain.png", to_png(white_image(60, 40, 1), 4));
  for (const int angle : {0, 1, 45}) {
    const Image image = place.picture(
        fmt::format("kind: image, file: grain.png, rms: 10%, orientation: {} deg", angle));
    CHECK(dot(image.pixels(), image.pixels()) == doctest::Approx(60 * 40 * 0.01));
  }
}

TEST_CASE("an image's RMS contrast is that of its opaque part") {
  const std::array<std::uint8_t, 8> grey_and_opacity{200, 255, 100, 255, 7, 0, 7, 0};
  png_image png{.version = PNG_IMAGE_VERSION, .width = 4, .height = 1, .format = PNG_FORMAT_GA};
  const PictureFolder place;
  REQUIRE(png_image_write_to_file(&png, place.folder.path("cut.png").c_str(), 0,
                                  grey_and_opacity.data(), 0, nullptr) != 0);
  const Image image = place.picture("kind: image, file: cut.png, rms: 10%");
  CHECK(image(0, 0) == doctest::Approx(0.1));
  CHECK(image(1, 0) == doctest::Approx(-0.1));
  CHECK(std::abs(image(2, 0)) < 1e-7);
}

TEST_CASE("a capital has the height that is asked for, and letters are not mirrored") {
  const PictureFolder place;
  for (const int height : {31, 64, 200})
    CHECK(place.picture(fmt::format("kind: text, text: H, contrast: 1, size: {} px", height))
              .height() == height);
  const Mass mass =
      mass_of(*measured_layer("kind: text, text: L, contrast: 1, size: 64 px", place.context));
  CHECK((mass.x < -5 && mass.y < -5));
  CHECK(contains(complaint_of([&] {
                   (void)place.picture(
                       "kind: text, text: A, contrast: 1, size: 1 deg, font: DejaVu Snas");
                 }),
                 "Did you mean 'DejaVu Sans'?"));
}

TEST_CASE("a message's height does not depend on its letters") {
  CHECK(typeset_message("a", 14, 200, 50).height() == typeset_message("Hg", 14, 200, 50).height());
}

TEST_CASE("windows in space follow their formulas, at odd and even sizes") {
  for (const int side : {65, 64}) {
    const auto window = [&](const std::string& kind) {
      return measured_picture(fmt::format(
          "kind: grating, frequency: 1e-9 cpd, contrast: 1, size: {} px, window: {}", side, kind));
    };
    const double radius = side / 2.0;
    const Image hann = window("hann");
    CHECK(central_pixel(hann) == 1);
    CHECK(central_pixel(hann, 12, 16) ==
          doctest::Approx(0.5 + 0.5 * std::cos(std::numbers::pi * 20 / radius)));
    CHECK(hann(0, 0) == 0);
    CHECK(central_pixel(window("{kind: gaussian, sigma: 10 px}"), -6, 8) ==
          doctest::Approx(std::exp(-0.5)));
    CHECK(mean(window("disc")) == doctest::Approx(std::numbers::pi / 4).epsilon(0.005));
    const Image soft =
        window(fmt::format("{{kind: raised_cosine, edge: {} px}}", 2 * (radius - 25)));
    CHECK(central_pixel(soft, 17) == 1);
    CHECK(central_pixel(soft, 0, 25) == doctest::Approx(0.5));
  }
}

TEST_CASE("a window turns with a rectangle or a letter, so that orientation changes nothing else") {
  const PictureFolder place;
  const auto sum_of = [&](const std::string& fields, double angle) {
    return mass_of(*measured_layer(fmt::format("{}, contrast: 1, window: hann, orientation: {} deg",
                                               fields, angle),
                                   place.context))
        .sum;
  };
  // A Hann window's integral over a disc of radius 1 is pi / 2 - 2 / pi.
  const double hann = std::numbers::pi / 2 - 2 / std::numbers::pi;
  const std::string letter = "kind: text, text: E, size: 41 px";
  for (const double angle : {0.0, 0.01, 20.0, 45.0, 90.0}) {
    CAPTURE(angle);
    CHECK(std::abs(sum_of("kind: rectangle, size: [11 px, 41 px]", angle) / (hann * 5.5 * 20.5) -
                   1) < 0.01);
    CHECK(std::abs(sum_of(letter, angle) / sum_of(letter, 0) - 1) < 0.02);
  }
}

TEST_CASE("envelopes, flicker and delays set each frame's gain") {
  const std::string disc = "kind: disc, size: 1 deg, contrast: 1, ";
  const auto gaussian = measured_layer(disc + "envelope: {kind: gaussian, sigma: 50 ms}");
  CHECK(gaussian->gain(15, 31) == doctest::Approx(1));
  CHECK(gaussian->gain(12, 31) == doctest::Approx(std::exp(-0.5)));
  const auto hann = measured_layer(disc + "envelope: hann, delay: 4 frames, for: 10 frames");
  double sum = 0;
  for (int frame = 0; frame < 20; ++frame) sum += hann->gain(frame, 20);
  CHECK(sum == doctest::Approx(5));
  CHECK(hann->gain(4, 20) == doctest::Approx(hann->gain(13, 20)));
  CHECK((hann->gain(3, 20) == 0 && hann->gain(4, 20) > 0 && hann->gain(14, 20) == 0));
  const auto flicker = measured_layer(disc + "flicker: 5 Hz");
  CHECK(flicker->gain(0, 60) == 1);
  CHECK(std::abs(flicker->gain(3, 60)) < 1e-9);
  CHECK(flicker->gain(6, 60) == doctest::Approx(-1));
}

TEST_CASE("what pixels and frames cannot carry is refused") {
  const std::string grating = "kind: grating, contrast: 1, frequency: 4 cpd, size: 1 deg, ";
  for (const auto& [fields, cause] : std::vector<std::pair<std::string, std::string>>{
           {"kind: grating, contrast: 1, size: 1 deg, frequency: 32 cpd",
            "only frequencies below 32 cpd"},
           {"kind: pulse_train, contrast: 1%, size: 1 deg, frequency: 4.2 cpd",
            "the highest harmonic is 33.6 cpd"},
           {"kind: grating, contrast: 1, size: 1 deg, frequency: 31.8 cpd", "only up to 30 cpd"},
           {"kind: rectangle, contrast: 1, size: 0.001 deg", "only 0.064 pixels"},
           {"kind: blob, contrast: 1, sigma: 0.2 px", "sigma is only"},
           {"kind: noise, rms: 1%, size: 1e9 deg", "at most 8192"},
           {"kind: disc, contrast: 1, size: 1e300 deg", "at most 8192"},
           {grating + "drift: 30 Hz", "rates below 30 Hz"},
           {"kind: pulse_train, contrast: 1%, size: 1 deg, frequency: 2 cpd, drift: 4 Hz",
            "the highest harmonic's drift is 32 Hz"},
           {grating + "envelope: {kind: gaussian, sigma: 5 ms}", "at least 12 ms"},
           {grating + "flicker: 31 Hz", "rates below 30 Hz"},
           {grating + "delay: 5 ms", "233% off"},
           {grating + "window: {kind: gaussian, sigma: 0.6 px}", "sigma is only 0.6"},
           {"kind: rectangle, contrast: 1, size: 1 px, window: hann", "narrower than a pixel"},
           {grating + "window: {kind: raised_cosine, edge: 1 deg}", "never be reached"},
           {grating + "envelope: {kind: gaussian, sigma: 1 deg}", "is not a duration"}}) {
    const std::string complaint = layer_complaint(fields);
    CAPTURE(complaint);
    CHECK(contains(complaint, cause));
  }
}

}  // namespace
}  // namespace dipper

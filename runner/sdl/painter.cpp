#include "runner/sdl/painter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "runner/code_table.hpp"
#include "runner/sdl/gl.hpp"

namespace dipper {
namespace {

/// Stands for the sum of layers, in place of a sprite's position.
constexpr int summed_layers = -1;

/// Leaves it bound.
GLuint new_texture() {
  GLuint name = 0;
  glGenTextures(1, &name);
  glBindTexture(GL_TEXTURE_2D, name);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  return name;
}

void require_no_gl_error(const char* work) {
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR) return;
  throw std::runtime_error(fmt::format(
      "The graphics card could not {}: {}.", work,
      error == GL_OUT_OF_MEMORY ? "its memory is full" : fmt::format("OpenGL error {:#x}", error)));
}

}  // namespace

Painter::Painter(const Box& screen, const Calibration& calibration, Luminance background,
                 const OutputFormat& format)
    : screen_(screen), format_(format) {
  glDisable(GL_DITHER);
  glEnable(GL_SCISSOR_TEST);
  glBlendFunc(GL_ONE, GL_ONE);
  glViewport(0, 0, screen.width, screen.height);
  GLuint no_vertices = 0;
  glGenVertexArrays(1, &no_vertices);
  glBindVertexArray(no_vertices);
  upload_code_table(calibration);

  const double span = calibration.max.value - calibration.min.value;
  const auto program_for = [&](ShaderPass pass, int terms) {
    const GLuint name = compile_pass(pass, terms, format);
    glUseProgram(name);
    constexpr std::array<GLint, most_terms> units{0, 1, 2};
    glUniform1iv(glGetUniformLocation(name, "images"), most_terms, units.data());
    glUniform1i(glGetUniformLocation(name, "codes"), most_terms);
    glUniform2f(glGetUniformLocation(name, "range"),
                static_cast<float>((background.value - calibration.min.value) / span),
                static_cast<float>(background.value / span));
    return Program{name, glGetUniformLocation(name, "places"), glGetUniformLocation(name, "gains"),
                   glGetUniformLocation(name, "seed")};
  };
  add_ = program_for(ShaderPass::add, 1);
  for (int terms = 0; terms <= most_terms; ++terms)
    show_.at(terms) = program_for(ShaderPass::show, terms);

  sum_ = {new_texture(), screen};
  glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, screen.width, screen.height, 0, GL_RED, GL_FLOAT,
               nullptr);
  glGenFramebuffers(1, &sum_target_);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, sum_target_);
  glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, sum_.name, 0);

  // The shader itself says what to clear to, so that no rounding can give a patch an edge. Drawing
  // also makes the driver finish compiling, which would otherwise delay the first trial.
  const Box dot{screen.left, screen.bottom() - 1, 1, 1};
  load({{dot, Image(1, 1)}});
  const std::array<Draw, most_terms> draws{};
  add_up(draws, dot);
  for (int terms = 0; terms <= most_terms; ++terms)
    fill(show_.at(terms), std::span(draws).first(terms), dot);
  glReadPixels(0, 0, 1, 1, GL_RGBA, GL_FLOAT, plain_background_.data());
  require_no_gl_error("draw in floating point");
}

void Painter::upload_code_table(const Calibration& calibration) const {
  const std::vector<double> codes = code_table(calibration, format_.top_code, code_table_entries);
  std::vector<std::array<float, 2>> entries(codes.size());
  for (std::size_t i = 0; i < codes.size(); ++i) {
    const double next = codes[std::min(i + 1, codes.size() - 1)];
    entries[i] = {static_cast<float>(codes[i]), static_cast<float>(next - codes[i])};
  }
  glActiveTexture(GL_TEXTURE0 + most_terms);
  new_texture();
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RG32F, code_table_entries, 1, 0, GL_RG, GL_FLOAT,
               entries.data());
  glActiveTexture(GL_TEXTURE0);
}

void Painter::load(const std::vector<Sprite>& sprites) {
  for (; sprites_.size() > sprites.size(); sprites_.pop_back())
    glDeleteTextures(1, &sprites_.back().name);
  while (sprites_.size() < sprites.size()) sprites_.push_back({new_texture()});
  for (std::size_t i = 0; i < sprites.size(); ++i) {
    const Sprite& sprite = sprites[i];
    sprites_[i].box = sprite.box;
    glBindTexture(GL_TEXTURE_2D, sprites_[i].name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, sprite.image.width(), sprite.image.height(), 0, GL_RED,
                 GL_FLOAT, sprite.image.pixels().data());
  }
  // A driver may put off a transfer until the texture is first drawn. The next frame covers the
  // dot.
  for (Draw draw; draw.sprite < std::ssize(sprites); ++draw.sprite)
    fill(show_[1], {&draw, 1}, {0, 0, 1, 1});
  glFinish();
  require_no_gl_error("hold the trial's pictures");
}

void Painter::paint(std::span<const Draw> draws) {
  seed_ = seed_ * 747796405U + 2891336453U;
  Box covered;
  for (const Draw& draw : draws)
    covered = enclose(covered, overlap(sprites_[draw.sprite].box, screen_));
  constexpr std::array<Draw, 1> whole_sum{{{summed_layers}}};
  if (draws.size() > most_terms) {
    add_up(draws, covered);
    draws = whole_sum;
  }
  if (format_.dithered) {
    fill(show_[0], {}, screen_);
  } else {
    clear();
  }
  fill(show_[draws.size()], draws, covered);
}

void Painter::clear() const {
  confine(screen_);
  glClearColor(plain_background_[0], plain_background_[1], plain_background_[2], 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

void Painter::confine(const Box& box) const {
  glScissor(box.left - screen_.left, screen_.bottom() - box.bottom(), box.width, box.height);
}

void Painter::add_up(std::span<const Draw> draws, const Box& box) const {
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, sum_target_);
  confine(box);
  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT);
  glEnable(GL_BLEND);
  for (const Draw& draw : draws) fill(add_, {&draw, 1}, overlap(sprites_[draw.sprite].box, box));
  glDisable(GL_BLEND);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
}

void Painter::fill(const Program& program, std::span<const Draw> draws, const Box& box) const {
  if (box.empty()) return;
  std::array<std::array<GLint, 3>, most_terms> places{};
  std::array<float, most_terms> gains{};
  for (int unit = static_cast<int>(draws.size()) - 1; unit >= 0; --unit) {
    const Draw& draw = draws[unit];
    const bool is_sum = draw.sprite == summed_layers;
    const Texture& source = is_sum ? sum_ : sprites_[draw.sprite];
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, source.name);
    places[unit] = {source.box.left - screen_.left,
                    is_sum ? 0 : screen_.bottom() - 1 - source.box.top, is_sum ? 1 : -1};
    gains[unit] = draw.gain;
  }
  confine(box);
  glUseProgram(program.name);
  glUniform3iv(program.places, most_terms, places.front().data());
  glUniform1fv(program.gains, most_terms, gains.data());
  glUniform1ui(program.seed, seed_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

std::vector<int> Painter::read_codes(const Box& box) const {
  std::vector<std::array<float, 4>> pixels(box.width);
  glReadPixels(box.left - screen_.left, screen_.bottom() - 1 - box.top, box.width, 1, GL_RGBA,
               GL_FLOAT, pixels.data());
  const auto top = static_cast<float>((1 << format_.channel_bits) - 1);
  std::vector<int> codes;
  for (const auto& pixel : pixels) {
    const auto channel = [&](int i) { return static_cast<int>(std::lround(pixel[i] * top)); };
    if (packs_two_channels(format_)) {
      codes.push_back(channel(2) == 0 ? 256 * channel(0) + channel(1) : -1);
    } else {
      codes.push_back(channel(0) == channel(1) && channel(0) == channel(2) ? channel(0) : -1);
    }
  }
  return codes;
}

}  // namespace dipper

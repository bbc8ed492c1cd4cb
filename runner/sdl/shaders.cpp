#include "runner/sdl/shaders.hpp"

#include <fmt/core.h>

#include <array>
#include <stdexcept>

#include "runner/sdl/gl.hpp"

namespace dipper {
namespace {

/// `range` turns a contrast into a share of the way from black to white. An entry of the table
/// holds a code and the step to the next entry's, as hardware interpolates in only 8 bits.
constexpr const char* calibration_glsl = R"(
uniform sampler2D codes;
uniform vec2 range;

float code_of(float contrast) {
  float place = sqrt(clamp(range.x + range.y * contrast, 0.0, 1.0)) * float(ENTRIES - 1);
  vec2 entry = texelFetch(codes, ivec2(int(place), 0), 0).rg;
  return entry.x + entry.y * fract(place);
}
)";

constexpr const char* vertex_glsl = R"(
flat out float background_code;

void main() {
  gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
  background_code = TERMS == 0 ? code_of(0.0) : 0.0;
}
)";

/// A term's place is where its first texel lies, and whether its rows go up (1) or down (-1).
///
/// A noisy output takes the next code with a probability equal to the code's fraction (Allard &
/// Faubert 2008). Its uniform draw has 10 bits and is never 0 or 1, so a whole code stays whole.
constexpr const char* fragment_glsl = R"(
uniform sampler2D images[3];
uniform ivec3 places[3];
uniform float gains[3];
uniform uint seed;
flat in float background_code;
out vec4 colour;

float uniform_draw(ivec2 pixel) {
  uint bits = (uint(pixel.y) << 16 | uint(pixel.x)) * 0x9e3779b1u + seed;
  bits = (bits ^ bits >> 16) * 0x85ebca6bu;
  bits = (bits ^ bits >> 13) * 0xc2b2ae35u;
  return (float(int(bits >> 22)) + 0.5) / 1024.0;
}

float term(sampler2D image, ivec3 place, float gain, ivec2 pixel) {
  ivec2 texel = ivec2(pixel.x - place.x, (pixel.y - place.y) * place.z);
  ivec2 inside = clamp(texel, ivec2(0), textureSize(image, 0) - 1);
  return (inside == texel ? gain : 0.0) * texelFetch(image, inside, 0).r;
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  float contrast = 0.0;
  if (TERMS > 0) contrast += term(images[0], places[0], gains[0], pixel);
  if (TERMS > 1) contrast += term(images[1], places[1], gains[1], pixel);
  if (TERMS > 2) contrast += term(images[2], places[2], gains[2], pixel);
  if (ADD) {
    colour = vec4(contrast);
    return;
  }
  float code = TERMS == 0 ? background_code : code_of(contrast);
  code = min(floor(code + (DITHERED ? uniform_draw(pixel) : 0.5)), float(TOP_CODE));
  float high = floor(code / 256.0);
  colour = vec4(PACKED ? vec3(high, code - 256.0 * high, 0.0) / 255.0
                       : vec3(code / float(TOP_CODE)), 1.0);
}
)";

void attach_shader(GLuint program, GLenum stage, const std::string& source) {
  const GLuint shader = glCreateShader(stage);
  const char* text = source.c_str();
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  GLint compiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (compiled == 0) {
    std::array<char, 1024> log{};
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    throw std::runtime_error(fmt::format("The graphics driver refused a shader: {}", log.data()));
  }
  glAttachShader(program, shader);
  glDeleteShader(shader);
}

}  // namespace

unsigned compile_pass(ShaderPass pass, int terms, const OutputFormat& format) {
  const std::string shared = fmt::format(
      "#version 330 core\nconst bool ADD = {}, DITHERED = {}, PACKED = {};\n"
      "const int TERMS = {}, TOP_CODE = {}, ENTRIES = {};\n{}",
      pass == ShaderPass::add, format.dithered, packs_two_channels(format), terms, format.top_code,
      code_table_entries, calibration_glsl);
  const GLuint program = glCreateProgram();
  attach_shader(program, GL_VERTEX_SHADER, shared + vertex_glsl);
  attach_shader(program, GL_FRAGMENT_SHADER, shared + fragment_glsl);
  glLinkProgram(program);
  GLint linked = 0;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == 0) throw std::runtime_error("The graphics driver could not link the shaders.");
  return program;
}

}  // namespace dipper

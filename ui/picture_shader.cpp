#include "ui/picture_shader.hpp"

#include <fmt/core.h>
#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "gpu/core/error.hpp"

namespace gridlens::ui {
namespace {

// One triangle that covers the viewport, which is the visible part of the picture.
constexpr const char* kVertexSource = R"(#version 330 core
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }
)";

// Zoomed out, a screen pixel averages samples that are one texel apart, the outermost at half
// weight. That leaves nothing of a one-pixel pattern to shimmer, and needs no mipmaps, which would
// have to be rebuilt whenever CUDA writes the texture.
constexpr const char* kFragmentSource = R"(
uniform sampler2D picture;
uniform vec2 size;     // Of the part of the texture that is in use.
uniform vec2 anchor;   // The top left of the viewport, in the window
uniform vec2 first;    // and in the texture.
uniform float spacing; // Texels from one screen pixel to the next.
uniform int taps;      // Samples along each side of a screen pixel.
out vec4 colour;

vec4 fetch(vec2 at) {
  vec4 texel = texelFetch(picture, ivec2(clamp(at, vec2(0), size - 1.0)), 0);
  return vec4(texel.rgb * texel.a, texel.a);
}

vec4 between(vec2 at) {
#if OPAQUE
  return textureLod(picture, clamp(at, vec2(0.5), size - 0.5) / vec2(textureSize(picture, 0)), 0.0);
#else  // The hardware would mix in the colours of clear pixels.
  vec2 low = floor(at - 0.5);
  vec2 t = at - 0.5 - low;
  return mix(mix(fetch(low), fetch(low + vec2(1, 0)), t.x),
             mix(fetch(low + vec2(0, 1)), fetch(low + 1.0), t.x), t.y);
#endif
}

float weight(int tap) { return (tap == 0 || tap == taps - 1 ? 0.5 : 1.0) / float(taps - 1); }

void main() {
  vec2 screen = (gl_FragCoord.xy - anchor) * vec2(1, -1);
  vec2 at = first + screen * spacing;
#if TAPS == 0
  vec4 sum = fetch(at);
#elif TAPS == 1
  vec4 sum = between(at);
#elif TAPS == 2
  vec2 d = vec2(0.5, -0.5) * min(spacing - 1.0, 1.0);
  vec4 sum = (between(at + d.xx) + between(at + d.xy) + between(at + d.yx) + between(at + d.yy)) / 4.0;
#else
  vec4 sum = vec4(0);
  for (int y = 0; y < taps; ++y) {
    for (int x = 0; x < taps; ++x) {
      sum += weight(x) * weight(y) * between(at + vec2(x, y) - 0.5 * float(taps - 1));
    }
  }
#endif
  ivec2 square = ivec2(screen) / 8;
  float checker = (square.x + square.y) % 2 == 0 ? 0.55 : 0.4;
  colour = vec4(sum.rgb + (1.0 - sum.a) * checker, 1);
}
)";

bool drawn_in_software() {
  const std::string_view renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  return renderer.starts_with("llvmpipe") || renderer.starts_with("softpipe");
}

void attach(unsigned program, GLenum kind, const char* source) {
  const unsigned shader = glCreateShader(kind);
  glShaderSource(shader, 1, &source, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);
}

}  // namespace

PictureShader::PictureShader() : finest_(drawn_in_software() ? 1.25 : 2) {
  glGenVertexArrays(1, &vertices_);
}

PictureShader::~PictureShader() {
  glDeleteVertexArrays(1, &vertices_);
  for (const auto& [kind, program] : programs_) glDeleteProgram(program);
}

// One for each case, because software OpenGL pays for both sides of a branch.
unsigned PictureShader::program_for(int taps, bool opaque) {
  unsigned& program = programs_[{std::min(taps, 3), opaque}];
  if (program != 0) return program;
  program = glCreateProgram();
  attach(program, GL_VERTEX_SHADER, kVertexSource);
  attach(program, GL_FRAGMENT_SHADER,
         fmt::format("#version 330 core\n#define TAPS {}\n#define OPAQUE {:d}{}", taps, opaque,
                     kFragmentSource)
             .c_str());
  glLinkProgram(program);
  int linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    std::array<char, 500> log{};
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    throw Error(fmt::format("OpenGL refused the picture's shader: {}", log.data()));
  }
  return program;
}

void PictureShader::draw(Sheet& sheet, const Pane& pane, Size window) {
  const auto& [view, clip] = pane;
  if (sheet.size() != view.size) return;
  const Rect picture = view.picture();
  const double left = std::round(std::max(picture.left, clip.left));
  const double top = std::round(std::max(picture.top, clip.top));
  const double right = std::ceil(std::min(picture.right, clip.right) - 1e-3);
  const double bottom = std::ceil(std::min(picture.bottom, clip.bottom) - 1e-3);
  if (left >= right || top >= bottom) return;
  glViewport(static_cast<int>(left), window.height - static_cast<int>(bottom),
             static_cast<int>(right - left), static_cast<int>(bottom - top));

  const Sheet::Patch patch = sheet.patch_for(view, finest_);
  const double step = 1 << patch.level;
  const double spacing = 1 / (view.zoom * step);
  // From 200% on, and at 100%, every screen pixel shows one of the picture's.
  int taps = view.zoom == 1 || view.zoom >= 2 ? 0 : 1;
  if (spacing > 1) taps = std::max(static_cast<int>(std::lround(spacing)), 2);

  const unsigned program = program_for(taps, sheet.opaque());
  const auto set = [&](const char* name, double x, double y) {
    glUniform2f(glGetUniformLocation(program, name), static_cast<float>(x), static_cast<float>(y));
  };
  const Point first = view.to_picture({left, top});
  glUseProgram(program);
  set("size", patch.region.size.width, patch.region.size.height);
  set("anchor", left, window.height - top);
  set("first", (first.x / step) - patch.region.corner.x, (first.y / step) - patch.region.corner.y);
  glUniform1f(glGetUniformLocation(program, "spacing"), static_cast<float>(spacing));
  glUniform1i(glGetUniformLocation(program, "taps"), taps);
  glBindTexture(GL_TEXTURE_2D, patch.texture);
  glBindVertexArray(vertices_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace gridlens::ui

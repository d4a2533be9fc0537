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

// Mipmaps would have to be rebuilt every frame, so zooming out averages several samples instead.
constexpr const char* kFragmentSource = R"(#version 330 core
uniform sampler2D picture;
uniform vec2 anchor;   // The top left of the viewport, in the window
uniform vec2 first;    // and in the picture.
uniform float spacing; // Picture pixels from one screen pixel to the next.
uniform int taps;      // Samples along each side of a screen pixel; 0 for the nearest pixel.
out vec4 colour;

vec4 weighted(vec4 pixel) { return vec4(pixel.rgb * pixel.a, pixel.a); }

void main() {
  vec2 screen = (gl_FragCoord.xy - anchor) * vec2(1, -1);
  vec2 at = first + screen * spacing;
  ivec2 size = textureSize(picture, 0);
  vec4 sum = vec4(0);
  if (taps == 0) {
    sum = weighted(texelFetch(picture, clamp(ivec2(at), ivec2(0), size - 1), 0));
  } else {
    vec2 stride = spacing / float(taps) / vec2(size);
    vec2 corner = (at - 0.5 * spacing) / vec2(size) + 0.5 * stride;
    for (int y = 0; y < taps; ++y) {
      for (int x = 0; x < taps; ++x) {
        sum += weighted(textureLod(picture, corner + vec2(x, y) * stride, 0.0));
      }
    }
    sum /= float(taps * taps);
  }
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

PictureShader::PictureShader()
    : program_(glCreateProgram()), most_taps_(drawn_in_software() ? 2 : 4) {
  attach(program_, GL_VERTEX_SHADER, kVertexSource);
  attach(program_, GL_FRAGMENT_SHADER, kFragmentSource);
  glLinkProgram(program_);
  int linked = GL_FALSE;
  glGetProgramiv(program_, GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    std::array<char, 500> log{};
    glGetProgramInfoLog(program_, log.size(), nullptr, log.data());
    throw Error(fmt::format("OpenGL refused the picture's shader: {}", log.data()));
  }
  glGenVertexArrays(1, &vertices_);
}

PictureShader::~PictureShader() {
  glDeleteVertexArrays(1, &vertices_);
  glDeleteProgram(program_);
}

void PictureShader::draw(const Texture& texture, const Transform& view, Size window) const {
  const Rect picture = view.picture();
  const double left = std::round(std::max(picture.left, view.canvas.left));
  const double top = std::round(std::max(picture.top, view.canvas.top));
  const double right = std::ceil(std::min(picture.right, view.canvas.right) - 1e-3);
  const double bottom = std::ceil(std::min(picture.bottom, view.canvas.bottom) - 1e-3);
  if (left >= right || top >= bottom) return;
  glViewport(static_cast<int>(left), window.height - static_cast<int>(bottom),
             static_cast<int>(right - left), static_cast<int>(bottom - top));

  // From 200% on, and at 100%, every screen pixel shows one of the picture's. A bilinear sample
  // covers two.
  const bool crisp = view.zoom == 1 || view.zoom >= 2;
  const int taps =
      crisp ? 0 : std::clamp(static_cast<int>(std::ceil(0.5 / view.zoom)), 1, most_taps_);
  const Point first = view.to_picture({left, top});
  const auto uniform = [&](const char* name) { return glGetUniformLocation(program_, name); };
  glUseProgram(program_);
  glUniform2f(uniform("anchor"), static_cast<float>(left), static_cast<float>(window.height - top));
  glUniform2f(uniform("first"), static_cast<float>(first.x), static_cast<float>(first.y));
  glUniform1f(uniform("spacing"), static_cast<float>(1 / view.zoom));
  glUniform1i(uniform("taps"), taps);
  glBindTexture(GL_TEXTURE_2D, texture.name());
  glBindVertexArray(vertices_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace gridlens::ui

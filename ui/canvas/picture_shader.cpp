#include "ui/canvas/picture_shader.hpp"

#include <fmt/core.h>
#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "gpu/core/support/error.hpp"
#include "ui/state/state.hpp"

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
uniform sampler3D table; // From the picture's codes to linear sRGB.
uniform vec2 size;     // Of the part of the texture that is in use.
uniform vec2 anchor;   // The top left of the viewport, in the window
uniform vec2 first;    // and in the texture.
uniform vec2 spacing;  // Texels from one screen pixel to the next.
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

vec3 in_srgb(vec3 codes) {
  vec3 side = vec3(textureSize(table, 0));
  vec3 light = clamp(textureLod(table, (codes * (side - 1.0) + 0.5) / side, 0.0).rgb, 0.0, 1.0);
  return mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}

void main() {
  vec2 screen = (gl_FragCoord.xy - anchor) * vec2(1, -1);
  vec2 at = first + screen * spacing;
#if TAPS == 0
  vec4 sum = fetch(at);
#elif TAPS == 1
  vec4 sum = between(at);
#elif TAPS == 2
  vec4 d = vec4(0.5, 0.5, -0.5, -0.5) * clamp(spacing - 1.0, 0.0, 1.0).xyxy;
  vec4 sum = (between(at + d.xy) + between(at + d.xw) + between(at + d.zy) + between(at + d.zw)) / 4.0;
#else
  vec4 sum = vec4(0);
  vec2 stride = spacing / max(spacing.x, spacing.y);
  for (int y = 0; y < taps; ++y) {
    for (int x = 0; x < taps; ++x) {
      sum += weight(x) * weight(y) * between(at + stride * (vec2(x, y) - 0.5 * float(taps - 1)));
    }
  }
#endif
#if CONVERTS
  sum.rgb = sum.a * in_srgb(sum.rgb / max(sum.a, 1e-6));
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
  glGenTextures(1, &table_texture_);
}

PictureShader::~PictureShader() {
  glDeleteVertexArrays(1, &vertices_);
  glDeleteTextures(1, &table_texture_);
  for (const auto& [kind, program] : programs_) glDeleteProgram(program);
}

// One for each case, because software OpenGL pays for both sides of a branch.
unsigned PictureShader::program_for(int taps, bool opaque, bool converts) {
  unsigned& program = programs_[{std::min(taps, 3), opaque, converts}];
  if (program != 0) return program;
  program = glCreateProgram();
  attach(program, GL_VERTEX_SHADER, kVertexSource);
  attach(program, GL_FRAGMENT_SHADER,
         fmt::format(
             "#version 330 core\n#define TAPS {}\n#define OPAQUE {:d}\n#define CONVERTS {:d}{}",
             taps, opaque, converts, kFragmentSource)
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

void PictureShader::bind_table(const std::shared_ptr<const ColourTable>& colours) {
  glActiveTexture(GL_TEXTURE1);
  glBindTexture(GL_TEXTURE_3D, table_texture_);
  if (std::exchange(uploaded_, colours) != colours) {
    constexpr int kSide = ColourTable::kSide;
    glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    for (const int axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R}) {
      glTexParameteri(GL_TEXTURE_3D, static_cast<GLenum>(axis), GL_CLAMP_TO_EDGE);
    }
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA32F, kSide, kSide, kSide, 0, GL_RGBA, GL_FLOAT,
                 colours->light.data());
  }
  glActiveTexture(GL_TEXTURE0);
}

void PictureShader::draw(const State& state, CanvasImages& images, Size window) {
  const Results& results = state.results;
  CanvasImage& after = images.after();
  const bool in_srgb = &after != &images.pixels();
  if (state.frame.after) {
    draw(after, *state.frame.after, window, in_srgb ? nullptr : results.colours);
  }
  if (state.frame.before) {
    draw(images.before(), *state.frame.before, window,
         results.other ? results.other->colours : results.colours);
  }
}

void PictureShader::draw(CanvasImage& image, const Pane& pane, Size window,
                         const std::shared_ptr<const ColourTable>& colours) {
  const auto& [view, clip] = pane;
  if (image.size() != view.size) return;
  const Rect picture = view.picture();
  const double left = std::round(std::max(picture.left, clip.left));
  const double top = std::round(std::max(picture.top, clip.top));
  const double right = std::ceil(std::min(picture.right, clip.right) - 1e-3);
  const double bottom = std::ceil(std::min(picture.bottom, clip.bottom) - 1e-3);
  if (left >= right || top >= bottom) return;
  glViewport(static_cast<int>(left), window.height - static_cast<int>(bottom),
             static_cast<int>(right - left), static_cast<int>(bottom - top));

  const CanvasImage::Patch patch = image.patch_for(view, finest_);
  const double step = 1 << patch.level;
  const Point spacing{1 / (view.zoom * step), 1 / (view.zoom_down() * step)};
  // From 200% on, and at 100%, every screen pixel shows one of the picture's.
  int taps = view.zoom == 1 || view.zoom >= 2 ? 0 : 1;
  if (const double widest = std::max(spacing.x, spacing.y); widest > 1) {
    taps = std::max(static_cast<int>(std::lround(widest)), 2);
  }

  const unsigned program = program_for(taps, image.opaque(), colours != nullptr);
  const auto set = [&](const char* name, double x, double y) {
    glUniform2f(glGetUniformLocation(program, name), static_cast<float>(x), static_cast<float>(y));
  };
  const Point first = view.to_picture({left, top});
  glUseProgram(program);
  set("size", patch.region.size.width, patch.region.size.height);
  set("anchor", left, window.height - top);
  set("first", (first.x / step) - patch.region.corner.x, (first.y / step) - patch.region.corner.y);
  set("spacing", spacing.x, spacing.y);
  glUniform1i(glGetUniformLocation(program, "table"), 1);
  if (colours) bind_table(colours);
  glUniform1i(glGetUniformLocation(program, "taps"), taps);
  glBindTexture(GL_TEXTURE_2D, patch.texture);
  glBindVertexArray(vertices_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace gridlens::ui

#pragma once

#include "gpu/core/pixels/view.hpp"

struct ImGuiContext;

namespace gridlens::ui {

/// While this lives, OpenGL and Dear ImGui draw into a framebuffer of their own, with no pointer
/// and no keys. It must not be made within a frame.
class Offscreen {
 public:
  /// Throws an Error if OpenGL cannot draw so large.
  Offscreen(Size size, float scale);
  Offscreen(const Offscreen&) = delete;
  Offscreen& operator=(const Offscreen&) = delete;
  ~Offscreen();

  void begin_frame() const;

 private:
  void release_framebuffer();

  Size size_;
  ImGuiContext* window_context_;
  unsigned framebuffer_ = 0;
  unsigned pixels_ = 0;
};

}  // namespace gridlens::ui

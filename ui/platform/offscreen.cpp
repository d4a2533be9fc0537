#include "ui/platform/offscreen.hpp"

#include <fmt/format.h>
#include <glad/gl.h>
#include <imgui.h>
#include <imgui_impl_opengl3.h>
#include "gpu/core/support/error.hpp"
#include "ui/widgets/theme.hpp"

namespace gridlens::ui {

Offscreen::Offscreen(Size size, float scale)
    : size_(size), window_context_(ImGui::GetCurrentContext()) {
  glGenRenderbuffers(1, &pixels_);
  glBindRenderbuffer(GL_RENDERBUFFER, pixels_);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, size.width, size.height);
  glGenFramebuffers(1, &framebuffer_);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, pixels_);
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    release_framebuffer();
    while (glGetError() != GL_NO_ERROR) continue;
    throw Error(fmt::format("OpenGL cannot draw a figure of {}x{} here", size.width, size.height));
  }
  ImGui::SetCurrentContext(ImGui::CreateContext());
  ImGui::GetIO().IniFilename = nullptr;
  apply_theme(scale);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Offscreen::~Offscreen() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui::DestroyContext();
  ImGui::SetCurrentContext(window_context_);
  release_framebuffer();
}

void Offscreen::release_framebuffer() {
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glDeleteFramebuffers(1, &framebuffer_);
  glDeleteRenderbuffers(1, &pixels_);
}

void Offscreen::begin_frame() const {
  ImGui::GetIO().DisplaySize = {static_cast<float>(size_.width), static_cast<float>(size_.height)};
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::NewFrame();
}

}  // namespace gridlens::ui

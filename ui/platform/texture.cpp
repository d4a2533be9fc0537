#include "ui/platform/texture.hpp"

#include <fmt/core.h>
#include <glad/gl.h>

#include "gpu/core/support/error.hpp"

namespace gridlens::ui {

Texture::Texture() {
  glGenFramebuffers(1, &framebuffer_);
  resize({1, 1});
}

Texture::~Texture() {
  glDeleteFramebuffers(1, &framebuffer_);
  glDeleteTextures(1, &texture_);
}

int Texture::max_side() {
  int side = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &side);
  return side;
}

void Texture::finish() { glFinish(); }

void Texture::resize(Size size) {
  // A new texture, because after a fault CUDA never lets go of the old one's storage.
  unsigned fresh = 0;
  glGenTextures(1, &fresh);
  glBindTexture(GL_TEXTURE_2D, fresh);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  glGetError();
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.width, size.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
               nullptr);
  if (glGetError() != GL_NO_ERROR) {
    glDeleteTextures(1, &fresh);
    throw Error(fmt::format("OpenGL has no room for a picture of {}×{}", size.width, size.height));
  }
  glDeleteTextures(1, &texture_);
  texture_ = fresh;
  size_ = size;
}

void Texture::upload(View<const Rgba> pixels) const {
  glBindTexture(GL_TEXTURE_2D, texture_);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, pixels.pitch);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, pixels.width, pixels.height, GL_RGBA, GL_UNSIGNED_BYTE,
                  pixels.data);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

void Texture::show_whole_pixels() const {
  glBindTexture(GL_TEXTURE_2D, texture_);
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

void Texture::read(Index corner, Image& part) const {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_);
  glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_, 0);
  glPixelStorei(GL_PACK_ROW_LENGTH, part.view().pitch);
  glReadPixels(corner.x, corner.y, part.width(), part.height(), GL_RGBA, GL_UNSIGNED_BYTE,
               part.view().data);
  glPixelStorei(GL_PACK_ROW_LENGTH, 0);
  glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}

}  // namespace gridlens::ui

#pragma once

#include "gpu/core/image.hpp"

namespace gridlens::ui {

/// The RGBA8 OpenGL texture that holds the filtered picture, top row first.
class Texture {
 public:
  Texture();
  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;
  ~Texture();

  static int max_side();
  /// Waits until OpenGL has done all that it was told.
  static void finish();

  [[nodiscard]] unsigned name() const { return texture_; }
  [[nodiscard]] Size size() const { return size_; }

  /// Changes the name too, and leaves the pixels unspecified. Throws an Error, and stays as it was,
  /// if there is no room.
  void resize(Size size);
  /// The image has the texture's size.
  void upload(const Image& image, int first_row, int rows) const;
  [[nodiscard]] Rgba read(int x, int y) const;

 private:
  unsigned texture_ = 0;
  unsigned framebuffer_ = 0;  ///< For reading a pixel.
  Size size_;
};

}  // namespace gridlens::ui

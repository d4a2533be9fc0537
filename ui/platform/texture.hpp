#pragma once

#include "gpu/core/pixels/image.hpp"

namespace gridlens::ui {

/// An RGBA8 OpenGL texture, top row first.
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
  /// Into its top left corner.
  void upload(View<const Rgba> pixels) const;
  /// For Dear ImGui to draw: as squares when enlarged, and averaged when shrunk. After `upload`.
  void show_whole_pixels() const;
  /// Fills `part` with the pixels from a corner on.
  void read(Index corner, Image& part) const;

 private:
  unsigned texture_ = 0;
  unsigned framebuffer_ = 0;  ///< For reading pixels.
  Size size_;
};

}  // namespace gridlens::ui

#pragma once

#include "ui/texture.hpp"
#include "ui/transform.hpp"

namespace gridlens::ui {

/// Draws the texture on the canvas: crisp pixels when zoomed in, averaged ones when zoomed out,
/// and a checkerboard where it is transparent.
class PictureShader {
 public:
  PictureShader();
  PictureShader(const PictureShader&) = delete;
  PictureShader& operator=(const PictureShader&) = delete;
  ~PictureShader();

  void draw(const Texture& texture, const Transform& view, Size window) const;

 private:
  unsigned program_ = 0;
  unsigned vertices_ = 0;
  int most_taps_;  ///< Fewer where the processor has to take each sample.
};

}  // namespace gridlens::ui

#pragma once

#include <map>

#include "ui/sheet.hpp"

namespace gridlens::ui {

/// Draws a sheet on the canvas: crisp pixels when zoomed in, averaged ones when zoomed out,
/// and a checkerboard where it is transparent.
class PictureShader {
 public:
  PictureShader();
  PictureShader(const PictureShader&) = delete;
  PictureShader& operator=(const PictureShader&) = delete;
  ~PictureShader();

  void draw(Sheet& sheet, const Pane& pane, Size window);

 private:
  unsigned program_for(int taps, bool opaque);

  std::map<std::pair<int, bool>, unsigned> programs_;
  unsigned vertices_ = 0;
  /// The fewest texels across a screen pixel: fewer where the processor has to take each sample.
  double finest_;
};

}  // namespace gridlens::ui

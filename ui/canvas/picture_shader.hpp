#pragma once

#include <map>

#include "gpu/core/pixels/colour_table.hpp"
#include "ui/canvas/canvas_image.hpp"

namespace gridlens::ui {

struct State;

/// Draws a canvas image on the canvas: crisp pixels when zoomed in, averaged ones when zoomed out,
/// and a checkerboard where it is transparent.
class PictureShader {
 public:
  PictureShader();
  PictureShader(const PictureShader&) = delete;
  PictureShader& operator=(const PictureShader&) = delete;
  ~PictureShader();

  /// The panes that the frame has placed.
  void draw(const State& state, CanvasImages& images, Size window);

  /// With no table of colours, the canvas image is sRGB.
  void draw(CanvasImage& image, const Pane& pane, Size window,
            const std::shared_ptr<const ColourTable>& colours);

 private:
  unsigned program_for(int taps, bool opaque, bool converts);
  void bind_table(const std::shared_ptr<const ColourTable>& colours);

  std::map<std::tuple<int, bool, bool>, unsigned> programs_;
  std::shared_ptr<const ColourTable> uploaded_;
  unsigned table_texture_ = 0;
  unsigned vertices_ = 0;
  /// The fewest texels across a screen pixel: fewer where the processor has to take each sample.
  double finest_;
};

}  // namespace gridlens::ui

#pragma once

#include <vector>
#include "ui/canvas/picture_shader.hpp"
#include "ui/state/state.hpp"

namespace gridlens::ui {

struct FigureOptions {
  Size box;              ///< The figure fills its width or its height.
  bool diagram = false;  ///< Of the inspector's tab, and not of the picture.
  int frames = 1;        ///< With more, the replay runs from its start to its end.
};

/// What the window shows, drawn again for a slide: with large text, and no controls. It must not be
/// called within a frame. Throws an Error if there is no such figure.
std::vector<Image> draw_figure(State& state, CanvasImages& images, PictureShader& shader,
                               const FigureOptions& options);

}  // namespace gridlens::ui

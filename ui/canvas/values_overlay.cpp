// Each pixel's values, written in it.
#include "ui/panels/panels.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

/// Writes so many lines in each visible pixel, if they fit. line_of(x, y, pixel, index) gives one.
template <class LineOf>
int write_in_pixels(const Pane& pane, CanvasImage& image, int lines, float width,
                    const LineOf& line_of) {
  const FontScope font(Font::kCode);
  const Transform& view = pane.view;
  const float height = em(static_cast<float>(lines));
  const Region region = view.seen(pane.clip);
  if (view.zoom_down() < height + em(0.4F) || view.zoom < em(width) || region.size.area() <= 0 ||
      image.size() != view.size) {
    return 0;
  }

  const View<const Rgba> pixels = image.read(region);
  const ClipTo clipped(pane.clip);
  for (int y = 0; y < pixels.height; ++y) {
    for (int x = 0; x < pixels.width; ++x) {
      const Index place{region.corner.x + x, region.corner.y + y};
      ImVec2 at = to_vec(view.to_screen({place.x + 0.5, place.y + 0.5}));
      at.y -= (height - em(1)) / 2;
      for (int line = 0; line < lines; ++line, at.y += em(1)) {
        centred_text(at, ink_on(pixels(x, y)), line_of(place, pixels(x, y), line));
      }
    }
  }
  return pixels.width * pixels.height;
}

}  // namespace

int draw_values(const Pane& pane, CanvasImage& image, const Image* deep) {
  const int lines = image.opaque() ? 3 : 4;
  if (deep != nullptr && deep->deep() && deep->size() == image.size()) {
    const int written = write_in_pixels(pane, image, lines, 6, [&](Index at, Rgba, int c) {
      return Text("{} {:.4g}", "RGBA"[c], deep->floats()(at.x, at.y)[c]);
    });
    if (written > 0) return written;
  }
  return write_in_pixels(pane, image, lines, 0, [](Index, Rgba pixel, int c) {
    return Text("{} {:3}", "RGBA"[c], unpacked(pixel)[c]);
  });
}

int draw_error_values(const Pane& pane, CanvasImage& heat_map, const Errors& errors) {
  return write_in_pixels(pane, heat_map, 1, 4.6F,
                         [&](Index at, Rgba, int) { return small_figure(errors.at(at)); });
}

}  // namespace gridlens::ui

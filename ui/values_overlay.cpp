// Each pixel's codes, written in it.
#include "ui/panels.hpp"
#include "ui/widgets.hpp"

namespace gridlens::ui {
namespace {

/// Whether it is light on the screen, over the checkerboard.
bool light(Rgba pixel) {
  const int grey = ((77 * pixel.r) + (150 * pixel.g) + (29 * pixel.b)) / 256;
  return (grey * pixel.a) + (120 * (255 - pixel.a)) > 128 * 255;
}

}  // namespace

int draw_values(const Pane& pane, Sheet& sheet) {
  const CodeFont font;
  const Transform& view = pane.view;
  const std::size_t lines = sheet.opaque() ? 3 : 4;
  const float height = em(static_cast<float>(lines));
  const Region region = view.seen(pane.clip);
  if (view.zoom < height + em(0.4F) || region.size.area() <= 0 || sheet.size() != view.size) {
    return 0;
  }

  const View<const Rgba> pixels = sheet.read(region);
  const ClipTo clipped(pane.clip);
  for (int y = 0; y < pixels.height; ++y) {
    for (int x = 0; x < pixels.width; ++x) {
      const Rgba pixel = pixels(x, y);
      const std::array codes{pixel.r, pixel.g, pixel.b, pixel.a};
      ImVec2 at = to_vec(view.to_screen({region.corner.x + x + 0.5, region.corner.y + y + 0.5}));
      at.y -= (height - em(1)) / 2;
      for (std::size_t c = 0; c < lines; ++c, at.y += em(1)) {
        centred_text(at, light(pixel) ? IM_COL32_BLACK : IM_COL32_WHITE,
                     Text("{} {:3}", "RGBA"[c], codes[c]));
      }
    }
  }
  return pixels.width * pixels.height;
}

}  // namespace gridlens::ui

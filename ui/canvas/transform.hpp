// The one mapping between the picture's pixels and the screen's.
#pragma once

#include <algorithm>
#include "app/documents/choices.hpp"
#include "gpu/core/pixels/view.hpp"

namespace gridlens::ui {

struct Rect {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;

  /// From any two opposite corners.
  static Rect between(Point a, Point b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y), std::max(a.x, b.x), std::max(a.y, b.y)};
  }

  [[nodiscard]] double width() const { return right - left; }
  [[nodiscard]] double height() const { return bottom - top; }
  [[nodiscard]] Point centre() const { return {(left + right) / 2, (top + bottom) / 2}; }
  [[nodiscard]] bool contains(Point p) const {
    return p.x >= left && p.x < right && p.y >= top && p.y < bottom;
  }
};

struct Transform {
  Rect canvas;              ///< On the screen.
  Size size;                ///< Of the picture.
  Point middle;             ///< The point of the picture that is at the canvas's centre.
  double zoom = 1;          ///< Screen pixels for each of the picture's, across.
  bool fitted = true;       ///< Whether it follows the canvas and the picture.
  double pixel_height = 1;  ///< In widths of a pixel.

  [[nodiscard]] double zoom_down() const { return zoom * pixel_height; }
  [[nodiscard]] Point to_screen(Point in_picture) const;
  [[nodiscard]] Point to_picture(Point on_screen) const;
  /// The picture's place on the screen.
  [[nodiscard]] Rect picture() const;
  /// The pixels that a part of the screen shows, and so many more all round, as far as the picture
  /// goes. With a `level`, they are those of the picture halved so many times.
  [[nodiscard]] Region seen(const Rect& screen, int margin = 0, int level = 0) const;

  /// Shows a part of the picture's plane as large as the canvas allows, less a margin all round and
  /// some more room at the top.
  void fit(Rect part, double margin, double headroom);
  /// Keeps what is at `anchor` on the screen where it is.
  void zoom_about(Point anchor, double new_zoom);
  void pan(Point screen_distance);
  /// Stays on the same part of a picture whose size has changed.
  void resize(Size new_size);
};

/// A picture's place on the screen, and the part of the screen where it is drawn.
struct Pane {
  Transform view;
  Rect clip;
};

}  // namespace gridlens::ui

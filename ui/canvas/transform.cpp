#include "ui/canvas/transform.hpp"

#include <algorithm>
#include <cmath>

namespace gridlens::ui {
namespace {

/// The picture's corner is on a whole screen pixel, so that 100% shows every pixel as it is.
Point corner_of(const Transform& view) {
  const Point centre = view.canvas.centre();
  constexpr double kNudge =
      0.01;  // Halves are common, and must not fall either way by a scene's rounding.
  return {std::round(centre.x - (view.middle.x * view.zoom) + kNudge),
          std::round(centre.y - (view.middle.y * view.zoom_down()) + kNudge)};
}

}  // namespace

Point Transform::to_screen(Point in_picture) const {
  const Point corner = corner_of(*this);
  return {corner.x + (in_picture.x * zoom), corner.y + (in_picture.y * zoom_down())};
}

Point Transform::to_picture(Point on_screen) const {
  const Point corner = corner_of(*this);
  return {(on_screen.x - corner.x) / zoom, (on_screen.y - corner.y) / zoom_down()};
}

Rect Transform::picture() const {
  const Point corner = corner_of(*this);
  return {corner.x, corner.y, corner.x + (size.width * zoom),
          corner.y + (size.height * zoom_down())};
}

Region Transform::seen(const Rect& screen, int margin, int level) const {
  const int step = 1 << level;
  const Size whole = tiles_over(size, {step, step});
  const Point first = to_picture({screen.left, screen.top});
  const Point last = to_picture({screen.right, screen.bottom});
  const auto within = [](double at, int most) {
    return static_cast<int>(std::clamp<double>(at, 0, most));
  };
  const Index corner{within((first.x / step) - margin, whole.width),
                     within((first.y / step) - margin, whole.height)};
  return {corner,
          {within(std::ceil(last.x / step) + margin, whole.width) - corner.x,
           within(std::ceil(last.y / step) + margin, whole.height) - corner.y}};
}

void Transform::fit(Rect part, double margin, double headroom) {
  zoom = std::clamp(
      std::min((canvas.width() - (2 * margin)) / part.width(),
               (canvas.height() - (2 * margin) - headroom) / part.height() / pixel_height),
      kMinZoom, kMaxZoom);
  middle = {part.centre().x, part.centre().y - (headroom / 2 / zoom_down())};
  fitted = true;
}

void Transform::zoom_about(Point anchor, double new_zoom) {
  new_zoom = std::clamp(new_zoom, kMinZoom, kMaxZoom);
  const Point held = to_picture(anchor);
  const Point centre = canvas.centre();
  zoom = new_zoom;
  middle = held;
  pan({anchor.x - centre.x, anchor.y - centre.y});
}

void Transform::pan(Point screen_distance) {
  // Some of the picture always stays in sight.
  constexpr double kReach = 0.45;
  const auto moved = [](double at, double distance, int length, double room, double scale) {
    const double slack = room * kReach / scale;
    return std::clamp(at - (distance / scale), -slack, length + slack);
  };
  middle = {moved(middle.x, screen_distance.x, size.width, canvas.width(), zoom),
            moved(middle.y, screen_distance.y, size.height, canvas.height(), zoom_down())};
  fitted = false;
}

void Transform::resize(Size new_size) {
  if (new_size == size) return;
  if (new_size == size.transposed()) {
    middle = {middle.y, middle.x};
  } else if (size.area() > 0) {
    middle = {middle.x * new_size.width / size.width, middle.y * new_size.height / size.height};
  }
  size = new_size;
}

}  // namespace gridlens::ui

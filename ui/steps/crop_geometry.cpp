#include "ui/steps/crop_geometry.hpp"
#include <cmath>

namespace gridlens::ui {
namespace {

int whole(double length) { return static_cast<int>(std::lround(length)); }

/// One axis of a drag: the place that stays, and the way in which the rectangle now runs from
/// there.
struct Span {
  Span(int start, int old_length, int grip, double distance, int picture)
      : length(old_length), room(picture), limit(picture) {
    anchor = start + (old_length * (1 - grip) / 2.);
    if (grip == 0) return;
    const double reach = (grip * old_length) + distance;
    way = (reach < 0 && anchor > 0) || anchor >= picture ? -1 : 1;
    room = way < 0 ? anchor : picture - anchor;
    length = std::clamp(reach * way, 1., room);
  }

  [[nodiscard]] int size() const { return std::clamp(whole(length), 1, limit); }
  [[nodiscard]] int start() const {
    return std::clamp(whole(anchor - (size() * (1 - way) / 2.)), 0, limit - size());
  }

  double anchor;
  int way = 0;  ///< 0 for both ways.
  double length;
  double room;
  int limit;
};

}  // namespace

Region with_ratio(const Region& crop, double ratio) {
  if (ratio == 0) return crop;
  const auto [width, height] = crop.size;
  const Size size{std::clamp(whole(height * ratio), 1, width),
                  std::clamp(whole(width / ratio), 1, height)};
  return {
      {crop.corner.x + ((width - size.width) / 2), crop.corner.y + ((height - size.height) / 2)},
      size};
}

Region dragged(const Region& crop, Index grip, Point distance, double ratio, Size picture) {
  Span across(crop.corner.x, crop.size.width, grip.x, distance.x, picture.width);
  Span down(crop.corner.y, crop.size.height, grip.y, distance.y, picture.height);
  if (grip == Index{}) {
    across.anchor += distance.x;
    down.anchor += distance.y;
  } else if (ratio > 0) {
    const double wanted =
        std::max(grip.x != 0 ? across.length : 0, grip.y != 0 ? down.length * ratio : 0);
    across.length = std::min({wanted, across.room, down.room * ratio});
    down.length = across.length / ratio;
  }
  return {{across.start(), down.start()}, {across.size(), down.size()}};
}

}  // namespace gridlens::ui

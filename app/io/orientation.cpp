#include "app/io/orientation.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace gridlens {

Image upright(Image stored, int orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  const bool transposed = orientation >= 5;
  const bool flips_x = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool flips_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Image shown(transposed ? stored.size().transposed() : stored.size());

  // A step right or down in the shown picture is a fixed step in the stored one.
  const View<Rgba> from = stored.view();
  const Rgba* const corner = &from(flips_x ? from.width - 1 : 0, flips_y ? from.height - 1 : 0);
  std::ptrdiff_t right = flips_x ? -1 : 1;
  std::ptrdiff_t down = flips_y ? -from.pitch : from.pitch;
  if (transposed) std::swap(right, down);

  constexpr int kTile = 64;
  const View<Rgba> to = shown.view();
  tbb::parallel_for(0, to.height, kTile, [=](int top) {
    for (int left = 0; left < to.width; left += kTile) {
      for (int y = top; y < std::min(top + kTile, to.height); ++y) {
        for (int x = left; x < std::min(left + kTile, to.width); ++x) {
          to(x, y) = corner[(x * right) + (y * down)];
        }
      }
    }
  });
  return shown;
}

}  // namespace gridlens

#include "app/io/decoding/orientation.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <utility>

namespace gridlens {

namespace {

template <class Pixel>
void put(View<const Pixel> strip, int top, int orientation, View<Pixel> shown) {
  const bool flips_x = orientation == 2 || orientation == 3 || orientation == 6 || orientation == 7;
  const bool flips_y = orientation == 3 || orientation == 4 || orientation >= 7;
  // A step right or down in the stored picture is a fixed step in the shown one.
  Pixel* const corner = &shown(flips_x ? shown.width - 1 : 0, flips_y ? shown.height - 1 : 0);
  const std::ptrdiff_t right = flips_x ? -1 : 1;
  const std::ptrdiff_t down = flips_y ? -shown.pitch : shown.pitch;
  if (orientation >= 5) {
    for (int x = 0; x < strip.width; ++x) {
      Pixel* const row = corner + (x * down) + (top * right);
      __builtin_prefetch(row + (std::min(8, strip.width - 1 - x) * down), 1);
      for (int y = 0; y < strip.height; ++y) row[y * right] = strip(x, y);
    }
    return;
  }
  for (int y = 0; y < strip.height; ++y) {
    for (int x = 0; x < strip.width; ++x) corner[((top + y) * down) + (x * right)] = strip(x, y);
  }
}

template <class Pixel>
void put_all(View<const Pixel> from, int orientation, View<Pixel> shown) {
  constexpr int kRows = 32;
  tbb::parallel_for(0, from.height, kRows, [&](int top) {
    put<Pixel>({from.row(top), from.width, std::min(kRows, from.height - top), from.pitch}, top,
               orientation, shown);
  });
}

}  // namespace

void put_upright(View<const Rgba> strip, int top, int orientation, View<Rgba> shown) {
  put(strip, top, orientation, shown);
}

Image upright(Image stored, int orientation) {
  if (!turns(orientation)) return stored;
  Image shown(upright_size(stored.size(), orientation));
  shown.deepen(stored.samples());
  put_all(std::as_const(stored).view(), orientation, shown.view());
  if (stored.deep()) put_all(std::as_const(stored).floats(), orientation, shown.floats());
  return shown;
}

}  // namespace gridlens

// The floats' channels, grey, pool and transpose. They wait for memory, so a pixel to a vector will
// do.
#include <algorithm>

#include "gpu/backends/cpu/rows.hpp"
#include "gpu/core/means.hpp"
#include "gpu/core/pixels/stored.hpp"

namespace gridlens {
namespace {

/// Sets each of the share's pixels to pixel_at(x, y).
template <class Pixel, class PixelAt>
void fill(const Pass& pass, const Share& share, const PixelAt& pixel_at) {
  const auto out = view_as<Pixel>(share.out, pass.out);
  for (int y = share.first_row; y < share.end_row; ++y) {
    for (int x = 0; x < out.width; ++x) out(x, y) = pixel_at(x, y);
  }
}

template <class Pixel>
[[gnu::flatten]] void point(const Pass& pass, const Share& share) {
  const auto in = view_as<Pixel>(share.in, pass.in);
  fill<Pixel>(pass, share, [in, op = pass.point, axis = *share.axis](int x, int y) {
    return narrowed<Pixel>(pointwise(widened(in(x, y)), op, axis));
  });
}

template <class Pixel>
[[gnu::flatten]] void pool(const Pass& pass, const Share& share) {
  const auto in = view_as<Pixel>(share.in, pass.in);
  const Weighting weighting{pass.opaque, pass.gain};
  fill<Pixel>(pass, share, [&, cell = pass.cell](int x, int y) {
    const Size size{std::min(cell, in.width - (x * cell)), std::min(cell, in.height - (y * cell))};
    CellSum sum;
    for (int row = 0; row < size.height; ++row) {
      for (int column = 0; column < size.width; ++column) {
        sum.add(weighting.term(widened(in((x * cell) + column, (y * cell) + row))));
      }
    }
    return narrowed<Pixel>(weighting.mean(sum.rounded(), all(static_cast<float>(size.area()))));
  });
}

/// In strips of a few rows, so that each line of the cache that is read is used up.
void transpose(const Pass& pass, const Share& share) {
  constexpr int kStrip = 8;
  const auto in = view_as<Colour>(share.in, pass.in);
  const auto out = view_as<Colour>(share.out, pass.out);
  for (int top = share.first_row; top < share.end_row; top += kStrip) {
    for (int x = 0; x < out.width; ++x) {
      __builtin_prefetch(&in(top, std::min(x + 16, out.width - 1)));
      for (int y = top; y < std::min(top + kStrip, share.end_row); ++y) out(x, y) = in(y, x);
    }
  }
}

}  // namespace

void float_point_rows(const Pass& pass, const Share& share) {
  if (pass.transposes) {
    transpose(pass, share);
  } else {
    with_float_type(pass.in_format, [&](auto pixel) { point<decltype(pixel)>(pass, share); });
  }
}

void float_pool_rows(const Pass& pass, const Share& share) {
  with_float_type(pass.in_format, [&](auto pixel) { pool<decltype(pixel)>(pass, share); });
}

}  // namespace gridlens

// The general passes in which a pixel is one vector: all but the blur and BC1.
#include <algorithm>
#include <vector>

#include "gpu/core/sampling.hpp"
#include "gpu/cpu/rows.hpp"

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

template <class From, class To>
[[gnu::flatten]] void convert(const Pass& pass, const Share& share) {
  const auto in = view_as<From>(share.in, pass.in);
  const Conversion conversion = pass.conversion;
  const Rounding rounding = pass.rounding;
  if constexpr (std::is_same_v<From, Rgba>) {
    // A byte has so few values that each is worked out once.
    std::array<Colour, 256> table{};
    for (std::size_t code = 0; code < table.size(); ++code) {
      table[code] = conversion(all(static_cast<float>(code)) / 255.F) * kFull<To>;
    }
    fill<To>(pass, share, [&](int x, int y) {
      const Rgba p = in(x, y);
      return narrowed<To>(Colour{table[p.r][0], table[p.g][1], table[p.b][2], table[p.a][3]},
                          rounding);
    });
  } else {
    fill<To>(pass, share,
             [&](int x, int y) { return converted<To>(in(x, y), conversion, rounding); });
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
[[gnu::flatten]] void sample(const Pass& pass, const Share& share) {
  const auto in = view_as<Pixel>(share.in, pass.in);
  const auto out = view_as<Pixel>(share.out, pass.out);
  const SampledAxis columns{in.width, out.width, pass.shift[0], pass.sampler, pass.border};
  const SampledAxis rows{in.height, out.height, pass.shift[1], pass.sampler, pass.border};
  auto* const across = reinterpret_cast<Taps*>(share.scratch);
  for (int x = 0; x < out.width; ++x) across[x] = columns.taps(x);
  const bool opaque = pass.opaque;
  const Rounding rounding = pass.rounding;
  for (int y = share.first_row; y < share.end_row; ++y) {
    const Taps down = rows.taps(y);
    for (int x = 0; x < out.width; ++x) {
      out(x, y) = narrowed<Pixel>(sampled(in, across[x], down, rows.sampler, opaque), rounding);
    }
  }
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
    return narrowed<Pixel>(weighting.mean(sum.rounded(), static_cast<float>(size.area())));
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

void convert_rows(const Pass& pass, const Share& share) {
  with_pixel_type(pass.in_format, [&](auto from) {
    with_pixel_type(pass.out_format,
                    [&](auto to) { convert<decltype(from), decltype(to)>(pass, share); });
  });
}

void sample_rows(const Pass& pass, const Share& share) {
  with_pixel_type(pass.in_format, [&](auto pixel) { sample<decltype(pixel)>(pass, share); });
}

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

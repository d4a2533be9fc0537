// How the CPU walks a stencil over a picture: down strips, with the rows that it needs in a ring
// that stays in the cache.
#pragma once

#include <algorithm>
#include <array>
#include "gpu/filters/common/cpu_kernel.hpp"
#include "gpu/filters/common/stencil/launches.hpp"

namespace gridlens {

/// What a kernel is given to compute some rows of a strip from.
template <class Item>
struct Window {
  /// The first pixel of the strip, so many rows below the first that is to be computed.
  [[nodiscard]] const Item* row(int dy) const {
    return rows[static_cast<std::size_t>(i64{reach} + dy)];
  }

  std::array<const Item*, Strips::kMostRows> rows{};
  int reach = 0;
  Index corner;
  int width = 0;          ///< A multiple of kRowAlignment.
  Item* spare = nullptr;  ///< Room for two rows with their margins.
};

/// `count` pixels of a row from `left` on, under a border. They are put in `room` only if they
/// leave the picture.
template <class Pixel>
const Pixel* bordered_row(View<const Pixel> in, Index start, int count, Border border,
                          Pixel* room) {
  const int y = border_index(start.y, in.height, border);
  if (y == kOutside) return std::fill_n(room, count, Pixel{}) - count;
  if (start.x >= 0 && start.x + count <= in.width) return &in(start.x, y);
  const int first = std::max(-start.x, 0);
  const int end = std::min(count, in.width - start.x);
  const auto stand_in = [&](int i) {
    const int x = border_index(start.x + i, in.width, border);
    room[i] = x == kOutside ? Pixel{} : in(x, y);
  };
  for (int i = 0; i < first; ++i) stand_in(i);
  std::copy(&in(start.x + first, y), &in(start.x + end, y), room + first);
  for (int i = end; i < count; ++i) stand_in(i);
  return room;
}

/// Calls convert(pixels, items, count) once for each row that enters the ring, and compute(window)
/// for the share's rows.
template <class Pixel, class Item, class Convert, class Compute>
GRIDLENS_INLINE void walk_strips(const Pass& pass, const Share& share, Strips strips,
                                 const Convert& convert, Compute compute) {
  constexpr int kRowsAhead = 4;  // The hardware does not see a strip's next rows coming.
  constexpr int kLinePixels = 64 / sizeof(Pixel);
  const auto in = view_as<Pixel>(share.in, pass.in);
  const int pitch = strips.pitch();
  const int rows = strips.ring_rows();
  auto* const room = reinterpret_cast<Pixel*>(share.scratch);
  const View<Item> ring{reinterpret_cast<Item*>(reinterpret_cast<Colour*>(share.scratch) + pitch),
                        pitch, rows, pitch};
  Window<Item> window{.reach = strips.reach, .corner = {}, .spare = ring.row(rows)};
  for (int left = 0; left < in.width; left += strips.width) {
    window.width = std::min(strips.width, in.pitch - left);
    const int count = window.width + (2 * Strips::kMargin);
    for (int i = 0; i < rows; ++i) {
      window.rows[static_cast<std::size_t>(i)] = &ring(Strips::kMargin, i);
    }
    int next = share.first_row - strips.reach;
    for (int y = share.first_row; y < share.end_row; y += strips.rows_at_once) {
      for (; next < y + strips.rows_at_once + strips.reach; ++next) {
        const Pixel* const ahead = in.row(std::clamp(next + kRowsAhead, 0, in.height - 1));
        for (int x = std::max(left - Strips::kMargin, 0);
             x < std::min(left + count - Strips::kMargin, in.width); x += kLinePixels) {
          __builtin_prefetch(ahead + x);
        }
        convert(bordered_row(in, {left - Strips::kMargin, next}, count, pass.border, room),
                const_cast<Item*>(window.rows[0]) - Strips::kMargin, count);
        std::rotate(window.rows.begin(), window.rows.begin() + 1, window.rows.begin() + rows);
      }
      window.corner = {left, y};
      compute(window);
    }
  }
}

/// For Border::kKeep: puts the input back where a window of that reach leaves the picture.
template <class Pixel>
void keep_edges(const Pass& pass, const Share& share, int reach) {
  const auto in = view_as<Pixel>(share.in, pass.in);
  const auto out = view_as<Pixel>(share.out, pass.out);
  for (int y = share.first_row; y < share.end_row; ++y) {
    const int kept = window_fits(y, reach, in.height) ? std::min(reach, in.width) : in.width;
    std::copy_n(in.row(y), kept, out.row(y));
    std::copy_n(&in(in.width - kept, y), kept, &out(in.width - kept, y));
  }
}

}  // namespace gridlens

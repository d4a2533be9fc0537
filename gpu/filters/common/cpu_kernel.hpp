// The shape of a filter's kernel for the CPU.
#pragma once

#include "gpu/core/pixels/stored.hpp"
#include "gpu/filters/list.hpp"

namespace gridlens {

/// One thread's part of a pass.
struct Share : PassMemory {
  int first_row = 0;  ///< Of the output.
  int end_row = 0;
  i32* scratch = nullptr;  ///< This thread's own, aligned.
};

struct CpuKernel {
  void (*run)(const Pass&, const Share&) = nullptr;
  int grain = 1;                  ///< Shares begin at multiples of so many rows.
  std::size_t scratch_words = 0;  ///< For each share; a multiple of 16.
  /// For a pass that measures: makes the statistics, and any sums, from so many shares' scratch.
  Statistics (*combine)(const Pass&, const i32* scratch, int shares, void* sums) = nullptr;
};

/// Sets each of the share's pixels to pixel_at(x, y).
template <class Pixel, class PixelAt>
void fill_share(const Pass& pass, const Share& share, const PixelAt& pixel_at) {
  const auto out = view_as<Pixel>(share.out, pass.out);
  for (int y = share.first_row; y < share.end_row; ++y) {
    for (int x = 0; x < out.width; ++x) out(x, y) = pixel_at(x, y);
  }
}

/// Calls `use` with a value of the type that moves a pixel of this format whole. The CPU keeps
/// halves in floats.
template <class Use>
void with_host_pixel(Format format, const Use& use) {
  is_float(format) ? use(Colour{}) : use(i32{});
}

// The layout of the planes of sums in sums-inl.hpp.

/// The most that a window can reach outside a row. It keeps rows of sums aligned.
constexpr int kSumsMargin = 4 * kRowAlignment;

/// Words from one plane of sums to the next.
constexpr int sums_pitch(int width) { return round_up(width, kRowAlignment) + (2 * kSumsMargin); }

/// Room for seven planes of sums, and for two more rows.
constexpr std::size_t sums_scratch_words(const Pass& pass) {
  return 9 * static_cast<std::size_t>(sums_pitch(pass.in.width));
}

}  // namespace gridlens

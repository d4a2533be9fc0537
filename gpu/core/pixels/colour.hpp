// A pixel as four floats, for arithmetic that the CPU and the GPU share. With no fused multiply-add
// on either side, both get the same bits.
#pragma once

#include <array>
#include <bit>
#include <cmath>

#include "gpu/core/pixels/arithmetic.hpp"

namespace gridlens {

#ifdef __CUDACC__

struct alignas(16) Colour {
  float part[4];
  GRIDLENS_SHARED float& operator[](int i) { return part[i]; }
  GRIDLENS_SHARED float operator[](int i) const { return part[i]; }
};

GRIDLENS_SHARED inline Colour all(float value) { return {value, value, value, value}; }

#define GRIDLENS_BY_PARTS(op)                                        \
  GRIDLENS_SHARED inline Colour operator op(Colour a, Colour b) {    \
    return {a[0] op b[0], a[1] op b[1], a[2] op b[2], a[3] op b[3]}; \
  }                                                                  \
  GRIDLENS_SHARED inline Colour operator op(Colour a, float b) { return a op all(b); }
GRIDLENS_BY_PARTS(+)
GRIDLENS_BY_PARTS(-)
GRIDLENS_BY_PARTS(*)
GRIDLENS_BY_PARTS(/)
#undef GRIDLENS_BY_PARTS

GRIDLENS_SHARED inline Colour where_above(Colour a, float b, Colour yes, Colour no) {
  for (int i = 0; i < 4; ++i) no[i] = a[i] > b ? yes[i] : no[i];
  return no;
}

GRIDLENS_SHARED inline Colour unpacked(Rgba pixel) {
  return {1.F * pixel.r, 1.F * pixel.g, 1.F * pixel.b, 1.F * pixel.a};
}

GRIDLENS_SHARED inline Rgba packed(Colour codes) {
  return {static_cast<u8>(codes[0]), static_cast<u8>(codes[1]), static_cast<u8>(codes[2]),
          static_cast<u8>(codes[3])};
}

#else

/// One vector register.
using Colour = float __attribute__((vector_size(16)));
using ColourBits = i32 __attribute__((vector_size(16)));

inline Colour all(float value) { return Colour{value, value, value, value}; }

/// a > b ? yes : no, for each part.
inline Colour where_above(Colour a, float b, Colour yes, Colour no) { return a > b ? yes : no; }

/// From 0 to 255.
inline Colour unpacked(Rgba pixel) {
  const auto word = std::bit_cast<i32>(pixel);
  const ColourBits placed =
      ColourBits{word, word, word, word >> 8} & ColourBits{0xFF, 0xFF00, 0xFF0000, 0xFF0000};
  return __builtin_convertvector(placed, Colour) * Colour{1, 0x1p-8F, 0x1p-16F, 0x1p-16F};
}

/// Of whole numbers from 0 to 255.
inline Rgba packed(Colour codes) {
  using Bytes = u8 __attribute__((vector_size(4)));
  return std::bit_cast<Rgba>(
      __builtin_convertvector(__builtin_convertvector(codes, ColourBits), Bytes));
}

#endif

GRIDLENS_SHARED inline Colour root(Colour c) {
  Colour roots = c;
  for (int i = 0; i < 4; ++i) roots[i] = std::sqrt(c[i]);
  return roots;
}

GRIDLENS_SHARED inline Colour alpha_of(Colour c) { return all(c[3]); }
GRIDLENS_SHARED inline Colour with_alpha_of(Colour c, Colour other) {
  return Colour{c[0], c[1], c[2], other[3]};
}

/// The sliding windows of floats whose sums are made together.
constexpr int kChunk = 8;

#include "gpu/core/pixels/colour_maths-inl.hpp"

}  // namespace gridlens

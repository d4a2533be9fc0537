// How the tuned kernels move pixels: as integers (u32 RGBA, u16 grey and alpha, u8 grey), four
// at a time.
#pragma once

#include "gpu/core/shapes.hpp"

namespace gridlens {

constexpr u32 kAllLanes = 0xFFFFFFFFU;
constexpr u32 kSolid = 0xFF000000U;

/// Values that are loaded or stored by one instruction.
template <class T, int Count>
struct alignas(sizeof(T) * Count) Pack {
  T item[Count];
  __device__ T& operator[](int i) { return item[i]; }
  __device__ const T& operator[](int i) const { return item[i]; }
};

template <class Pixel>
using Quad = Pack<Pixel, kQuad>;

/// Reads a quad that no one will read again, so that it does not crowd the cache.
__device__ inline Quad<u32> load_quad(View<const u32> in, int x, int y) {
  if (x >= in.width || y >= in.height) return {};
#ifdef LAB_PLAIN_LOAD
  const uint4 quad = __ldg(reinterpret_cast<const uint4*>(&in(x, y)));
#else
  const uint4 quad = __ldcs(reinterpret_cast<const uint4*>(&in(x, y)));
#endif
  return {{quad.x, quad.y, quad.z, quad.w}};
}

/// Where a pass puts its pixels: padded memory or, for the last pass, an interop texture.
template <class Pixel>
struct Output {
  View<Pixel> view;
  cudaSurfaceObject_t surface = 0;

  /// `x` is a multiple of four. A quad that begins outside is dropped.
  __device__ void store(int x, int y, Quad<Pixel> quad) const {
    if (x >= view.width || y >= view.height) return;
    if constexpr (sizeof(Pixel) == 4) {
      const uint4 words{quad[0], quad[1], quad[2], quad[3]};
      if (surface == 0) {
#ifdef LAB_PLAIN_STORE
        *reinterpret_cast<uint4*>(&view(x, y)) = words;
#else
        __stcs(reinterpret_cast<uint4*>(&view(x, y)), words);
#endif
      } else if (x + kQuad <= view.width) {
        surf2Dwrite(words, surface, 4 * x, y);
      } else {  // A texture has no padding to spill into.
#pragma unroll
        for (int i = 0; i < kQuad - 1; ++i) {
          if (x + i < view.width) surf2Dwrite(quad[i], surface, 4 * (x + i), y);
        }
      }
    } else {
      *reinterpret_cast<Quad<Pixel>*>(&view(x, y)) = quad;
    }
  }
};

/// Hides a value from the optimiser, so that what depends on it is computed where it is needed.
/// Hoisted out of a loop, the arithmetic of a rare path would hold registers all the time.
__device__ inline int here(int value) {
  asm volatile("" : "+r"(value));
  return value;
}

__device__ inline u32 byte_of(u32 word, int index) { return __byte_perm(word, 0, 0x4440 + index); }

/// The low bytes of four words, as one pixel.
__device__ inline u32 pack_bytes(u32 r, u32 g, u32 b, u32 a) {
  return __byte_perm(__byte_perm(r, g, 0x0040), __byte_perm(b, a, 0x0040), 0x5410);
}
__device__ inline u32 pack_grey(u32 grey, u32 a) { return __byte_perm(grey, a, 0x4000); }

/// Drops what a narrower format does not store of a grey RGBA pixel.
template <class Pixel>
__device__ Pixel narrow(u32 rgba) {
  return static_cast<Pixel>(sizeof(Pixel) == 2 ? rgba >> 16 : rgba);
}

template <class Pixel>
__device__ u32 widen(Pixel pixel) {
  if constexpr (sizeof(Pixel) == 4) return pixel;
  return pack_grey(pixel, sizeof(Pixel) == 2 ? pixel >> 8 : 255);
}

}  // namespace gridlens

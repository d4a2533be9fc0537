// How the tuned kernels move pixels: as integers (u32 RGBA, u16 grey and alpha, u8 grey), four
// at a time.
#pragma once

#include "gpu/core/tiles.hpp"
#include "gpu/filters/common/cuda_call.hpp"

namespace gridlens {

constexpr u32 kAllLanes = 0xFFFFFFFFU;
constexpr u32 kSolid = 0xFF000000U;

/// Adding 2^23 to a small float rounds it to an integer, which is then the sum's low bits.
constexpr float kIntegerShift = 8388608.F;
constexpr u32 kIntegerShiftBits = 0x4B000000U;

/// The block's shared memory, as much as the launch asked for.
template <class T>
__device__ T* shared_memory() {
  extern __shared__ uint4 aligned_bytes[];
  return reinterpret_cast<T*>(aligned_bytes);
}

/// Values that are loaded or stored by one instruction.
template <class T, int Count>
struct alignas(sizeof(T) * (Count % 2 == 0 ? Count : 1)) Pack {
  T item[Count];
  __device__ T& operator[](int i) { return item[i]; }
  __device__ const T& operator[](int i) const { return item[i]; }
};

template <class Pixel>
using Quad = Pack<Pixel, kQuad>;

/// Reads a quad that no one will read again, so that it does not crowd the cache.
__device__ inline Quad<u32> load_quad(View<const u32> in, int x, int y) {
  if (x >= in.width || y >= in.height) return {};
  const uint4 quad = __ldcs(reinterpret_cast<const uint4*>(&in(x, y)));
  return {{quad.x, quad.y, quad.z, quad.w}};
}

/// Writes a quad without crowding the cache.
__device__ inline void stream_quad(void* pixels, Quad<u32> quad) {
  asm volatile("st.global.cs.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(pixels), "r"(quad[0]),
               "r"(quad[1]), "r"(quad[2]), "r"(quad[3]));
}

/// Where a pass puts its pixels: padded memory or, for the last pass, an interop texture.
template <class Pixel>
struct Output {
  View<Pixel> view;
  cudaSurfaceObject_t surface = 0;

  /// `x` is a multiple of four. A quad that begins outside is dropped.
  __device__ void store(int x, int y, Quad<Pixel> quad) const {
    if (x >= view.width || y >= view.height) return;
    if constexpr (sizeof(Pixel) < 4) {
      *reinterpret_cast<Quad<Pixel>*>(&view(x, y)) = quad;
    } else if (surface == 0) {
      stream_quad(&view(x, y), quad);
    } else if (x + kQuad <= view.width) {
      surf2Dwrite(uint4{quad[0], quad[1], quad[2], quad[3]}, surface, 4 * x, y);
    } else {  // A texture has no padding to spill into.
#pragma unroll
      for (int i = 0; i < kQuad - 1; ++i) {
        if (x + i < view.width) surf2Dwrite(quad[i], surface, 4 * (x + i), y);
      }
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

/// sum ± one byte of a word. A dot product with ±1 in one place does it in one instruction.
template <int Sign>
__device__ u32 add_byte(u32 sum, u32 word, int index) {
  const u32 factors = (Sign > 0 ? 0x01U : 0xFFU) << (8 * index);
  asm("dp4a.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(word), "r"(factors));
  return sum;
}

/// sum ± one half of a word, by a dot product too.
template <int Sign>
__device__ u32 add_half(u32 sum, u32 word, int index) {
  const u32 factors = (Sign > 0 ? 0x01U : 0xFFU) << (8 * index);
  asm("dp2a.lo.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(word), "r"(factors));
  return sum;
}

/// Drops what a narrower format does not store of a grey RGBA pixel.
template <class Pixel>
__device__ Pixel narrow(u32 rgba) {
  return static_cast<Pixel>(sizeof(Pixel) == 2 ? rgba >> 16 : rgba);
}

template <class Pixel>
__device__ u32 widen(Pixel pixel) {
  if constexpr (sizeof(Pixel) == 4) return pixel;
  return __byte_perm(pixel, 255, sizeof(Pixel) == 2 ? 0x1000 : 0x4000);
}

template <class Pixel>
Output<Pixel> output_of(const Pass& pass, const PassMemory& memory) {
  return {view_as<Pixel>(memory.out, pass.out), memory.surface};
}

/// What `use` returns for the type that holds a pixel of an 8-bit format.
template <class Use>
CudaCall for_byte_format(Format format, const Use& use) {
  if (format == Format::kGrey) return use(u8{});
  return format == Format::kGreyAlpha ? use(u16{}) : use(u32{});
}

}  // namespace gridlens

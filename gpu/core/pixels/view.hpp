// Pixels and windows onto them: the vocabulary that host code and kernels share.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define GRIDLENS_SHARED __host__ __device__
#define GRIDLENS_UNROLL _Pragma("unroll")
#define GRIDLENS_KEEP_LOOP _Pragma("unroll 1")
#define GRIDLENS_INLINE __device__ __forceinline__
#else
#define GRIDLENS_SHARED
#define GRIDLENS_UNROLL _Pragma("GCC unroll 16")
#define GRIDLENS_KEEP_LOOP _Pragma("GCC unroll 1")
#define GRIDLENS_INLINE inline __attribute__((always_inline))
#endif

namespace gridlens {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i32 = std::int32_t;
using i64 = std::int64_t;

GRIDLENS_SHARED constexpr int ceil_div(int value, int step) { return (value + step - 1) / step; }
GRIDLENS_SHARED constexpr int round_up(int value, int step) { return ceil_div(value, step) * step; }

struct Size {
  int width = 0;
  int height = 0;

  [[nodiscard]] constexpr i64 area() const { return i64{width} * height; }
  [[nodiscard]] constexpr Size transposed() const { return {height, width}; }
  bool operator==(const Size&) const = default;
};

/// A pixel, a thread or a block.
struct Index {
  int x = 0;
  int y = 0;

  [[nodiscard]] constexpr Index transposed() const { return {y, x}; }
  bool operator==(const Index&) const = default;
};

/// A place in a picture or on the screen, which may lie between pixels.
struct Point {
  double x = 0;
  double y = 0;
  bool operator==(const Point&) const = default;
};

/// Whole pixels of a picture.
struct Region {
  Index corner;
  Size size;

  [[nodiscard]] GRIDLENS_SHARED constexpr bool contains(int x, int y) const {
    return x >= corner.x && x - corner.x < size.width && y >= corner.y &&
           y - corner.y < size.height;
  }
  bool operator==(const Region&) const = default;
};

/// Whether threadIdx.x walks along a row of the picture or down a column.
enum class Mapping : u8 { kRow, kColumn };

/// How many tiles of a size it takes to cover an area.
constexpr Size tiles_over(Size area, Size tile) {
  return {ceil_div(area.width, tile.width), ceil_div(area.height, tile.height)};
}

/// Straight alpha. Read as a little-endian word, red is the lowest byte.
struct alignas(4) Rgba {
  u8 r, g, b, a;
  bool operator==(const Rgba&) const = default;
};

/// Rows are padded to a multiple of this many pixels, on the host and on the device. Every row
/// thus starts on a cache line, and vector code may touch a whole vector past the last pixel.
constexpr int kRowAlignment = 64;

template <class Pixel>
struct View {
  Pixel* data = nullptr;
  int width = 0;
  int height = 0;
  int pitch = 0;  ///< Pixels from one row to the next.

  [[nodiscard]] GRIDLENS_SHARED Pixel* row(int y) const { return data + (i64{y} * pitch); }
  GRIDLENS_SHARED Pixel& operator()(int x, int y) const { return row(y)[x]; }
  [[nodiscard]] GRIDLENS_SHARED bool contains(int x, int y) const {
    return x >= 0 && x < width && y >= 0 && y < height;
  }
};

template <class Pixel>
View<Pixel> view_of(Pixel* data, Size size) {
  return {data, size.width, size.height, round_up(size.width, kRowAlignment)};
}
template <class Pixel>
View<Pixel> view_as(void* memory, Size size) {
  return view_of(static_cast<Pixel*>(memory), size);
}
template <class Pixel>
View<const Pixel> view_as(const void* memory, Size size) {
  return view_of(static_cast<const Pixel*>(memory), size);
}

/// The memory that an image takes, with its row padding.
constexpr std::size_t padded_bytes(Size size, std::size_t pixel_bytes = sizeof(Rgba)) {
  const Size padded{round_up(size.width, kRowAlignment), size.height};
  return static_cast<std::size_t>(padded.area()) * pixel_bytes;
}

}  // namespace gridlens

// What the teaching kernels share. Whoever includes it first defines
// load, store and skip, through which the simulator sees addresses.

__device__ inline void swap(int& x, int& y) noexcept {
  const int old_x = x;
  x = y;
  y = old_x;
}

// A row-major array. `line` is the caller's line of source.
template <class T, Space kSpace>
struct Array {
  T* data;
  int width, height;
  int pitch;  // Elements from one row to the next.

  __device__ T read(int x, int y, int line = __builtin_LINE()) const {
    return load(data, y * pitch + x, kSpace, line);
  }

  __device__ T read_or(int x, int y, T outside,
                       int line = __builtin_LINE()) const {
    if (x >= 0 && x < width && y >= 0 && y < height) {
      return read(x, y, line);
    }
    skip(data, kSpace, line);
    return outside;
  }

  __device__ void write(int x, int y, T value,
                        int line = __builtin_LINE()) const {
    store(data, y * pitch + x, value, kSpace, line);
  }
};

// Each pixel's colour counts in proportion to its alpha.
template <class Word>
struct alignas(16) WeightedSum {
  Word r = 0, g = 0, b = 0;
  u32 a = 0;

  __device__ void add(WeightedSum<u32> part) {
    r += part.r;
    g += part.g;
    b += part.b;
    a += part.a;
  }

  __device__ void add(Rgba pixel) {
    const u32 weight = pixel.a;
    add(WeightedSum<u32>{pixel.r * weight, pixel.g * weight,
                         pixel.b * weight, weight});
  }
};

using Sum = WeightedSum<u64>;
using RowSum = WeightedSum<u32>;
using Picture = Array<Rgba, Space::kGlobal>;
using RowSums = Array<RowSum, Space::kGlobal>;
using Tile = Array<Rgba, Space::kShared>;

__device__ inline u8 round_to_byte(float value, Rounding rounding) {
  value = fminf(fmaxf(value, 0.F), 255.F);
  if (rounding == Rounding::kNearest) value = rintf(value);
  if (rounding == Rounding::kUp) value = ceilf(value);
  return static_cast<u8>(value);
}

__device__ inline u8 divide(u64 sum, u32 count, Rounding rounding) {
  const u64 quotient = sum / count;
  const u64 remainder = sum % count;
  bool up = rounding == Rounding::kUp && remainder > 0;
  if (rounding == Rounding::kNearest) {
    up = 2 * remainder + quotient % 2 > count;
  }
  return static_cast<u8>(up ? quotient + 1 : quotient);
}

__device__ inline Rgba mean(Sum sum, int count, Rounding rounding) {
  if (sum.a == 0) return {0, 0, 0, 0};
  return {divide(sum.r, sum.a, rounding),
          divide(sum.g, sum.a, rounding),
          divide(sum.b, sum.a, rounding),
          divide(sum.a, static_cast<u32>(count), rounding)};
}

// A pass's memory, as the arrays that its kernel takes.
template <class T = Rgba>
Array<T, Space::kGlobal> array_of(const void* memory, Size size) {
  return {static_cast<T*>(const_cast<void*>(memory)), size.width,
          size.height, round_up(size.width, kRowAlignment)};
}

// What the teaching kernels share. Like them it is plain CUDA, so that
// the Lab can take a copy.

// What lies outside the picture, and how a result is rounded.
enum BorderRule { SHRINK, CLAMP, ZERO, REPEAT, MIRROR, KEEP };
enum RoundingMode { NEAREST, TOWARD_ZERO, UP, DOWN };

// A convolution's matrix, row by row, which the host copies here.
__constant__ float constant_weights[15 * 15];

__device__ inline void swap(int& x, int& y) noexcept {
  const int old_x = x;
  x = y;
  y = old_x;
}

// The column or row that stands in for one past the edge, or -1.
__device__ inline int inside(int index, int length, BorderRule border) {
  if (index >= 0 && index < length) return index;
  if (border == CLAMP) return index < 0 ? 0 : length - 1;
  if (border != REPEAT && border != MIRROR) return -1;
  const int period = border == REPEAT ? length : 2 * length;
  int phase = index % period;
  if (phase < 0) phase += period;
  return phase < length ? phase : period - 1 - phase;
}

// Each pixel's colour counts in proportion to its alpha.
struct alignas(16) RowSum {
  unsigned r = 0, g = 0, b = 0, a = 0;

  __device__ void add(uchar4 pixel) {
    r += pixel.x * pixel.w;
    g += pixel.y * pixel.w;
    b += pixel.z * pixel.w;
    a += pixel.w;
  }
};

// The same for a whole window, which needs more bits.
struct Sum {
  unsigned long long r = 0, g = 0, b = 0;
  unsigned a = 0;

  __device__ void add(RowSum part) {
    r += part.r;
    g += part.g;
    b += part.b;
    a += part.a;
  }

  __device__ void add(uchar4 pixel) {
    RowSum one;
    one.add(pixel);
    add(one);
  }
};

__device__ inline unsigned char round_to_byte(float value,
                                              RoundingMode rounding) {
  value = fminf(fmaxf(value, 0.F), 255.F);
  if (rounding == NEAREST) value = rintf(value);
  if (rounding == UP) value = ceilf(value);
  return static_cast<unsigned char>(value);
}

__device__ inline unsigned char divide(unsigned long long sum,
                                       unsigned count,
                                       RoundingMode rounding) {
  const unsigned long long quotient = sum / count;
  const unsigned long long remainder = sum % count;
  bool up = rounding == UP && remainder > 0;
  if (rounding == NEAREST) up = 2 * remainder + quotient % 2 > count;
  return static_cast<unsigned char>(up ? quotient + 1 : quotient);
}

__device__ inline uchar4 mean(Sum sum, int count,
                              RoundingMode rounding) {
  if (sum.a == 0) return make_uchar4(0, 0, 0, 0);
  return make_uchar4(
      divide(sum.r, sum.a, rounding), divide(sum.g, sum.a, rounding),
      divide(sum.b, sum.a, rounding), divide(sum.a, count, rounding));
}

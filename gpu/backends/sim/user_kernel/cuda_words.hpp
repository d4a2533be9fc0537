// The types and the arithmetic that CUDA gives a kernel, for the host's compiler.
#pragma once
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the names are CUDA's.

#define __global__
#define __device__
#define __host__
#define __constant__
#define __shared__ thread_local
#define __forceinline__ inline
#define __noinline__ __attribute__((noinline))
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define NULL nullptr

using size_t = decltype(sizeof(0));
using ptrdiff_t = long;
constexpr int warpSize = 32;

#define GRIDLENS_VECTORS(name, T)                                               \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                            \
  struct name##3 { T x, y, z; };                                                \
  struct alignas(sizeof(T) < 8 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }                    \
  inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }            \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
GRIDLENS_VECTORS(char, signed char)
GRIDLENS_VECTORS(uchar, unsigned char)
GRIDLENS_VECTORS(short, short)
GRIDLENS_VECTORS(ushort, unsigned short)
GRIDLENS_VECTORS(int, int)
GRIDLENS_VECTORS(uint, unsigned)
GRIDLENS_VECTORS(longlong, long long)
GRIDLENS_VECTORS(ulonglong, unsigned long long)
GRIDLENS_VECTORS(float, float)
GRIDLENS_VECTORS(double, double)

struct dim3 {
  constexpr dim3(unsigned across = 1, unsigned down = 1, unsigned deep = 1)
      : x(across), y(down), z(deep) {}
  constexpr dim3(uint3 other) : x(other.x), y(other.y), z(other.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
  unsigned x, y, z;
};

#define GRIDLENS_UNARY(name)                        \
  extern "C" float name##f(float) noexcept;         \
  extern "C" double name(double) noexcept;          \
  inline float name(float x) { return name##f(x); } \
  template <class T>                                \
  double name(T x) {                                \
    return name(static_cast<double>(x));            \
  }
#define GRIDLENS_BINARY(name)                                    \
  extern "C" float name##f(float, float) noexcept;               \
  extern "C" double name(double, double) noexcept;               \
  inline float name(float x, float y) { return name##f(x, y); }  \
  template <class A, class B>                                    \
  double name(A x, B y) {                                        \
    return name(static_cast<double>(x), static_cast<double>(y)); \
  }
GRIDLENS_UNARY(sqrt)
GRIDLENS_UNARY(cbrt)
GRIDLENS_UNARY(fabs)
GRIDLENS_UNARY(floor)
GRIDLENS_UNARY(ceil)
GRIDLENS_UNARY(trunc)
GRIDLENS_UNARY(round)
GRIDLENS_UNARY(rint)
GRIDLENS_UNARY(nearbyint)
GRIDLENS_UNARY(exp)
GRIDLENS_UNARY(exp2)
GRIDLENS_UNARY(log)
GRIDLENS_UNARY(log2)
GRIDLENS_UNARY(log10)
GRIDLENS_UNARY(sin)
GRIDLENS_UNARY(cos)
GRIDLENS_UNARY(tan)
GRIDLENS_UNARY(asin)
GRIDLENS_UNARY(acos)
GRIDLENS_UNARY(atan)
GRIDLENS_UNARY(tanh)
GRIDLENS_BINARY(pow)
GRIDLENS_BINARY(fmod)
GRIDLENS_BINARY(fmin)
GRIDLENS_BINARY(fmax)
GRIDLENS_BINARY(hypot)
GRIDLENS_BINARY(atan2)
GRIDLENS_BINARY(copysign)
extern "C" {
float fmaf(float, float, float) noexcept;
double fma(double, double, double) noexcept;
long lroundf(float) noexcept;
long lround(double) noexcept;
long lrintf(float) noexcept;
long lrint(double) noexcept;
}

template <class A, class B>
auto min(A a, B b) -> decltype(a + b) {
  return b < a ? b : a;
}
template <class A, class B>
auto max(A a, B b) -> decltype(a + b) {
  return a < b ? b : a;
}
template <class T>
auto abs(T value) -> decltype(+value) {
  return value < 0 ? -value : value;
}
inline unsigned umin(unsigned a, unsigned b) { return min(a, b); }
inline unsigned umax(unsigned a, unsigned b) { return max(a, b); }
inline bool isnan(double x) { return __builtin_isnan(x) != 0; }
inline bool isinf(double x) { return __builtin_isinf(x) != 0; }
inline float rsqrtf(float x) { return 1 / sqrtf(x); }
inline float __expf(float x) { return expf(x); }
inline float __logf(float x) { return logf(x); }
inline float __sinf(float x) { return sinf(x); }
inline float __cosf(float x) { return cosf(x); }
inline float __powf(float x, float y) { return powf(x, y); }
inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
inline float __fdividef(float a, float b) { return a / b; }
inline float __fadd_rn(float a, float b) { return a + b; }
inline float __fsub_rn(float a, float b) { return a - b; }
inline float __fmul_rn(float a, float b) { return a * b; }
inline float __fdiv_rn(float a, float b) { return a / b; }
inline float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
inline float __int2float_rn(int x) { return static_cast<float>(x); }
inline float __uint2float_rn(unsigned x) { return static_cast<float>(x); }
inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline int __mul24(int a, int b) { return a * b; }
inline unsigned __umul24(unsigned a, unsigned b) { return a * b; }
inline unsigned __umulhi(unsigned a, unsigned b) {
  return static_cast<unsigned>(1ULL * a * b >> 32);
}
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __clz(unsigned x) { return x == 0 ? 32 : __builtin_clz(x); }

// As on a GPU, these saturate.
#define GRIDLENS_ROUNDING(suffix, rounded)                                               \
  inline int __float2int_##suffix(float x) {                                             \
    return isnan(x) ? 0 : static_cast<int>(fmin(fmax(rounded(x), -0x1p31), 0x1p31 - 1)); \
  }                                                                                      \
  inline unsigned __float2uint_##suffix(float x) {                                       \
    return static_cast<unsigned>(fmin(fmax(rounded(x), 0), 0x1p32 - 1));                 \
  }                                                                                      \
  inline int __double2int_##suffix(double x) {                                           \
    return static_cast<int>(fmin(fmax(rounded(x), -0x1p31), 0x1p31 - 1));                \
  }
GRIDLENS_ROUNDING(rn, rint)
GRIDLENS_ROUNDING(rz, trunc)
GRIDLENS_ROUNDING(ru, ceil)
GRIDLENS_ROUNDING(rd, floor)

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned choice) {
  const unsigned long long both = (1ULL * high << 32) | low;
  unsigned result = 0;
  for (unsigned i = 0; i < 4; ++i) {
    result |= static_cast<unsigned>(both >> (8 * (choice >> (4 * i) & 7)) & 255) << (8 * i);
  }
  return result;
}

template <class T>
T __ldg(const T* address) {
  return *address;
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

// The arithmetic that CUDA has beyond the C library's.
#pragma once

#include <math.h>
#include <stdlib.h>

inline namespace gridlens_sim {

#define GRIDLENS_EXTREMES(R, A, B)                                                        \
  inline R min(A a, B b) {                                                                \
    return static_cast<R>(b) < static_cast<R>(a) ? static_cast<R>(b) : static_cast<R>(a); \
  }                                                                                       \
  inline R max(A a, B b) {                                                                \
    return static_cast<R>(a) < static_cast<R>(b) ? static_cast<R>(b) : static_cast<R>(a); \
  }
#define GRIDLENS_INTEGER_EXTREMES(T)                    \
  GRIDLENS_EXTREMES(T, T, T)                            \
  GRIDLENS_EXTREMES(unsigned T, unsigned T, unsigned T) \
  GRIDLENS_EXTREMES(unsigned T, T, unsigned T)          \
  GRIDLENS_EXTREMES(unsigned T, unsigned T, T)
GRIDLENS_INTEGER_EXTREMES(int)
GRIDLENS_INTEGER_EXTREMES(long)
GRIDLENS_INTEGER_EXTREMES(long long)
inline float min(float a, float b) { return fminf(a, b); }
inline float max(float a, float b) { return fmaxf(a, b); }
inline double min(double a, double b) { return fmin(a, b); }
inline double max(double a, double b) { return fmax(a, b); }
inline double min(float a, double b) { return fmin(a, b); }
inline double max(float a, double b) { return fmax(a, b); }
inline double min(double a, float b) { return fmin(a, b); }
inline double max(double a, float b) { return fmax(a, b); }
inline unsigned umin(unsigned a, unsigned b) { return min(a, b); }
inline unsigned umax(unsigned a, unsigned b) { return max(a, b); }

inline float rsqrtf(float x) { return 1 / sqrtf(x); }
inline float rsqrt(float x) { return rsqrtf(x); }
inline double rsqrt(double x) { return 1 / sqrt(x); }
inline float sinpif(float x) { return static_cast<float>(sin(M_PI * x)); }
inline float cospif(float x) { return static_cast<float>(cos(M_PI * x)); }
inline float norm3df(float x, float y, float z) { return hypotf(hypotf(x, y), z); }
inline float fdividef(float a, float b) { return a / b; }
inline float __fdividef(float a, float b) { return a / b; }
inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
// The C library declares these names, and does not export them.
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __sincosf sincosf
#define __powf powf

/// Keeps a product from being fused into a sum.
template <class T>
T gridlens_rounded(T value) {
  asm("" : "+r"(value));
  return value;
}
inline float __fadd_rn(float a, float b) { return gridlens_rounded(a) + gridlens_rounded(b); }
inline float __fsub_rn(float a, float b) { return gridlens_rounded(a) - gridlens_rounded(b); }
inline float __fmul_rn(float a, float b) { return gridlens_rounded(a * b); }
inline float __fdiv_rn(float a, float b) { return a / b; }
inline float __frcp_rn(float x) { return 1 / x; }
inline float __fsqrt_rn(float x) { return sqrtf(x); }
inline float __frsqrt_rn(float x) { return rsqrtf(x); }
inline float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
inline double __dadd_rn(double a, double b) { return gridlens_rounded(a) + gridlens_rounded(b); }
inline double __dmul_rn(double a, double b) { return gridlens_rounded(a * b); }

inline float __int2float_rn(int x) { return static_cast<float>(x); }
inline float __uint2float_rn(unsigned x) { return static_cast<float>(x); }
inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }

// As on a GPU, these saturate.
#define GRIDLENS_ROUNDING(suffix, rounded)                                               \
  inline int __double2int_##suffix(double x) {                                           \
    return isnan(x) ? 0 : static_cast<int>(fmin(fmax(rounded(x), -0x1p31), 0x1p31 - 1)); \
  }                                                                                      \
  inline int __float2int_##suffix(float x) { return __double2int_##suffix(x); }          \
  inline unsigned __float2uint_##suffix(float x) {                                       \
    return static_cast<unsigned>(fmin(fmax(rounded(x), 0), 0x1p32 - 1));                 \
  }
GRIDLENS_ROUNDING(rn, rint)
GRIDLENS_ROUNDING(rz, trunc)
GRIDLENS_ROUNDING(ru, ceil)
GRIDLENS_ROUNDING(rd, floor)

inline int __mul24(int a, int b) { return a * b; }
inline unsigned __umul24(unsigned a, unsigned b) { return a * b; }
inline int __mulhi(int a, int b) { return static_cast<int>(1LL * a * b >> 32); }
inline unsigned __umulhi(unsigned a, unsigned b) {
  return static_cast<unsigned>(1ULL * a * b >> 32);
}
inline unsigned __sad(int a, int b, unsigned sum) {
  return sum + static_cast<unsigned>(abs(a - b));
}
inline unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + max(a, b) - min(a, b); }
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline int __clz(unsigned x) { return x == 0 ? 32 : __builtin_clz(x); }
inline int __clzll(unsigned long long x) { return x == 0 ? 64 : __builtin_clzll(x); }

inline unsigned __brev(unsigned x) {
  unsigned result = 0;
  for (unsigned i = 0; i < 32; ++i) result |= (x >> i & 1) << (31 - i);
  return result;
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned choice) {
  const unsigned long long both = (1ULL * high << 32) | low;
  unsigned result = 0;
  for (unsigned i = 0; i < 4; ++i) {
    result |= static_cast<unsigned>(both >> (8 * (choice >> (4 * i) & 7)) & 255) << (8 * i);
  }
  return result;
}

}  // namespace gridlens_sim

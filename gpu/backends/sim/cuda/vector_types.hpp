// CUDA's vector types. The namespace keeps all these headers' names apart from the real CUDA's,
// which gridlens links too.
#pragma once

inline namespace gridlens_sim {

#define GRIDLENS_VECTORS(name, T)                                               \
  struct name##1 { T x; };                                                      \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                            \
  struct name##3 { T x, y, z; };                                                \
  struct alignas(sizeof(T) < 8 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  inline name##1 make_##name##1(T x) { return {x}; }                            \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }                    \
  inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }            \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
GRIDLENS_VECTORS(char, signed char)
GRIDLENS_VECTORS(uchar, unsigned char)
GRIDLENS_VECTORS(short, short)
GRIDLENS_VECTORS(ushort, unsigned short)
GRIDLENS_VECTORS(int, int)
GRIDLENS_VECTORS(uint, unsigned)
GRIDLENS_VECTORS(long, long)
GRIDLENS_VECTORS(ulong, unsigned long)
GRIDLENS_VECTORS(longlong, long long)
GRIDLENS_VECTORS(ulonglong, unsigned long long)
GRIDLENS_VECTORS(float, float)
GRIDLENS_VECTORS(double, double)
#undef GRIDLENS_VECTORS

struct dim3 {
  constexpr dim3(unsigned across = 1, unsigned down = 1, unsigned deep = 1)
      : x(across), y(down), z(deep) {}
  constexpr dim3(uint3 other) : x(other.x), y(other.y), z(other.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
  unsigned x, y, z;
};

}  // namespace gridlens_sim

// Kernels as students write them: right ones, from which the tests make wrong ones.
#pragma once

#include <stdexcept>
#include <string>

namespace gridlens::student {

/// The body begins on line 4.
inline std::string kernel(const std::string& body) {
  return "__global__ void filter(const uchar4* in, uchar4* out, int width, int height, int radius) "
         "{\n"
         "  int x = blockIdx.x * blockDim.x + threadIdx.x;\n"
         "  int y = blockIdx.y * blockDim.y + threadIdx.y;\n" +
         body + "\n}\n";
}

/// The body begins on line 5.
inline std::string bounded(const std::string& body) {
  return kernel("  if (x >= width || y >= height) return;\n" + body);
}

inline std::string changed(std::string text, const std::string& from, const std::string& to) {
  const std::size_t found = text.find(from);
  if (found == std::string::npos) throw std::logic_error("the kernel has no " + from);
  return text.replace(found, from.size(), to);
}

inline std::string copy() { return bounded("  out[y * width + x] = in[y * width + x];"); }

inline std::string remove_red() {
  return bounded(R"(  uchar4 p = in[y * width + x];
  p.x = 0;
  out[y * width + x] = p;)");
}

inline std::string grey() {
  return bounded(R"(  uchar4 p = in[y * width + x];
  unsigned char v = 0.299f * p.x + 0.587f * p.y + 0.114f * p.z;
  out[y * width + x] = make_uchar4(v, v, v, p.w);)");
}

inline std::string blur() {
  return bounded(R"(  int r = 0, g = 0, b = 0;
  int n = 0;
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      int u = x + dx, v = y + dy;
      if (u < 0 || u >= width || v < 0 || v >= height) continue;
      uchar4 p = in[v * width + u];
      r += p.x, g += p.y, b += p.z, ++n;
    }
  }
  out[y * width + x] = make_uchar4(r / n, g / n, b / n, 255);)");
}

inline std::string transpose() { return bounded("  out[x * height + y] = in[y * width + x];"); }

inline std::string tiled_transpose() {
  return kernel(R"(  __shared__ uchar4 tile[32][33];
  if (x < width && y < height) tile[threadIdx.y][threadIdx.x] = in[y * width + x];
  __syncthreads();
  int u = blockIdx.y * blockDim.y + threadIdx.x;
  int v = blockIdx.x * blockDim.x + threadIdx.y;
  if (u < height && v < width) out[v * height + u] = tile[threadIdx.x][threadIdx.y];)");
}

inline std::string pool() {
  return kernel(R"(  int across = (width + radius - 1) / radius;
  if (x >= across || y * radius >= height) return;
  int r = 0, g = 0, b = 0;
  int n = 0;
  for (int v = y * radius; v < min((y + 1) * radius, height); ++v) {
    for (int u = x * radius; u < min((x + 1) * radius, width); ++u) {
      uchar4 p = in[v * width + u];
      r += p.x, g += p.y, b += p.z, ++n;
    }
  }
  out[y * across + x] = make_uchar4(r / n, g / n, b / n, 255);)");
}

/// A copy, by way of each kind of memory and of a function that cannot know which it is given.
inline std::string with_every_memory() {
  return R"(__device__ int ones[4] = {1, 1, 1, 1};
__constant__ int twos[4] = {2, 2, 2, 2};
__device__ int calls;
__device__ __attribute__((noinline)) int last(const int* from, int i) {
  return i > 3 ? last(from, i - 4) + from[0] - from[1] : from[i];
}
)" + kernel(R"(  __shared__ int threes[4];
  int fours[4] = {4, 4, 4, 4};
  fours[y & 3] = 2 * twos[x & 3];
  if (threadIdx.y == 0 && threadIdx.x < 4) threes[threadIdx.x] = 3;
  __syncthreads();
  atomicAdd(&calls, 1);
  int i = x & 7;
  int ten = last(ones, i) + last(twos, i) + last(threes, i) + last(fours, i);
  int six = ones[x & 3] + threes[y & 3] + fours[x & 3] - 2;
  if (ten + six != 16) printf("%d and %d\n", ten, six);
  if (x < width && y < height) out[y * width + x] = in[y * width + x];)");
}

/// It ends by itself after three to six seconds, on a GPU and in the simulator.
inline std::string slow() {
  return bounded(R"(  long long start = clock64();
  while (x + y == 0 && clock64() - start < 6000000000LL) {}
  out[y * width + x] = in[y * width + x];)");
}

}  // namespace gridlens::student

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

/// It goes before a kernel. The sum is `r`, `g` and `b`, and the centre's alpha `a`.
inline constexpr const char* kConvolving = R"(__constant__ float weights[5][5] = {
    {0, -1, -2, 0, 0}, {-1, -2, -1, 1, 0}, {-3, -1, 11, 3, 2}, {0, 1, 2, 3, 1}, {0, 0, 1, 2, 0}};
__device__ int clamped(float sum) { return min(max(int(sum / 16), 0), 255); }
)";

inline std::string convolve() {
  return kConvolving + bounded(R"(  float r = 0, g = 0, b = 0;
  for (int j = 0; j < 5; ++j) {
    for (int i = 0; i < 5; ++i) {
      int u = x + i - 2, v = y + j - 2;
      if (u < 0 || u >= width || v < 0 || v >= height) continue;
      uchar4 p = in[v * width + u];
      float w = weights[j][i];
      r += w * p.x, g += w * p.y, b += w * p.z;
    }
  }
  out[y * width + x] = make_uchar4(clamped(r), clamped(g), clamped(b), in[y * width + x].w);)");
}

/// Fills `tile`, with zeros outside the picture, and ends the threads that have no pixel.
inline constexpr const char* kLoadingATile = R"(  __shared__ uchar4 tile[48][48];
  for (int j = threadIdx.y; j < 16 + 2 * radius; j += 16) {
    for (int i = threadIdx.x; i < 16 + 2 * radius; i += 16) {
      int u = blockIdx.x * 16 + i - radius, v = blockIdx.y * 16 + j - radius;
      bool there = u >= 0 && u < width && v >= 0 && v < height;
      tile[j][i] = there ? in[v * width + u] : make_uchar4(0, 0, 0, 0);
    }
  }
  __syncthreads();
  if (x >= width || y >= height) return;
)";

/// A kernel that reads its window from `in`, made to read it from a tile.
inline std::string through_a_tile(const std::string& plain) {
  return changed(changed(plain, "p = in[v * width + u]",
                         "p = tile[threadIdx.y + v - y + radius][threadIdx.x + u - x + radius]"),
                 "  if (x >= width || y >= height) return;\n", kLoadingATile);
}

inline std::string histogram() {
  return R"(__global__ void histogram(const unsigned char* grey, unsigned* bins, int n) {
  __shared__ unsigned own[256];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  own[t] = 0;
  __syncthreads();  // cleared
  if (i < n) atomicAdd(&own[grey[i]], 1);
  __syncthreads();  // counted
  atomicAdd(&bins[t], own[t]);
})";
}

inline std::string reduce() {
  return R"(__global__ void reduce(const unsigned char* grey, unsigned long long* sum, int n) {
  __shared__ unsigned part[256];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  part[t] = i < n ? grey[i] : 0;
  for (int stride = 128; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride) part[t] += part[t + stride];
  }
  if (t == 0) atomicAdd(sum, (unsigned long long)part[0]);
})";
}

inline std::string scan() {
  return R"(__global__ void scan(const unsigned* in, unsigned* out, int n) {
  __shared__ unsigned sums[256];
  int t = threadIdx.x;
  sums[t] = t < n ? in[t] : 0;
  for (int stride = 1; stride < 256; stride *= 2) {
    __syncthreads();
    unsigned before = t >= stride ? sums[t - stride] : 0;
    __syncthreads();  // read
    sums[t] += before;
  }
  if (t < n) out[t] = sums[t];
})";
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

// Whole programs in the styles of a course, each with what it prints when nvcc builds it for a GPU.
#pragma once

#include <array>

namespace gridlens::student {

struct Program {
  const char* name;
  const char* source;
  const char* output;
};

/// "course.h", which each of them includes.
inline constexpr const char* kCourseHeader = R"(#pragma once
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>
#include <vector>
#define CHECK(call) do { cudaError_t e = (call); \
  if (e != cudaSuccess) { printf("%s\n", cudaGetErrorString(e)); exit(7); } } while (0)
template <class T> std::vector<T> noise(int n) {
  std::vector<T> all(n);
  unsigned seed = 1;
  for (T& value : all) value = (seed = seed * 1664525u + 1013904223u) >> 24;
  return all;
}
template <class T> T* upload(const std::vector<T>& from) {
  T* to;
  CHECK(cudaMalloc((void**)&to, from.size() * sizeof(T)));
  CHECK(cudaMemcpy(to, from.data(), from.size() * sizeof(T), cudaMemcpyHostToDevice));
  return to;
}
template <class T> void print_hash(T* device, int n) {
  std::vector<unsigned char> bytes(n * sizeof(T));
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(bytes.data(), device, bytes.size(), cudaMemcpyDeviceToHost));
  unsigned hash = 2166136261u;
  for (unsigned char byte : bytes) hash = (hash ^ byte) * 16777619u;
  printf("%08x\n", hash);
  CHECK(cudaFree(device));
}
)";

inline constexpr std::array kPrograms{Program{"textbook", R"(#include "course.h"
__global__ void colorToGray(unsigned char* Pout, unsigned char* Pin, int width, int height) {
  int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col < width && row < height) {
    int at = row * width + col;
    Pout[at] = 0.21f * Pin[3 * at] + 0.71f * Pin[3 * at + 1] + 0.07f * Pin[3 * at + 2];
  }
}
__global__ void blur(unsigned char* in, unsigned char* out, int w, int h) {
  int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col >= w || row >= h) return;
  int sum = 0, count = 0;
  for (int r = row - 1; r <= row + 1; ++r)
    for (int c = col - 1; c <= col + 1; ++c)
      if (r >= 0 && r < h && c >= 0 && c < w) sum += in[r * w + c], ++count;
  out[row * w + col] = sum / count;
}
int main() {
  const int w = 200, h = 150;
  unsigned char *colour = upload(noise<unsigned char>(3 * w * h)), *grey, *soft;
  CHECK(cudaMalloc(&grey, w * h));
  CHECK(cudaMalloc(&soft, w * h));
  dim3 block(16, 16), grid(ceil(w / 16.0), ceil(h / 16.0));
  colorToGray<<<grid, block>>>(grey, colour, w, h);
  blur<<<grid, block>>>(grey, soft, w, h);
  print_hash(grey, w * h);
  print_hash(soft, w * h);
})",
                                              "44cfaeca\n6541bd6f\n"},
                                      Program{"constant_and_dynamic", R"(#include "course.h"
__constant__ float mask[5];
template <class T, int kRadius>
__global__ void convolve(const T* __restrict__ in, T* out, int n) {
  extern __shared__ float tile[];
  int first = blockIdx.x * blockDim.x, i = first + threadIdx.x;
  for (int t = threadIdx.x; t < blockDim.x + 2 * kRadius; t += blockDim.x) {
    int from = first + t - kRadius;
    tile[t] = from >= 0 && from < n ? in[from] : 0;
  }
  __syncthreads();
  float sum = 0;
#pragma unroll
  for (int k = 0; k <= 2 * kRadius; ++k) sum += mask[k] * tile[threadIdx.x + k];
  if (i < n) out[i] = sum;
}
int main() {
  const float weights[] = {0.1f, 0.2f, 0.4f, 0.2f, 0.1f};
  CHECK(cudaMemcpyToSymbol(mask, weights, sizeof weights));
  float *in = upload(noise<float>(1000)), *out = upload(noise<float>(1000));
  convolve<float, 2><<<8, 128, 132 * sizeof(float)>>>(in, out, 1000);
  print_hash(out, 1000);
})",
                                              "887683ed\n"},
                                      Program{"atomics", R"(#include "course.h"
__device__ int largest;
__global__ void histogram(const unsigned char* in, int n, unsigned* bins, float* total) {
  __shared__ unsigned own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    atomicAdd(&own[in[i]], 1);
    atomicMax(&largest, in[i] * (i % 7));
    atomicAdd(total, 1.f);
  }
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}
int main() {
  unsigned* bins;
  float* total;
  CHECK(cudaMalloc(&bins, 1024));
  CHECK(cudaMemset(bins, 0, 1024));
  CHECK(cudaMallocManaged(&total, 4));
  *total = 0;
  histogram<<<80, 256>>>(upload(noise<unsigned char>(50000)), 50000, bins, total);
  CHECK(cudaDeviceSynchronize());
  int most;
  CHECK(cudaMemcpyFromSymbol(&most, largest, 4));
  printf("%g %d\n", *total, most);
  print_hash(bins, 256);
})",
                                              "50000 1530\n32b9786f\n"},
                                      Program{"warps", R"(#include "course.h"
__global__ void mix(int* values) {
  __shared__ int turned[96];
  int t = threadIdx.x, v = values[t], sum = v;
  for (int by = 16; by > 0; by /= 2) sum += __shfl_down_sync(~0u, sum, by);
  turned[t ^ 31] = v;
  __syncwarp();
  unsigned odd = __ballot_sync(~0u, v & 1);
  if (v & 1) v += __shfl_sync(odd, v, __ffs(odd) - 1);
  values[t] = sum + 3 * turned[t] + 5 * v + __popc(odd) + __any_sync(~0u, v > 500) +
              2 * __all_sync(~0u, v > 9) + 7 * __shfl_up_sync(~0u, v, 3, 8) +
              11 * __shfl_xor_sync(~0u, v, 5) + __match_any_sync(~0u, v % 3) % 1000;
}
int main() {
  int* values = upload(noise<int>(96));
  mix<<<1, 96>>>(values);
  print_hash(values, 96);
})",
                                              "715be60f\n"},
                                      Program{"groups", R"(#include "course.h"
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;
__device__ int sum_of(cg::thread_group group, int* room, int value) {
  for (int half = group.size() / 2; half > 0; half /= 2) {
    room[group.thread_rank()] = value;
    group.sync();
    if (group.thread_rank() < half) value += room[group.thread_rank() + half];
    group.sync();
  }
  return value;
}
__global__ void sums(int* values) {
  __shared__ int room[128];
  cg::thread_block block = cg::this_thread_block();
  auto tile = cg::tiled_partition<16>(block);
  int& v = values[block.group_index().x * block.size() + block.thread_rank()];
  v = sum_of(block, room, v) + 3 * cg::reduce(tile, v, cg::plus<int>()) + tile.shfl_down(v, 2);
}
int main() {
  int* values = upload(noise<int>(384));
  sums<<<3, dim3(32, 4)>>>(values);
  print_hash(values, 384);
})",
                                              "ff158f91\n"},
                                      Program{"three_dimensions", R"(#include "course.h"
struct Cell { float heat; short x, y; };
__host__ __device__ Cell cell_of(const float* at, int n, int x, int y) {
  float sum = 0;
  for (int step = 1; step <= n * n; step *= n) sum += at[step] + at[-step];
  return {sum / 6, short(x), short(y)};
}
__global__ void stencil(const float* in, Cell* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y,
      z = blockIdx.z * blockDim.z + threadIdx.z, i = (z * n + y) * n + x;
  if (min(x, min(y, z)) > 0 && max(x, max(y, z)) < n - 1) out[i] = cell_of(in + i, n, x, y);
  if (x == 9 && y == 5 && z == 3) printf("block %d %d %d\n", blockIdx.x, blockIdx.y, blockIdx.z);
}
int main() {
  Cell* out = upload(std::vector<Cell>(8000));
  stencil<<<dim3(3, 5, 10), dim3(8, 4, 2)>>>(upload(noise<float>(8000)), out, 20);
  CHECK(cudaDeviceSynchronize());
  print_hash(out, 8000);
})",
                                              "block 1 1 1\n2bd9b806\n"}};

}  // namespace gridlens::student

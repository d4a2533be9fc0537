// The principal axis: a parallel reduction of the colours' sums and products, and grey along it.

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "gpu/filters/common/float_tiles.cuh"
#include "gpu/filters/grey/grey.hpp"
#include "gpu/filters/grey/principal_axis.hpp"

namespace gridlens {
namespace {

using filters::grey::kMomentRows;

/// What lies at PassMemory::statistics. Between runs, all but the axis is zero.
struct AxisMemory {
  Axis axis;
  Moments sums;
  u32 blocks_done;
};

static_assert(sizeof(AxisMemory) <= kStatisticsBytes);

constexpr int kMoments = std::tuple_size_v<Moments>;

/// From a thread's sums to its warp's, its block's and the picture's. The block that is last to
/// add its own finds the axis, and clears the sums for the next run.
template <class Sum>
__device__ void reduce_moments(const std::array<Sum, kMoments>& own, AxisMemory* memory) {
  namespace cg = cooperative_groups;
  const auto warp = cg::tiled_partition<kWarpSize>(cg::this_thread_block());
  const int lane = threadIdx.x;  // Each row of the block is a warp.
  auto* const by_warp = shared_memory<Sum[kMoments]>();
#pragma unroll
  for (int i = 0; i < kMoments; ++i) {
    const Sum sum = cg::reduce(warp, own[i], cg::plus<Sum>());
    if (lane == 0) by_warp[threadIdx.y][i] = sum;
  }
  cg::thread_block::sync();
  if (threadIdx.y != 0) return;

  if (lane < kMoments) {
    Sum sum = 0;
    for (int w = 0; w < kFloatThreads / kWarpSize; ++w) sum += by_warp[w][lane];
    atomicAdd(&memory->sums[lane], static_cast<double>(sum));
  }
  __threadfence();
  cg::sync(warp);
  const u32 last = gridDim.x * gridDim.y - 1;
  if (lane != 0 || atomicInc(&memory->blocks_done, last) != last) return;
  __threadfence();
  Moments sums{};
  for (int i = 0; i < kMoments; ++i) sums[i] = __ldcg(&memory->sums[i]);
  memory->sums = {};
  memory->axis = principal_axis(sums);
}

// A quad is turned into a word for each channel, so that one dot product gives four pixels' sum.
__global__ void __launch_bounds__(kFloatThreads)
    byte_moments(View<const u32> in, u32 mask, AxisMemory* memory) {
  const int x = (blockIdx.x * blockDim.x + threadIdx.x) * kQuad;
  const int y = (blockIdx.y * blockDim.y + threadIdx.y) * kMomentRows;
  uint4 quads[kMomentRows]{};
#pragma unroll
  for (int i = 0; i < kMomentRows; ++i) {
    if (in.contains(x, y + i)) quads[i] = *reinterpret_cast<const uint4*>(&in(x, y + i));
  }
  constexpr u32 kOnes = 0x01010101;
  const u32 inside = x + kQuad <= in.width ? ~0U : (1U << 8 * (in.width % kQuad)) - 1;
  std::array<u32, kMoments> sums{};
#pragma unroll
  for (const uint4& q : quads) {
    const u32 red_green[] = {__byte_perm(q.x, q.y, 0x5140), __byte_perm(q.z, q.w, 0x5140)};
    const u32 blue_alpha[] = {__byte_perm(q.x, q.y, 0x7362), __byte_perm(q.z, q.w, 0x7362)};
    const u32 counts = __vcmpne4(__byte_perm(blue_alpha[0], blue_alpha[1], 0x7632), 0) & inside;
    const u32 v[] = {
        __byte_perm(red_green[0], red_green[1], 0x5410) & counts & __byte_perm(mask, 0, 0x0000),
        __byte_perm(red_green[0], red_green[1], 0x7632) & counts & __byte_perm(mask, 0, 0x1111),
        __byte_perm(blue_alpha[0], blue_alpha[1], 0x5410) & counts & __byte_perm(mask, 0, 0x2222)};
    sums[0] = __dp4a(counts & kOnes, kOnes, sums[0]);
#pragma unroll
    for (int c = 0; c < 3; ++c) {
      sums[1 + c] = __dp4a(v[c], kOnes, sums[1 + c]);
      sums[4 + c] = __dp4a(v[c], v[c], sums[4 + c]);
      sums[7 + c] = __dp4a(v[c], v[(c + 1) % 3], sums[7 + c]);
    }
  }
  reduce_moments(sums, memory);
}

template <class Pixel>
__global__ void __launch_bounds__(kFloatThreads)
    float_moments(View<const Pixel> in, u32 mask, AxisMemory* memory) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = (blockIdx.y * blockDim.y + threadIdx.y) * kMomentRows;
  Pixel pixels[kMomentRows]{};
#pragma unroll
  for (int i = 0; i < kMomentRows; ++i) {
    if (in.contains(x, y + i)) pixels[i] = in(x, y + i);
  }
  Moments sums{};
#pragma unroll
  for (const Pixel& pixel : pixels) add_moments(sums, kept_channels(widened(pixel), mask));
  reduce_moments(sums, memory);
}

__global__ void __launch_bounds__(kFloatThreads)
    grey_on_axis(View<const u32> in, Output<u32> out, u32 mask, Rounding rounding,
                 const Axis* axis) {
  const int x = (blockIdx.x * blockDim.x + threadIdx.x) * kQuad;
  const int y = (blockIdx.y * blockDim.y + threadIdx.y) * kFloatRows;
  Quad<u32> quads[kFloatRows];
#pragma unroll
  for (int i = 0; i < kFloatRows; ++i) quads[i] = load_quad(in, x, y + i);
  const Colour weights = kept_channels(byte_weights(*axis, rounding), mask);
#pragma unroll
  for (int i = 0; i < kFloatRows; ++i) {
#pragma unroll
    for (u32& pixel : quads[i].item) {
      float value = weights[3];
      for (int c = 0; c < 3; ++c) {
        value += weights[c] * (__uint_as_float(__byte_perm(pixel, kIntegerShiftBits, 0x7440 + c)) -
                               kIntegerShift);
      }
      pixel = __byte_perm(__float_as_uint(fminf(fmaxf(value, 0.F), 255.F) + kIntegerShift), pixel,
                          0x7000);
    }
    out.store(x, y + i, quads[i]);
  }
}

template <class Pixel>
__global__ void floats_on_axis(View<const Pixel> in, Target<Pixel> out, u32 mask,
                               const Axis* found) {
  const Axis axis = *found;
  map_pixels(in, out,
             [&](Pixel pixel) { return narrowed<Pixel>(grey_along(widened(pixel), mask, axis)); });
}

}  // namespace

CudaCall filters::grey::cuda_kernel(const Pass& pass, const PassMemory& memory) {
  auto* const sums = static_cast<AxisMemory*>(memory.statistics);
  const auto* const axis = static_cast<const Axis*>(memory.statistics);
  const u32 mask = pass.point.mask;
  if (is_float(pass.in_format)) {
    return with_float_type(pass.in_format, [&]<class Pixel>(Pixel) {
      const auto in = view_as<Pixel>(memory.in, pass.in);
      return pass.prepares
                 ? CudaCall(float_moments<Pixel>, in, mask, sums)
                 : CudaCall(floats_on_axis<Pixel>, in, target_of<Pixel>(pass, memory), mask, axis);
    });
  }
  const auto in = view_as<u32>(memory.in, pass.in);
  return pass.prepares
             ? CudaCall(byte_moments, in, mask, sums)
             : CudaCall(grey_on_axis, in, output_of<u32>(pass, memory), mask, pass.rounding, axis);
}

}  // namespace gridlens

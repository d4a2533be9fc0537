// Pooling, with a PointOp applied as the pixels are loaded.

#include "gpu/filters/common/dividers.cuh"
#include "gpu/filters/common/float_tiles.cuh"
#include "gpu/filters/common/point_function.cuh"
#include "gpu/filters/common/sums.cuh"
#include "gpu/filters/pool/pool.hpp"

namespace gridlens {
namespace {

// Halving: a thread reads 8×2 pixels and writes four, all in its registers.
template <bool Opaque>
__global__ void __launch_bounds__(kPointBlockWidth* kPointBlockHeight)
    halve_tuned(View<const u32> in, Output<u32> out, PointFunction function, RoundingRule rule) {
  using Sums = ColumnSums<u32, Opaque, kQuad>;
  const int x = (blockIdx.x * kPointBlockWidth + threadIdx.x) * kQuad;
  const int y = blockIdx.y * kPointBlockHeight + threadIdx.y;

  // An edge cell that counts its last row or column twice has the same mean.
  Quad<u32> quads[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    quads[i] = load_quad(in, 2 * x + i % 2 * kQuad, min(2 * y + i / 2, in.height - 1));
  }
  function.apply(quads);
  const Divider by_four(4, rule);
  Quad<u32> result;
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    Sums columns;
    columns.add(quads[half]);
    columns.add(quads[2 + half]);
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      const bool paired = 2 * (x + 2 * half + i) + 1 < in.width;
      u32 sums[Sums::kPlanes];
#pragma unroll
      for (int p = 0; p < Sums::kPlanes; ++p) {
        const u32 left = columns.sum[2 * i][p];
        sums[p] = left + (paired ? columns.sum[2 * i + 1][p] : left);
      }
      result[2 * half + i] = mean_pixel<3, Opaque>(sums, by_four, rule);
    }
  }
  out.store(x, y, result);
}

template <class Sums>
__device__ Sums sum_down(View<const u32> in, const PointFunction& function, int x, int top,
                         int height) {
  constexpr int kInFlight = 4;
  Sums columns;
  for (int y = 0; y < height; y += kInFlight) {
    Quad<u32> rows[kInFlight] = {};
#pragma unroll
    for (int i = 0; i < kInFlight; ++i) {
      if (y + i < height) rows[i] = load_quad(in, x, top + y + i);
    }
    function.apply(rows);
#pragma unroll
    for (const Quad<u32>& row : rows) columns.add(row);
  }
  return columns;
}

// Any other cell: each thread sums a quad of columns down one row of cells, then a thread per cell
// adds up that cell's columns from shared memory.
template <bool Opaque>
__global__ void __launch_bounds__(filters::pool::kThreads)
    pool_tuned(View<const u32> in, Output<u32> out, PointFunction function, RoundingRule rule,
               int cell, int cells_per_block) {
  using Sums = ColumnSums<u32, Opaque, kQuad>;
  const int thread = threadIdx.x;
  const int first_cell = blockIdx.x * cells_per_block;
  const int left = first_cell * cell;
  const int top = blockIdx.y * cell;
  const int height = min(cell, in.height - top);

  if (thread * kQuad < cells_per_block * cell) {
    sum_down<Sums>(in, function, left + thread * kQuad, top, height)
        .store(shared_memory<u32>() + thread * kQuad * Sums::kPlanes);
  }
  __syncthreads();

  for (int first = 0; first < cells_per_block; first += filters::pool::kThreads) {
    const int index = first + thread;
    const int width = index < cells_per_block ? min(cell, in.width - left - index * cell) : 0;
    u32 sums[Sums::kPlanes] = {};
    for (int column = 0; column < width; ++column) {
      const auto part = shared_memory<typename Sums::Column>()[index * cell + column];
#pragma unroll
      for (int p = 0; p < Sums::kPlanes; ++p) sums[p] += part[p];
    }
    const u32 pixel = mean_pixel<3, Opaque>(sums, Divider(max(width, 1) * height, rule), rule);
    Quad<u32> quad;
#pragma unroll
    for (int i = 0; i < kQuad; ++i) quad[i] = __shfl_sync(kAllLanes, pixel, i, kQuad);
    if (index % kQuad == 0 && width > 0) out.store(first_cell + index, blockIdx.y, quad);
  }
}

// Floats: some neighbouring lanes share a cell, each with some of its columns.
template <class Pixel>
__global__ void pool_floats(View<const Pixel> in, Target<Pixel> out, Weighting weighting,
                            int cell) {
  const int lanes = filters::pool::lanes_for(cell);
  const int x = (blockIdx.x * blockDim.x + threadIdx.x) / lanes;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int lane = threadIdx.x % lanes;
  const int width = min(cell, in.width - x * cell);
  const int height = min(cell, in.height - y * cell);

  filters::pool::CellSum sum;
  for (int column = lane; column < width; column += lanes) {
#pragma unroll 4
    for (int row = 0; row < height; ++row) {
      sum.add(weighting.term(widened(in(x * cell + column, y * cell + row))));
    }
  }
  for (int distance = lanes / 2; distance > 0; distance /= 2) {
    for (double& part : sum.parts) part += __shfl_xor_sync(kAllLanes, part, distance);
  }
  if (lane != 0) return;
  out.store(x, y, narrowed<Pixel>(weighting.mean(sum.rounded(), all(width * height))));
}

}  // namespace

CudaCall filters::pool::cuda_kernel(const Pass& pass, const PassMemory& memory) {
  const int cell = pass.arguments.as<Values>().cell;
  if (is_float(pass.in_format)) {
    return with_float_type(pass.in_format, [&]<class Pixel>(Pixel) {
      return CudaCall(pool_floats<Pixel>, view_as<Pixel>(memory.in, pass.in),
                      target_of<Pixel>(pass, memory), {pass.opaque, pass.gain}, cell);
    });
  }
  const auto call = [&](auto kernel, auto... more) {
    return CudaCall(kernel, view_as<u32>(memory.in, pass.in), output_of<u32>(pass, memory),
                    PointFunction(pass.point, pass.rounding), RoundingRule(pass.rounding), more...);
  };
  if (cell == 2) return call(pass.opaque ? halve_tuned<true> : halve_tuned<false>);
  return call(pass.opaque ? pool_tuned<true> : pool_tuned<false>, cell,
              pass.launch.tile.width / cell);
}

}  // namespace gridlens

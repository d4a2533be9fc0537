// The transpose at the speed of a copy, with a PointOp applied as the bytes are loaded.

#include "gpu/filters/common/float_tiles.cuh"
#include "gpu/filters/common/point_function.cuh"

namespace gridlens {
namespace {

// Each thread transposes 4×4 pixels in its registers, and the block swaps these patches through
// shared memory, so that both sides move whole rows of the tile. XOR-ing a patch's position with
// its row of patches spreads a column over the banks.
template <class Pixel>
__global__ void __launch_bounds__(kTurnedTile* kTurnedTile / (kQuad * kQuad))
    transpose_tuned(View<const u32> in, Output<Pixel> out, PointFunction function) {
  constexpr int kPatches = kTurnedTile / kQuad;
  auto* const tile = shared_memory<Quad<Pixel>[kPatches]>();
  const int left = blockIdx.x * kTurnedTile;
  const int top = blockIdx.y * kTurnedTile;
  const int across = threadIdx.x;
  const int down = threadIdx.y;

  Quad<u32> patch[kQuad];
#pragma unroll
  for (int i = 0; i < kQuad; ++i) {
    patch[i] = load_quad(in, left + across * kQuad, top + down * kQuad + i);
  }
  function.apply(patch);
#pragma unroll
  for (int i = 0; i < kQuad; ++i) {
    tile[across * kQuad + i][down ^ across] = {
        {narrow<Pixel>(patch[0][i]), narrow<Pixel>(patch[1][i]), narrow<Pixel>(patch[2][i]),
         narrow<Pixel>(patch[3][i])}};
  }
  __syncthreads();
#pragma unroll
  for (int i = 0; i < kQuad; ++i) {
    const int row = down * kQuad + i;
    out.store(top + across * kQuad, left + row, tile[row][across ^ down]);
  }
}

template <class Pixel>
__global__ void transpose_floats(View<const Pixel> in, Target<Pixel> out) {
  auto* const tile = shared_memory<Pixel[kFloatTile + 1]>();
#pragma unroll
  for (int i = 0; i < kFloatRows; ++i) {
    const bool inside = in.contains(tile_column(), tile_row(i));
    tile[row_in_tile(i)][threadIdx.x] = inside ? in(tile_column(), tile_row(i)) : Pixel{};
  }
  __syncthreads();
#pragma unroll
  for (int i = 0; i < kFloatRows; ++i) {
    out.store(blockIdx.y * kFloatTile + threadIdx.x, blockIdx.x * kFloatTile + row_in_tile(i),
              tile[threadIdx.x][row_in_tile(i)]);
  }
}

}  // namespace

CudaCall filters::transpose::cuda_kernel(const Pass& pass, const PassMemory& memory) {
  if (is_float(pass.in_format)) {
    return with_float_type(pass.in_format, [&]<class Pixel>(Pixel) {
      return CudaCall(transpose_floats<Pixel>, view_as<Pixel>(memory.in, pass.in),
                      target_of<Pixel>(pass, memory));
    });
  }
  return for_byte_format(pass.out_format, [&]<class Pixel>(Pixel) {
    return CudaCall(transpose_tuned<Pixel>, view_as<u32>(memory.in, pass.in),
                    output_of<Pixel>(pass, memory), PointFunction(pass.point, pass.rounding));
  });
}

}  // namespace gridlens

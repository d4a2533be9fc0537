// BC1: each thread fits a block in its registers, and writes both the block and its pixels. The
// fit itself is fit-inl.hpp, which the CPU runs too.

#include <array>

#include "gpu/core/pixels/bc1_block.hpp"
#include "gpu/filters/bc1/bc1.hpp"
#include "gpu/filters/common/quads.cuh"

namespace gridlens {
namespace bc1 {
using Real = float;
#include "gpu/filters/bc1/fit-inl.hpp"
}  // namespace bc1

namespace {

__global__ void __launch_bounds__(filters::bc1::kThreads.area())
    encode_bc1(View<const u32> in, Output<u32> out, Bc1Block* blocks) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int left = column * kBc1Side;
  const int top = row * kBc1Side;
  if (!in.contains(left, top)) return;

  bc1::BlockColours colours;
#pragma unroll
  for (int y = 0; y < kBc1Side; ++y) {  // Past the picture's edge, the edge pixel stands in.
    Quad<u32> quad = load_quad(in, left, min(top + y, in.height - 1));
#pragma unroll
    for (int x = 0; x < kBc1Side; ++x) {
      if (x > 0 && left + x >= in.width) quad[x] = quad[x - 1];
      for (int c = 0; c < 3; ++c) colours[kBc1Side * y + x][c] = byte_of(quad[x], c);
    }
  }
  const bc1::Fit fit = bc1::fit_block(colours);
  const Bc1Block block{static_cast<u16>(fit.first), static_cast<u16>(fit.second),
                       static_cast<u32>(fit.low_indices) | static_cast<u32>(fit.high_indices)
                                                               << 16};
  blocks[row * ceil_div(in.width, kBc1Side) + column] = block;

  const auto palette = std::bit_cast<std::array<u32, 4>>(block.palette());
#pragma unroll
  for (int y = 0; y < kBc1Side; ++y) {
    Quad<u32> quad{};
#pragma unroll
    for (int i = 0; i < 4 * kQuad; ++i) {  // An array that is indexed would leave the registers.
      if (block.index(i / 4, y) == i % 4U) quad[i / 4] = palette[i % 4];
    }
    out.store(left, top + y, quad);
  }
}

}  // namespace

CudaCall filters::bc1::cuda_kernel(const Pass& pass, const PassMemory& memory) {
  return CudaCall(encode_bc1, view_as<u32>(memory.in, pass.in), output_of<u32>(pass, memory),
                  static_cast<Bc1Block*>(memory.sums));
}

}  // namespace gridlens

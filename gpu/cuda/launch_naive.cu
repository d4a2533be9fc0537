#include <bit>

#include "gpu/cuda/launchers.hpp"
#include "gpu/kernels/blur.cuh"
#include "gpu/kernels/channels.cuh"
#include "gpu/kernels/grey.cuh"
#include "gpu/kernels/pool.cuh"
#include "gpu/kernels/transpose.cuh"

namespace gridlens {
namespace {

__global__ void fault() { __trap(); }

}  // namespace

void launch_naive(const Pass& pass, const PassMemory& memory, int2 first, Size blocks,
                  cudaStream_t stream) {
  const auto in = view_as<Rgba>(memory.in, pass.in);
  const auto out = view_as<Rgba>(memory.out, pass.out);
  const dim3 grid = to_dim3(blocks);
  const dim3 block = to_dim3(pass.launch.block);

  if (pass.operation == Operation::kBlur) {
    const Rgba black = pass.opaque ? Rgba{0, 0, 0, 255} : Rgba{0, 0, 0, 0};
    blur_naive<<<grid, block, 0, stream>>>(in, out, pass.radius, pass.border, black, pass.rounding,
                                           first);
  } else if (pass.operation == Operation::kPool) {
    pool_naive<<<grid, block, 0, stream>>>(in, out, pass.cell, pass.rounding);
  } else if (pass.operation == Operation::kTranspose) {
    transpose_naive<<<grid, block, 0, stream>>>(in, out);
  } else if (pass.point.grey) {
    grey_naive<<<grid, block, 0, stream>>>(in, out, pass.point, pass.rounding);
  } else {
    channels_naive<<<grid, block, 0, stream>>>(in, out, std::bit_cast<Rgba>(pass.point.mask));
  }
}

void launch_fault(cudaStream_t stream) { fault<<<1, 1, 0, stream>>>(); }

}  // namespace gridlens

#include "gpu/cuda/launchers.hpp"
#include "gpu/kernels/tuned/blur.cuh"

namespace gridlens {
namespace {

template <class Pixel, bool Opaque>
void launch(const Pass& pass, const PassMemory& memory, cudaStream_t stream) {
  const Launch& shape = pass.launch;
  const dim3 grid = to_dim3(shape.grid);
  const dim3 block = to_dim3(shape.block);
  const auto in = view_as<Pixel>(memory.in, pass.in);
  const Size table = band_table_size(pass);

  if (pass.operation == Operation::kBandSums) {
    band_sums_tuned<Pixel, Opaque><<<grid, block, 0, stream>>>(
        in, view_as<u32>(memory.bands, table), shape.tile.height, pass.radius, pass.border);
    return;
  }

  auto kernel = blur_tuned<Pixel, Opaque, u32>;
  if constexpr (!Opaque) {
    if (pass.radius > kMaxNarrowRadius) kernel = blur_tuned<Pixel, Opaque, u64>;
  }
  const RoundingRule rule(pass.rounding);
  const u32 side = (2 * pass.radius) + 1;
  kernel<<<grid, block, shape.shared_bytes, stream>>>(
      in, {view_as<u32>(memory.out, pass.out), memory.surface},
      {pass.radius, pass.border, pass.point.mask, pass.transposes, rule,
       OddDivider(side * side, rule), shape.tile.height, shape.step_rows, shape.bands,
       view_as<const u32>(memory.bands, table)});
}

}  // namespace

Size band_table_size(const Pass& band_sums) {
  const int planes = sum_planes(band_sums.in_format, band_sums.opaque);
  return {round_up(band_sums.in.width, kQuad) * planes, band_sums.launch.grid.height};
}

void launch_tuned_blur(const Pass& pass, const PassMemory& memory, cudaStream_t stream) {
  switch (pass.in_format) {
    case Format::kGrey: launch<u8, true>(pass, memory, stream); break;
    case Format::kGreyAlpha: launch<u16, false>(pass, memory, stream); break;
    case Format::kRgba:
      (pass.opaque ? launch<u32, true> : launch<u32, false>)(pass, memory, stream);
      break;
  }
}

cudaError_t prepare_tuned_blur(const GpuModel& gpu) {
  cudaError_t status = cudaSuccess;
  const auto allow = [&](auto... kernels) {
    constexpr auto kLimit = cudaFuncAttributeMaxDynamicSharedMemorySize;
    return (((status = cudaFuncSetAttribute(kernels, kLimit, gpu.shared_per_block)) == cudaSuccess) && ...);
  };
  allow(blur_tuned<u8, true, u32>, blur_tuned<u16, false, u32>, blur_tuned<u16, false, u64>,
        blur_tuned<u32, true, u32>, blur_tuned<u32, false, u32>, blur_tuned<u32, false, u64>);
  return status;
}

}  // namespace gridlens

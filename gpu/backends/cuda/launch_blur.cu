#include "gpu/backends/cuda/launchers.hpp"
#include "gpu/kernels/tuned/blur.cuh"
#include "gpu/kernels/tuned/grey_blur.cuh"

namespace gridlens {
namespace {

using GreySums = ColumnSums<u8, true, blur_columns(Format::kGrey)>;
using GreyAlphaSums = ColumnSums<u16, false, blur_columns(Format::kGreyAlpha)>;
using PairedSums = ColumnSums<u32, true, blur_columns(Format::kRgba), true>;
using ColourSums = ColumnSums<u32, true, blur_columns(Format::kRgba)>;
using AlphaSums = ColumnSums<u32, false, blur_columns(Format::kRgba)>;

OddDivider by_area(const Pass& pass) {
  const u32 side = (2 * pass.radius) + 1;
  return {side * side, RoundingRule(pass.rounding)};
}

void launch_grey_blur(const Pass& pass, const PassMemory& memory, cudaStream_t stream) {
  const Launch& shape = pass.launch;
  grey_blur_tuned<<<to_dim3(shape.grid), to_dim3(shape.block), shape.shared_bytes, stream>>>(
      view_as<u32>(memory.in, pass.in), {view_as<u32>(memory.out, pass.out), memory.surface},
      {PointFunction(pass.point, pass.rounding), pass.radius, pass.border, pass.transposes,
       RoundingRule(pass.rounding), by_area(pass)});
}

template <class Sums>
void launch(const Pass& pass, const PassMemory& memory, cudaStream_t stream) {
  const Launch& shape = pass.launch;
  const dim3 grid = to_dim3(shape.grid);
  const dim3 block = to_dim3(shape.block);
  const auto in = view_as<typename Sums::Pixel>(memory.in, pass.in);
  const Size table = band_table_size(pass);

  if (pass.operation == Operation::kBandSums) {
    band_sums_tuned<Sums><<<grid, block, 0, stream>>>(in, view_as<u32>(memory.sums, table),
                                                      shape.tile.height, pass.radius, pass.border);
    return;
  }

  auto kernel = blur_tuned<Sums, u32>;
  if constexpr (!Sums::kOpaque) {
    if (pass.radius > kMaxNarrowRadius) kernel = blur_tuned<Sums, u64>;
  }
  kernel<<<grid, block, shape.shared_bytes, stream>>>(
      in, {view_as<u32>(memory.out, pass.out), memory.surface},
      {pass.radius, pass.border, pass.point.mask, pass.transposes, RoundingRule(pass.rounding),
       by_area(pass), shape.tile.height, shape.step_rows, shape.alternates, shape.bands,
       view_as<const u32>(memory.sums, table)});
}

}  // namespace

Size band_table_size(const Pass& band_sums) {
  return {round_up(band_sums.in.width, kQuad) * sum_words(band_sums), band_sums.launch.grid.height};
}

void launch_tuned_blur(const Pass& pass, const PassMemory& memory, cudaStream_t stream) {
  if (pass.point.grey) {
    launch_grey_blur(pass, memory, stream);
  } else if (pass.in_format != Format::kRgba) {
    (pass.opaque ? launch<GreySums> : launch<GreyAlphaSums>)(pass, memory, stream);
  } else if (pass.opaque) {
    (sum_words(pass) == 2 ? launch<PairedSums> : launch<ColourSums>)(pass, memory, stream);
  } else {
    launch<AlphaSums>(pass, memory, stream);
  }
}

cudaError_t prepare_tuned_blur(const GpuModel& gpu) {
  cudaError_t status = cudaSuccess;
  const auto allow = [&](auto... kernels) {
    constexpr auto kLimit = cudaFuncAttributeMaxDynamicSharedMemorySize;
    return (
        ((status = cudaFuncSetAttribute(kernels, kLimit, gpu.shared_per_block)) == cudaSuccess) &&
        ...);
  };
  allow(blur_tuned<GreySums, u32>, blur_tuned<GreyAlphaSums, u32>, blur_tuned<GreyAlphaSums, u64>,
        blur_tuned<PairedSums, u32>, blur_tuned<ColourSums, u32>, blur_tuned<AlphaSums, u32>,
        blur_tuned<AlphaSums, u64>);
  return status;
}

}  // namespace gridlens

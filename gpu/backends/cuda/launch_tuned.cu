#include "gpu/backends/cuda/launchers.hpp"
#include "gpu/kernels/tuned/point.cuh"
#include "gpu/kernels/tuned/pool.cuh"

namespace gridlens {
namespace {

template <class Pixel, class... Extra>
void launch(void (*kernel)(View<const u32>, Output<Pixel>, PointFunction, Extra...),
            const Pass& pass, const PassMemory& memory, cudaStream_t stream, Extra... extra) {
  const Launch& shape = pass.launch;
  kernel<<<to_dim3(shape.grid), to_dim3(shape.block), shape.shared_bytes, stream>>>(
      view_as<u32>(memory.in, pass.in), {view_as<Pixel>(memory.out, pass.out), memory.surface},
      PointFunction(pass.point, pass.rounding), extra...);
}

template <class Pixel>
void launch_point(const Pass& pass, const PassMemory& memory, cudaStream_t stream) {
  launch(pass.transposes ? transpose_tuned<Pixel> : point_tuned<Pixel>, pass, memory, stream);
}

void launch_pool(const Pass& pass, const PassMemory& memory, cudaStream_t stream) {
  const RoundingRule rule(pass.rounding);
  if (pass.cell == 2) {
    launch(pass.opaque ? halve_tuned<true> : halve_tuned<false>, pass, memory, stream, rule);
  } else {
    launch(pass.opaque ? pool_tuned<true> : pool_tuned<false>, pass, memory, stream, rule,
           pass.cell, pass.launch.tile.width / pass.cell);
  }
}

}  // namespace

void launch_tuned(const Pass& pass, const PassMemory& memory, cudaStream_t stream) {
  if (pass.operation == Operation::kPool) {
    launch_pool(pass, memory, stream);
    return;
  }
  switch (pass.out_format) {
    default: launch_point<u32>(pass, memory, stream); break;
    case Format::kGreyAlpha: launch_point<u16>(pass, memory, stream); break;
    case Format::kGrey: launch_point<u8>(pass, memory, stream); break;
  }
}

}  // namespace gridlens

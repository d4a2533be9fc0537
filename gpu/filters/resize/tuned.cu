// Resize and shift: by our own arithmetic, and by the texture unit's.

#include "gpu/filters/common/float_tiles.cuh"
#include "gpu/filters/resize/taps.hpp"

namespace gridlens {
namespace {

/// Doubles are slow on most cards, so a block works out each of its columns and rows once. The
/// table has the columns' first.
template <class Entry, class Function>
__device__ const Entry* tabulate(const SampledAxis& columns, const SampledAxis& rows,
                                 Function entry) {
  auto* const table = shared_memory<Entry>();
  if (threadIdx.y == 0) table[threadIdx.x] = entry(columns, tile_column());
  if (threadIdx.y == 1) {
    table[kFloatTile + threadIdx.x] = entry(rows, blockIdx.y * kFloatTile + threadIdx.x);
  }
  __syncthreads();
  return table;
}

template <class Pixel, Sampler How>
__global__ void sample(View<const Pixel> in, Target<Pixel> out, SampledAxis columns,
                       SampledAxis rows, bool opaque, Rounding rounding) {
  const Taps* const taps = tabulate<Taps>(
      columns, rows, [](const SampledAxis& axis, int index) { return axis.taps(index); });
  const Taps across = taps[threadIdx.x];
#pragma unroll
  for (int i = 0; i < kFloatRows; ++i) {
    const Taps down = taps[kFloatTile + row_in_tile(i)];
    const auto row = [&](int tap) {
      return sampled_across(in, across, down.index[tap], How, opaque);
    };
    const auto mix = [&] {
      return How == Sampler::kLinear ? mixed(row(0), row(1), down.weight)
                                     : sampled_as_texture(in, across, down, opaque);
    };
    const Colour colour =
        How == Sampler::kNearest ? row(0) : Weighting{opaque}.blend(mix(), kFull<Pixel>);
    out.store(tile_column(), tile_row(i), narrowed<Pixel>(colour, rounding));
  }
}

// The texture unit finds the four pixels, applies the border and mixes them, with weights of eight
// bits. It repeats and mirrors only with coordinates from 0 to 1.
template <class Pixel>
__global__ void sample_texture(cudaTextureObject_t texture, Target<Pixel> out, SampledAxis columns,
                               SampledAxis rows, Rounding rounding) {
  const auto* const places = tabulate<float>(columns, rows, [](const SampledAxis& axis, int index) {
    const double u = axis.position(index);
    const bool in_pixels = axis.border == Border::kClamp || axis.border == Border::kZero;
    if (in_pixels) return static_cast<float>(u);
    const double s = u / axis.from;
    return static_cast<float>(s - 2 * rint(s / 2));  // Small, to leave bits for the fraction.
  });
#pragma unroll
  for (int i = 0; i < kFloatRows; ++i) {
    const auto texel =
        tex2D<float4>(texture, places[threadIdx.x], places[kFloatTile + row_in_tile(i)]);
    const Colour colour{texel.x, texel.y, texel.z, 1};
    out.store(tile_column(), tile_row(i), narrowed<Pixel>(colour * kFull<Pixel>, rounding));
  }
}

}  // namespace

CudaCall filters::resize::cuda_kernel(const Pass& pass, const PassMemory& memory) {
  const std::array axes = sampled_axes(pass);
  return with_pixel_type(pass.in_format, [&]<class Pixel>(Pixel) {
    const Target<Pixel> out = target_of<Pixel>(pass, memory);
    if (pass.textured) {
      return CudaCall(sample_texture<Pixel>, memory.texture, out, axes[0], axes[1], pass.rounding);
    }
    const std::array kernels{sample<Pixel, Sampler::kNearest>, sample<Pixel, Sampler::kLinear>,
                             sample<Pixel, Sampler::kHardware>};
    return CudaCall(kernels.at(static_cast<std::size_t>(axes[0].sampler)),
                    view_as<Pixel>(memory.in, pass.in), out, axes[0], axes[1], pass.opaque,
                    pass.rounding);
  });
}

}  // namespace gridlens

// A Remap at the speed of a copy. At 8 bits its curves are a table in shared memory, which a block
// makes while its loads are in flight.
#include "gpu/core/remap.hpp"
#include "gpu/filters/common/codes.cuh"
#include "gpu/filters/common/float_tiles.cuh"

namespace gridlens {
namespace {

template <class Function>
__device__ Colour each_part(Colour c, Function function) {
  return {function(c[0]), function(c[1]), function(c[2]), c[3]};
}
__device__ Colour power(Colour c, float exponent) {
  return each_part(c, [&](float part) { return __powf(part, exponent); });
}
__device__ Colour part_of(Colour c, int channel) { return all(c[channel]); }
__device__ Colour colour_of(float red, float green, float blue) { return {red, green, blue, 1}; }

#include "gpu/filters/common/remap/curves-inl.hpp"

constexpr int kCodes = 256;

/// What an earlier pass has measured.
struct Measured {
  const void* statistics;
  const void* table;
};

enum class Recolouring : u8 { kNone, kTable, kTableAndSaturation };

/// A thread's 4×4 pixels: `along` and `across` count along the input's rows and across them, within
/// a part of it of that size. Its quads are aligned only for some widths and crops.
__device__ void load_patch(Quad<u32> (&patch)[kQuad], View<const u32> in, const Remap& remap,
                           int along, int across, Size size) {
  const int x = remap.origin.x + remap.step.x * along;
  const int first = remap.step.x > 0 ? x : x - (kQuad - 1);
  const auto row = [&](int i) {
    return remap.origin.y + remap.step.y * min(across + i, size.height - 1);
  };
  if (first % kQuad == 0 && first >= 0) {
#pragma unroll
    for (int i = 0; i < kQuad; ++i) patch[i] = load_quad(in, first, row(i));
    if (remap.step.x > 0) return;
#pragma unroll
    for (Quad<u32>& quad : patch) quad = {{quad[3], quad[2], quad[1], quad[0]}};
  } else {
#pragma unroll
    for (int i = 0; i < kQuad * kQuad; ++i) {
      patch[i / kQuad][i % kQuad] = __ldg(&in(
          remap.origin.x + remap.step.x * min(along + i % kQuad, size.width - 1), row(i / kQuad)));
    }
  }
}

template <Recolouring How>
__device__ void recolour(Quad<u32> (&patch)[kQuad], const Remap& remap, Rounding rounding,
                         Measured measured) {
  // A table of bytes has two words in each bank, where one of floats has eight.
  using Entry = std::conditional_t<How == Recolouring::kTable, u8, float>;
  auto* const table = shared_memory<Entry[kCodes]>();
  const int code = threadIdx.y * blockDim.x + threadIdx.x;
  const Colour entry = table_entry(all(static_cast<float>(code)), remap, rounding,
                                   measured.statistics, measured.table);
#pragma unroll
  for (int c = 0; c < 3; ++c) table[c][code] = static_cast<Entry>(entry[c]);
  __syncthreads();
  const float saturation = remap.saturation();
  const CodeRounder rounder(rounding);
#pragma unroll
  for (int i = 0; i < kQuad * kQuad; ++i) {
    u32& pixel = patch[i / kQuad][i % kQuad];
    const auto looked_up = [&](int c) { return table[c][byte_of(pixel, c)]; };
    if constexpr (How == Recolouring::kTable) {
      pixel = pixel_of(looked_up(0), looked_up(1), looked_up(2), pixel);
    } else {
      pixel = rounder(saturated({looked_up(0), looked_up(1), looked_up(2), 0}, saturation), pixel);
    }
  }
}

// To transpose, each thread turns its patch in registers, and the block swaps the patches through
// shared memory. XOR-ing a patch's position with its row spreads a column over the banks.
template <bool Transposed, Recolouring How>
__global__ void __launch_bounds__(kCodes)
    remap_tuned(View<const u32> in, Output<u32> out, const __grid_constant__ Remap remap,
                Rounding rounding, Measured measured) {
  const int left = blockIdx.x * blockDim.x * kQuad;
  const int top = blockIdx.y * blockDim.y * kQuad;
  const int across = threadIdx.x;
  const int down = threadIdx.y;
  const Size size{out.view.width, out.view.height};
  Quad<u32> patch[kQuad];
  load_patch(patch, in, remap, (Transposed ? top : left) + across * kQuad,
             (Transposed ? left : top) + down * kQuad, Transposed ? size.transposed() : size);
  if constexpr (How != Recolouring::kNone) recolour<How>(patch, remap, rounding, measured);
  if constexpr (Transposed) {
    auto* const tile = reinterpret_cast<Quad<u32>(*)[kTurnedTile / kQuad]>(
        shared_memory<float>() + (How == Recolouring::kNone ? 0 : 3 * kCodes));
#pragma unroll
    for (int i = 0; i < kQuad; ++i) {
      tile[across * kQuad + i][down ^ across] = {
          {patch[0][i], patch[1][i], patch[2][i], patch[3][i]}};
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < kQuad; ++i) patch[i] = tile[down * kQuad + i][across ^ down];
  }
#pragma unroll
  for (int i = 0; i < kQuad; ++i) {
    out.store(left + across * kQuad, top + down * kQuad + i, patch[i]);
  }
}

template <class Pixel>
__global__ void remap_floats(View<const Pixel> in, Target<Pixel> out,
                             const __grid_constant__ Remap remap, bool light, Measured measured) {
  Pixel pixels[kFloatRows]{};
#pragma unroll
  for (int i = 0; i < kFloatRows; ++i) {
    const Index from = remap.source(tile_column(), tile_row(i));
    if (out.view.contains(tile_column(), tile_row(i))) pixels[i] = in(from.x, from.y);
  }
  const Curve curve = resolved(remap.curves[0], measured.statistics);
#pragma unroll
  for (int i = 0; i < kFloatRows; ++i) {
    if (remap.curve_count > 0) {
      pixels[i] = narrowed<Pixel>(recoloured(widened(pixels[i]), curve, light, measured.table));
    }
    out.store(tile_column(), tile_row(i), pixels[i]);
  }
}

template <bool Transposed>
auto kernel_for(const Remap& remap) {
  if (remap.curve_count == 0) return remap_tuned<Transposed, Recolouring::kNone>;
  return remap.saturation() == 1 ? remap_tuned<Transposed, Recolouring::kTable>
                                 : remap_tuned<Transposed, Recolouring::kTableAndSaturation>;
}

}  // namespace

CudaCall filters::common::remap_cuda_kernel(const Pass& pass, const PassMemory& memory) {
  const auto& remap = pass.arguments.as<Remap>();
  const Measured measured{memory.statistics, memory.sums};
  if (is_float(pass.in_format)) {
    return with_float_type(pass.in_format, [&]<class Pixel>(Pixel) {
      return CudaCall(remap_floats<Pixel>, view_as<Pixel>(memory.in, pass.in),
                      target_of<Pixel>(pass, memory), remap, pass.light, measured);
    });
  }
  return CudaCall(remap.transposed ? kernel_for<true>(remap) : kernel_for<false>(remap),
                  view_as<u32>(memory.in, pass.in), output_of<u32>(pass, memory), remap,
                  pass.rounding, measured);
}

}  // namespace gridlens

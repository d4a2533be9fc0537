#include "gpu/filters/common/stencil/stencil.cuh"
#include "gpu/filters/common/tensor.cuh"
#include "gpu/filters/convolve/convolve.hpp"

namespace gridlens {
namespace {

using namespace filters::convolve;

// So few weights are quicker on the ordinary cores, with the pixels in registers. A byte is taken
// as a denormal, 2^149 times too small.
__global__ void __launch_bounds__(kFloatThreads, 3)
    convolve_3x3(View<const u32> in, Output<u32> out, std::array<float, 9> weights, Border border,
                 CodeRounder rounder) {
  filter_quads<1>(in, out, border, [&](const Patch<1>& patch, PatchResult& result) {
#pragma unroll
    for (int i = 0; i < kPointRows * kQuad; ++i) {
      const int x = i % kQuad;
      const int y = i / kQuad;
      Colour sum{};
#pragma unroll
      for (int k = 0; k < 9 * 3; ++k) {
        sum[k % 3] = fmaf(__uint_as_float(byte_of(patch(x + k / 3 % 3 - 1, y + k / 9 - 1), k % 3)),
                          weights[k / 3], sum[k % 3]);
      }
      result[y][x] = rounder(sum, patch(x, y));
    }
  });
}

/// A warp computes 32×8 pixels at a time. Each column of the matrix is one product on the tensor
/// cores: a band of its weights, times the pixels' rows. A lane holds the neighbours of its quad,
/// so the next column of the matrix only takes other registers. A half is too coarse for a weight,
/// so the band's upper eight rows hold each weight's first bits, and the lower eight the rest.
template <int Radius>
struct TensorConvolution {
  static constexpr int kSide = 2 * Radius + 1;
  static constexpr int kSideQuads = ceil_div(Radius, kQuad);  ///< To each side of a lane's own.
  static constexpr int kRows = 8 + 2 * Radius;
  static constexpr int kProducts = ceil_div(kRows, 16);
  /// Entry i holds the weights of the matrix's rows i − 7 and i − 6: first bits, then the rest.
  using Column = uint2[kRowPairs];

  __device__ static void tabulate(Column* columns, const Square<float>& weights) {
    for (int i = threadIdx.y * kWarpSize + threadIdx.x; i < kSide * kRowPairs;
         i += kTensorTile.width) {
      const auto weight = [&](int row) {
        return row >= 0 && row < kSide ? weights(i / kRowPairs - Radius, row - Radius) : 0;
      };
      const float2 both{weight(i % kRowPairs - 7), weight(i % kRowPairs - 6)};
      const u32 first_bits = two_halves(both.x, both.y);
      const float2 taken = __half22float2(halves_of(first_bits));
      columns[i / kRowPairs][i % kRowPairs] = {first_bits,
                                               two_halves(both.x - taken.x, both.y - taken.y)};
    }
    __syncthreads();
  }

  /// Adds sixteen rows of input, from `first_row` below the top of the outputs' windows.
  __device__ void add_rows(const Neighbourhood& around, const Column* columns, Index corner,
                           int first_row) {
    // In this order of the quads, a store of the results covers neighbouring ones.
    const int x = corner.x + (lane_group() / 2 + lane_group() % 2 * 4) * kQuad;
    const int top = corner.y - Radius;
    // Rows past the last that has a weight are that one again, which costs the cache nothing.
    const auto row = [&](int i) {
      return top + min(first_row + lane_place() * kQuad + i, kRows - 1);
    };
    u32 pixels[kQuad][2 * kSideQuads + 1][kQuad];
    around.read({corner.x - kSideQuads * kQuad, top}, {kWarpSize + 2 * kSideQuads * kQuad, kRows},
                [&](auto load) {
#pragma unroll
                  for (int i = 0; i < kQuad * (2 * kSideQuads + 1); ++i) {
                    load(x + (i / kQuad - kSideQuads) * kQuad, row(i % kQuad),
                         pixels[i % kQuad][i / kQuad]);
                  }
                });
#pragma unroll
    for (int dx = 0; dx < kSide; ++dx) {
      const uint2* const pairs = &columns[dx][first_row + lane_place() * kQuad - lane_group() + 7];
      const uint4 band{pairs[0].x, pairs[0].y, pairs[2].x, pairs[2].y};
#pragma unroll
      for (int i = 0; i < kQuad * 3; ++i) {
        const int column = i / 3 + dx + kSideQuads * kQuad - Radius;
        const auto pair = [&](int k) {
          return Planes<true>::pair(pixels[k][column / kQuad][column % kQuad],
                                    pixels[k + 1][column / kQuad][column % kQuad], i % 3);
        };
        multiply_add(sums[i / 3][i % 3], band, {pair(0), pair(2)});
      }
    }
  }

  Sums sums[kQuad][3]{};
};

template <int Radius>
__global__ void __launch_bounds__(kTensorTile.width)
    convolve_tuned(View<const u32> in, Output<u32> out,
                   const __grid_constant__ Square<float> weights, Border border, bool opaque,
                   CodeRounder rounder) {
  using Convolution = TensorConvolution<Radius>;
  constexpr Size kTile = kTensorTile;
  constexpr Size kHalo = tensor_halo(Radius);
  const Neighbourhood around(in, border, kTile, kHalo);
  auto* const columns = reinterpret_cast<Convolution::Column*>(shared_memory<u8>() +
                                                               neighbourhood_bytes(kTile, kHalo));
  Convolution::tabulate(columns, weights);
  const int left = blockIdx.x * kTile.width + threadIdx.y * kWarpSize;
  const int end = min(static_cast<int>(blockIdx.y + 1) * kTile.height, in.height);
  for (int top = blockIdx.y * kTile.height; top < end; top += 8) {
    Convolution convolution;
#pragma unroll 1
    for (int i = 0; i < Convolution::kProducts; ++i) {
      convolution.add_rows(around, columns, {left, top}, 16 * i);
    }
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const int x = left + half * 16 + lane_place() * kQuad;
      const int y = top + lane_group();
      Quad<u32> quad = opaque ? Quad<u32>{{kSolid, kSolid, kSolid, kSolid}} : load_quad(in, x, y);
#pragma unroll
      for (int j = 0; j < kQuad; ++j) {
        const auto sum = [&](int c) {
          return convolution.sums[j][c][half] + convolution.sums[j][c][half + 2];
        };
        quad[j] = rounder({sum(0), sum(1), sum(2), 0}, quad[j]);
      }
      out.store(x, y, quad);
    }
  }
}

template <class Pixel>
__global__ void __launch_bounds__(kFloatThreads)
    convolve_floats(View<const Pixel> in, Target<Pixel> out,
                    const __grid_constant__ Square<float> weights, int radius, Border border) {
  filter_floats(
      in, out, radius, border, [](Colour c) { return c; },
      [&](auto at) {
        Colour sum{};
        for (int dy = -radius; dy <= radius; ++dy) {
          for (int dx = -radius; dx <= radius; ++dx) {
            // A value with no weight is left out, since 0 × infinity would be NaN.
            if (weights(dx, dy) != 0) sum = sum + at(dx, dy) * weights(dx, dy);
          }
        }
        return sum;
      });
}

}  // namespace

CudaCall filters::convolve::cuda_kernel(const Pass& pass, const PassMemory& memory) {
  const Matrix& matrix = *pass.arguments.as<Values>().matrix;
  Square<float> weights = matrix.weights();
  if (is_float(pass.in_format)) {
    return with_float_type(pass.in_format, [&]<class Pixel>(Pixel) {
      return CudaCall(convolve_floats<Pixel>, view_as<Pixel>(memory.in, pass.in),
                      target_of<Pixel>(pass, memory), weights, matrix.radius(), pass.border);
    });
  }
  const auto in = view_as<u32>(memory.in, pass.in);
  if (matrix.radius() <= 1) {
    std::array<float, 9> nine{};
    for (int i = 0; i < 9; ++i) nine[i] = weights(i % 3 - 1, i / 3 - 1) * 0x1p80F;
    return CudaCall(convolve_3x3, in, output_of<u32>(pass, memory), nine, pass.border,
                    CodeRounder(pass.rounding, 0x1p69F));
  }
  // A power of two brings the largest weight well up in a half's range.
  float largest = 0x1p-40F;
  for (const float weight : weights.numbers) largest = std::max(largest, std::abs(weight));
  const float scale = std::ldexp(kWeightScale, -std::ilogb(largest));
  for (float& weight : weights.numbers) weight *= scale;
  return CudaCall(
      tensor_radius(matrix.radius()) == 4 ? convolve_tuned<4> : convolve_tuned<kMaxRadius>, in,
      output_of<u32>(pass, memory), weights, pass.border, pass.opaque,
      CodeRounder(pass.rounding, 256 * Planes<true>::kToPlain / scale));
}

}  // namespace gridlens

// A narrow Gaussian on the tensor cores, as two products with one banded matrix. A warp walks down
// a strip, sixteen rows at a step. The product along the rows leaves its sums in the very lanes
// that the product down the columns needs them in, so they wait in registers.
#include "gpu/filters/common/stencil/stencil.cuh"
#include "gpu/filters/common/tensor.cuh"
#include "gpu/filters/gaussian/gaussian.hpp"

namespace gridlens {
namespace {

using namespace filters::gaussian;

/// By the distance from the centre.
struct WeightTable {
  float
      weight[kMaxDirectReach + 2];  ///< Times kWeightScale, and each exactly a half. The last is 0.
  float
      beyond[kMaxDirectReach + 2];  ///< The share of the weights that lie further out on one side.
};
static_assert(sizeof(WeightTable) <= kTableBytes);

/// What rounding takes from a weight goes to the next, so that a flat picture stays exactly flat.
WeightTable table_of(const Arguments& arguments) {
  WeightTable table{};
  float carried = 0;
  for (int d = 0; const float weight : arguments.weights()) {
    const float wanted = weight > 0 ? weight * kWeightScale + carried : 0;
    table.weight[d] = __half2float(__float2half_rn(wanted));
    carried = (wanted - table.weight[d]) / (d == 0 ? 2 : 1);
    ++d;
  }
  for (int d = kMaxDirectReach; d >= 0; --d)
    table.beyond[d] = table.beyond[d + 1] + table.weight[d + 1] / kWeightScale;
  return table;
}

/// Fetches a pixel's line into the second-level cache. It takes no register, so it can run far
/// ahead of the loads.
__device__ void prefetch(View<const u32> in, int x, int y) {
  if (in.contains(x, y)) asm volatile("prefetch.global.L2 [%0];" ::"l"(&in(x, y)));
}

struct StripSettings {
  int tile_height;
  int reach;
  Border border;
  float sharpening;
  int steps_ahead;
};

/// `Halo` is 8 or 16.
template <int Halo, bool Opaque>
class Strip {
 public:
  static constexpr int kProducts = 1 + Halo / 8;  ///< Of sixteen terms each, for sixteen outputs.

  __device__ Strip(const WeightTable* table, int left) : table_(table), left_(left) {
    const auto band = [&](int first_term, int upper_output, int lower_output) {
      const auto pair = [&](int term, int output) {
        const auto weight = [&](int input) {
          return table->weight[min(abs(input - Halo - output), kMaxDirectReach + 1)];
        };
        return two_halves(weight(term), weight(term + 1));
      };
      return uint2{pair(first_term, upper_output), pair(first_term, lower_output)};
    };
#pragma unroll
    for (int i = 0; i < kProducts; ++i) {
      const auto joined = [](uint2 a, uint2 b) { return uint4{a.x, a.y, b.x, b.y}; };
      const auto across = [&](int term) {
        return band(16 * i + lane_place() * kQuad + term, output_at(lane_group()),
                    output_at(lane_group() + 8));
      };
      const auto down = [&](int term) {
        return band(16 * i + lane_place() * 2 + term, lane_group(), lane_group() + 8);
      };
      across_[i] = joined(across(0), across(2));
      down_[i] = joined(down(0), down(8));
    }
  }

  __device__ void load(const Neighbourhood& around, int top) {
    around.read({left_ - Halo, top}, {kStripWidth + 2 * Halo, kStepRows}, [&](auto load) {
#pragma unroll
      for (int i = 0; i < 2 * kQuads; ++i)
        load(left_ - Halo + i % kQuads * 16 + lane_place() * kQuad,
             top + i / kQuads * 8 + lane_group(), pixels_[i / kQuads][i % kQuads]);
    });
  }

  /// Sums the rows that are loaded, and forgets the oldest sums.
  __device__ void sum_across() {
#pragma unroll
    for (int i = 0; i < kEighths * kPlanes; ++i) {
#pragma unroll
      for (int age = 0; age + 1 < kProducts; ++age)
        summed_[age][i / kPlanes][i % kPlanes] = summed_[age + 1][i / kPlanes][i % kPlanes];
    }
#pragma unroll
    for (int i = 0; i < kEighths * kPlanes; ++i) {
      const int lower = i / kPlanes / 2;
      const int half = i / kPlanes % 2;
      const int plane = i % kPlanes;
      Sums sums{};
#pragma unroll
      for (int k = 0; k < kProducts; ++k) {
        const u32(&quad)[kQuad] = pixels_[lower][half + k];
        multiply_add(sums, across_[k],
                     {Planes<Opaque>::pair(quad[0], quad[1], plane),
                      Planes<Opaque>::pair(quad[2], quad[3], plane)});
      }
      summed_[kProducts - 1][2 * half][plane][lower] = two_halves(sums[0], sums[1]);
      summed_[kProducts - 1][2 * half + 1][plane][lower] = two_halves(sums[2], sums[3]);
    }
  }

  /// Sums down the columns, and writes sixteen rows.
  template <bool Plain>
  __device__ void write(View<const u32> in, const Output<u32>& out, int top,
                        const StripSettings& settings) const {
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const int x = left_ + half * 16 + lane_place() * kQuad;
      Quad<u32> quads[2]{};
      if (!Plain && settings.sharpening != 0) {
        for (int lower = 0; lower < 2; ++lower)
          quads[lower] = load_quad(in, x, top + lower * 8 + lane_group());
      }
      Colour planes[2][kQuad]{};
#pragma unroll
      for (int i = 0; i < 2 * kPlanes; ++i) {
        Sums sums{};
#pragma unroll
        for (int k = 0; k < kProducts; ++k) {
          const Pack<u32, 2>& terms = summed_[k][2 * half + i / kPlanes][i % kPlanes];
          multiply_add(sums, down_[k], {terms[0], terms[1]});
        }
#pragma unroll
        for (int j = 0; j < 4; ++j) planes[j / 2][i / kPlanes * 2 + j % 2][i % kPlanes] = sums[j];
      }
#pragma unroll
      for (int lower = 0; lower < 2; ++lower) {
        const int y = top + lower * 8 + lane_group();
        if constexpr (Plain) {
#pragma unroll
          for (int j = 0; j < kQuad; ++j)
            quads[lower][j] = Planes<Opaque>::pixel(planes[lower][j], kToPlain);
        } else {
          finish(quads[lower], planes[lower], in, {x, y}, settings);
        }
        out.store(x, y, quads[lower]);
      }
    }
  }

 private:
  static constexpr int kPlanes = Planes<Opaque>::kCount;
  static constexpr int kQuads = kProducts + 1;  ///< That a lane loads from a row.
  static constexpr int kEighths = kStripWidth / 8;
  static constexpr float kToPlain = Planes<Opaque>::kToPlain / (kWeightScale * kWeightScale);

  /// The share of the weights that lie in the picture.
  [[nodiscard]] __device__ float inside(int index, int length) const {
    const auto beyond = [&](int distance) {
      return table_->beyond[min(static_cast<u32>(distance), u32{kMaxDirectReach})];
    };
    return 1 - beyond(index) - beyond(length - 1 - index);
  }

  /// With sharpening, the quad holds the input's pixels.
  __device__ void finish(Quad<u32>& quad, const Colour (&planes)[kQuad], View<const u32> in,
                         Index at, const StripSettings& settings) const {
    const bool at_edge =
        !in.contains(at.x - Halo, at.y - Halo) || !in.contains(at.x + kQuad + Halo, at.y + Halo);
    float scales[kQuad]{kToPlain, kToPlain, kToPlain, kToPlain};
    if (at_edge && settings.border == Border::kShrink) {
#pragma unroll
      for (int j = 0; j < kQuad; ++j)
        scales[j] = __fdividef(kToPlain, inside(at.x + j, in.width) * inside(at.y, in.height));
    }
    if (settings.sharpening != 0) {
#pragma unroll
      for (int j = 0; j < kQuad; ++j) {
        quad[j] =
            nearest_pixel(sharpened(codes_of(quad[j]), Planes<Opaque>::codes(planes[j], scales[j]),
                                    settings.sharpening),
                          quad[j] >> 24);
      }
    } else {
#pragma unroll
      for (int j = 0; j < kQuad; ++j) quad[j] = Planes<Opaque>::pixel(planes[j], scales[j]);
    }
    if (at_edge && settings.border == Border::kKeep)
      keep_edge(quad, in, at.x, at.y, settings.reach);
  }

  const WeightTable* table_;
  int left_;
  uint4 across_[kProducts];
  uint4 down_[kProducts];
  u32 pixels_[2][kQuads][kQuad];
  Pack<u32, 2> summed_[kProducts][kEighths]
                      [kPlanes]{};  ///< For the upper eight rows of a step, and the lower.
};

template <int Halo, bool Opaque>
__global__ void __launch_bounds__(kWarpSize* kStripWarps, Halo == 8 || Opaque ? 3 : 2)
    gaussian_tuned(View<const u32> in, Output<u32> out, const __grid_constant__ WeightTable given,
                   StripSettings settings) {
  const Size tile{kStripWidth * kStripWarps, settings.tile_height};
  const int left = blockIdx.x * tile.width + threadIdx.y * kStripWidth;
  const int first = blockIdx.y * tile.height;
  for (int row = threadIdx.x;
       settings.steps_ahead > 0 && row < (1 + settings.steps_ahead) * kStepRows; row += kWarpSize)
    prefetch(in, left, first - Halo + row);
  const Neighbourhood around(in, settings.border, tile, {Halo, Halo});
  auto* const table =
      reinterpret_cast<WeightTable*>(shared_memory<u8>() + neighbourhood_bytes(tile, {Halo, Halo}));
  if (threadIdx.y == 0 && threadIdx.x < kMaxDirectReach + 2) {
    table->weight[threadIdx.x] = given.weight[threadIdx.x];
    table->beyond[threadIdx.x] = given.beyond[threadIdx.x];
  }
  __syncthreads();
  if (left >= in.width) return;
  const int end = min(first + tile.height, in.height);
  Strip<Halo, Opaque> strip(table, left);
  // `top` is the first of the rows that a step completes. The next step's loads are in flight while
  // it writes them.
  strip.load(around, first - Halo);
  for (int top = first - 2 * Halo; top < end; top += kStepRows) {
    strip.sum_across();
    if (top + kStepRows < end) strip.load(around, top + kStepRows + Halo);
    const int ahead = top + Halo + (1 + settings.steps_ahead) * kStepRows;
    if (settings.steps_ahead > 0 && threadIdx.x < kStepRows && ahead < end + Halo)
      prefetch(in, left, ahead + threadIdx.x);
    if (top < first) continue;
    const bool inner = in.contains(left - Halo, top - Halo) &&
                       in.contains(left + kStripWidth + Halo, top + kStepRows + Halo);
    if (inner && settings.sharpening == 0) {
      strip.template write<true>(in, out, top, settings);
    } else {
      strip.template write<false>(in, out, top, settings);
    }
  }
}

}  // namespace

CudaCall filters::gaussian::cuda_kernel(const Pass& pass, const PassMemory& memory) {
  const auto& arguments = pass.arguments.as<Arguments>();
  const int reach = reach_of(arguments.sigma);
  const auto narrow = pass.opaque ? gaussian_tuned<8, true> : gaussian_tuned<8, false>;
  const auto wide = pass.opaque ? gaussian_tuned<16, true> : gaussian_tuned<16, false>;
  return CudaCall(halo_for(reach) == 8 ? narrow : wide, view_as<u32>(memory.in, pass.in),
                  output_of<u32>(pass, memory), table_of(arguments),
                  {pass.launch.tile.height, reach, pass.border, arguments.sharpening,
                   std::getenv("T_AHEAD") ? std::atoi(std::getenv("T_AHEAD")) : 2});
}

}  // namespace gridlens

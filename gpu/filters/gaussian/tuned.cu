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
      weight[kMaxStripReach + 2];  ///< Times kWeightScale, and each exactly a half. The last is 0.
  float beyond[kMaxStripReach + 2];  ///< The share of the weights that lie further out on one side.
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
  for (int d = kMaxStripReach; d >= 0; --d) {
    table.beyond[d] = table.beyond[d + 1] + table.weight[d + 1] / kWeightScale;
  }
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
};

/// `Halo` is 8, 16 or 24.
template <int Halo, bool Opaque>
class Strip {
 public:
  static constexpr int kProducts = 1 + Halo / 8;  ///< Of sixteen terms each, for sixteen outputs.

  __device__ Strip(const WeightTable* table, int left) : table_(table), left_(left) {
    const auto pair = [&](int term, int lower) {
      const auto weight = [&](int input) {
        return table->weight[min(abs(input - Halo - row_of(lower)), kMaxStripReach + 1)];
      };
      return two_halves(weight(term), weight(term + 1));
    };
#pragma unroll
    for (int i = 0; i < kProducts; ++i) {
      const int term = 16 * i + lane_place() * kQuad;
      band_[i] = {pair(term, 0), pair(term, 1), pair(term + 2, 0), pair(term + 2, 1)};
    }
  }

  /// Where the border has zeros outside, the picture's edge costs next to nothing.
  __device__ void load(View<const u32> in, const Neighbourhood& around, Border border, int top) {
    const auto each_quad = [&](auto load) {
#pragma unroll
      for (int i = 0; i < 2 * kQuads; ++i) {
        load(left_ - Halo + i % kQuads * 16 + lane_place() * kQuad, top + row_of(i / kQuads),
             pixels_[i / kQuads][i % kQuads]);
      }
    };
    const bool zeros =
        border == Border::kShrink || border == Border::kZero || border == Border::kKeep;
    const bool inside = in.contains(left_ - Halo, top) &&
                        in.contains(left_ + kStripWidth + Halo - 1, top + kStepRows - 1);
    if (!inside && zeros && (in.width % kQuad == 0 || left_ + kStripWidth + Halo <= in.width)) {
      each_quad([&](int x, int y, u32(&quad)[kQuad]) {
        const uint4 four =
            in.contains(x, y) ? __ldg(reinterpret_cast<const uint4*>(&in(x, y))) : uint4{};
        quad[0] = four.x, quad[1] = four.y, quad[2] = four.z, quad[3] = four.w;
      });
    } else {
      around.read({left_ - Halo, top}, {kStripWidth + 2 * Halo, kStepRows}, each_quad);
    }
  }

  /// Sums the rows that are loaded, and forgets the oldest sums.
  __device__ void sum_across() {
#pragma unroll
    for (int i = 0; i < kEighths * kPlanes; ++i) {
#pragma unroll
      for (int age = 0; age + 1 < kProducts; ++age) {
        summed_[age][i / kPlanes][i % kPlanes] = summed_[age + 1][i / kPlanes][i % kPlanes];
      }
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
        multiply_add(sums, band_[k],
                     {Planes<Opaque>::pair(quad[0], quad[1], plane),
                      Planes<Opaque>::pair(quad[2], quad[3], plane)});
      }
      summed_[kProducts - 1][2 * half][plane][lower] = two_halves(sums[0], sums[1]);
      summed_[kProducts - 1][2 * half + 1][plane][lower] = two_halves(sums[2], sums[3]);
    }
  }

  /// Sums down the columns, and writes sixteen rows.
  template <bool Inner, bool Sharpens>
  __device__ void write(View<const u32> in, const Output<u32>& out, int top,
                        const StripSettings& settings) const {
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const int x = left_ + half * 16 + lane_place() * kQuad;
      Quad<u32> quads[2]{};
      if (Sharpens) {
        for (int lower = 0; lower < 2; ++lower) {
          quads[lower] = load_quad(in, x, top + row_of(lower));
        }
      }
      Colour planes[2][kQuad]{};
#pragma unroll
      for (int i = 0; i < 2 * kPlanes; ++i) {
        Sums sums{};
#pragma unroll
        for (int k = 0; k < kProducts; ++k) {
          const Pack<u32, 2>& terms = summed_[k][2 * half + i / kPlanes][i % kPlanes];
          multiply_add(sums, band_[k], {terms[0], terms[1]});
        }
#pragma unroll
        for (int j = 0; j < 4; ++j) planes[j / 2][i / kPlanes * 2 + j % 2][i % kPlanes] = sums[j];
      }
#pragma unroll
      for (int lower = 0; lower < 2; ++lower) {
        const int y = top + row_of(lower);
        finish<Inner, Sharpens>(quads[lower], planes[lower], in, {x, y}, settings);
        out.store(x, y, quads[lower]);
      }
    }
  }

 private:
  static constexpr int kPlanes = Planes<Opaque>::kCount;
  static constexpr int kQuads = kProducts + 1;  ///< That a lane loads from a row.
  static constexpr int kEighths = kStripWidth / 8;
  static constexpr float kToPlain = Planes<Opaque>::kToPlain / (kWeightScale * kWeightScale);

  /// Which of a step's rows are a lane's two. They are in the order of the columns, so that one
  /// band serves both axes.
  __device__ static int row_of(int lower) { return output_at(lane_group() + 8 * lower); }

  /// The share of the weights that lie in the picture.
  [[nodiscard]] __device__ float inside(int index, int length) const {
    const auto beyond = [&](int distance) {
      return table_->beyond[min(static_cast<u32>(distance), u32{kMaxStripReach})];
    };
    return 1 - beyond(index) - beyond(length - 1 - index);
  }

  /// With sharpening, the quad holds the input's pixels.
  template <bool Inner, bool Sharpens>
  __device__ void finish(Quad<u32>& quad, const Colour (&planes)[kQuad], View<const u32> in,
                         Index at, const StripSettings& settings) const {
    float scales[kQuad]{kToPlain, kToPlain, kToPlain, kToPlain};
    if (!Inner && settings.border == Border::kShrink) {
#pragma unroll
      for (int j = 0; j < kQuad; ++j) {
        scales[j] = __fdividef(kToPlain, inside(at.x + j, in.width) * inside(at.y, in.height));
      }
    }
    if constexpr (Sharpens) {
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
    if (!Inner && settings.border == Border::kKeep) keep_edge(quad, in, at.x, at.y, settings.reach);
  }

  const WeightTable* table_;
  int left_;
  uint4 band_[kProducts];
  u32 pixels_[2][kQuads][kQuad];
  Pack<u32, 2> summed_[kProducts][kEighths][kPlanes]{};  ///< For each of a lane's two rows.
};

template <int Halo, bool Opaque, bool Sharpens>
__global__ void __launch_bounds__(kWarpSize* kStripWarps,
                                  Halo == 8 || (Halo == 16 && Opaque) ? 3 : 2)
    gaussian_tuned(View<const u32> in, Output<u32> out, const __grid_constant__ WeightTable given,
                   StripSettings settings) {
  const Size tile{kStripWidth * kStripWarps, settings.tile_height};
  const int left = blockIdx.x * tile.width + threadIdx.y * kStripWidth;
  const int first = blockIdx.y * tile.height;
  for (int row = threadIdx.x; row < 2 * kStepRows; row += kWarpSize) {
    prefetch(in, left, first - Halo + row);
  }
  const Neighbourhood around(in, settings.border, tile, {Halo, Halo});
  auto* const table =
      reinterpret_cast<WeightTable*>(shared_memory<u8>() + neighbourhood_bytes(tile, {Halo, Halo}));
  if (threadIdx.y == 0 && threadIdx.x < kMaxStripReach + 2) {
    table->weight[threadIdx.x] = given.weight[threadIdx.x];
    table->beyond[threadIdx.x] = given.beyond[threadIdx.x];
  }
  __syncthreads();
  if (left >= in.width) return;
  const int end = min(first + tile.height, in.height);
  Strip<Halo, Opaque> strip(table, left);
  // `top` is the first of the rows that a step completes. The next step's loads are in flight while
  // it writes them.
  for (int top = first - 2 * Halo - kStepRows; top < end; top += kStepRows) {
    if (top >= first - 2 * Halo) strip.sum_across();
    if (top + kStepRows < end) strip.load(in, around, settings.border, top + kStepRows + Halo);
    const int ahead = top + Halo + 2 * kStepRows;
    if (threadIdx.x < kStepRows && ahead < end + Halo) prefetch(in, left, ahead + threadIdx.x);
    if (top < first) continue;
    const int margin = Halo == kMaxStripReach ? max(settings.reach, Halo) : Halo;
    const bool inner = in.contains(left - margin, top - margin) &&
                       in.contains(left + kStripWidth + margin, top + kStepRows + margin);
    if (inner) {
      strip.template write<true, Sharpens>(in, out, top, settings);
    } else {
      strip.template write<false, Sharpens>(in, out, top, settings);
    }
  }
}

template <int Halo>
auto kernel_for(bool opaque, bool sharpens) {
  if (opaque) {
    return sharpens ? gaussian_tuned<Halo, true, true> : gaussian_tuned<Halo, true, false>;
  }
  return sharpens ? gaussian_tuned<Halo, false, true> : gaussian_tuned<Halo, false, false>;
}

}  // namespace

CudaCall filters::gaussian::cuda_kernel(const Pass& pass, const PassMemory& memory) {
  const auto& arguments = pass.arguments.as<Arguments>();
  const int reach = reach_of(arguments.sigma);
  const bool sharpens = arguments.sharpening != 0;
  const std::array kernels{kernel_for<8>(pass.opaque, sharpens),
                           kernel_for<16>(pass.opaque, sharpens),
                           gaussian_tuned<kMaxStripReach, true, false>};
  return CudaCall(kernels.at(halo_for(reach) / 8 - 1), view_as<u32>(memory.in, pass.in),
                  output_of<u32>(pass, memory), table_of(arguments),
                  {pass.launch.tile.height, reach, pass.border, arguments.sharpening});
}

}  // namespace gridlens

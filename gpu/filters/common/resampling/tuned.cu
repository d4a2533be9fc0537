// The weights of a Resampling, and its two axes in floats: for all that the tensor cores are not
// exact enough for.
#include "gpu/filters/common/float_tiles.cuh"
#include "gpu/filters/common/resampling/tensor_kernel.cuh"

namespace gridlens {
namespace {

// A warp makes one output's row of a table. Together they also clear the totals.
template <class Weight>
__global__ void tabulate_weights(const __grid_constant__ Band columns,
                                 const __grid_constant__ Band rows, Weight* column_weights,
                                 Weight* row_weights, uint4* totals, i64 total_quads) {
  const int warp = blockIdx.x * kWeightWarps + threadIdx.y;
  for (i64 i = warp * kWarpSize + threadIdx.x; i < total_quads;
       i += gridDim.x * kWeightWarps * kWarpSize)
    totals[i] = {};
  const bool is_column = warp < columns.axis.to;
  const Band band = is_column ? columns : rows;
  const ResampledAxis& axis = band.axis;
  const int output = is_column ? warp : warp - columns.axis.to;
  if (output >= axis.to) return;
  const int first = axis.first_weighted(output);
  const int last = axis.last_weighted(output);
  const int nearest = static_cast<int>(axis.centre(output));
  const auto fraction = static_cast<float>(axis.centre(output) - nearest);
  const auto weight = [&](int input) {
    return axis.weight(input, static_cast<float>(input - nearest) - fraction);
  };
  float sum = 0;
  for (int input = first + threadIdx.x; input <= last; input += kWarpSize) sum += weight(input);
  for (int distance = 1; distance < kWarpSize; distance *= 2)
    sum += __shfl_xor_sync(kAllLanes, sum, distance);
  const float scale = sum == 0 ? 0 : (std::is_same_v<Weight, float> ? 1 : kWeightScale) / sum;
  Weight* const row = (is_column ? column_weights : row_weights) + i64{output} * band.pitch;
  const int start = band.start(output);
  for (int i = threadIdx.x; i < band.pitch; i += kWarpSize)
    row[i] = start + i >= first && start + i <= last ? weight(start + i) * scale : 0.F;
}

/// One of the two passes, which sums either down the columns or along the rows.
struct FloatAxis {
  Band band;
  const float* weights;
  bool down;
};

/// Reads sums that are weighted by alpha already, or else pixels.
template <class Pixel>
struct FloatSource {
  __device__ Colour operator()(int x, int y) const {
    return sums.data != nullptr ? sums(x, y) : weighting.term(widened(pixels(x, y)));
  }

  View<const Colour> sums;
  View<const Pixel> pixels;
  Weighting weighting;
};

/// Writes sums, or else pixels.
template <class Pixel>
struct FloatResult {
  View<Colour> sums;
  Target<Pixel> pixels;
  Rounding rounding;
  float sharpening;
  int kept_edge;
};

template <class Pixel>
__global__ void __launch_bounds__(kFloatThreads)
    resample(FloatSource<Pixel> in, FloatResult<Pixel> out,
             const __grid_constant__ FloatAxis along) {
  const ResampledAxis& axis = along.band.axis;
  const int x = tile_column();
#pragma unroll 1
  for (int i = 0; i < kFloatRows; ++i) {
    const int y = tile_row(i);
    if (!out.sums.contains(x, y)) return;
    const int output = along.down ? y : x;
    const int first = axis.first_tap(output);
    const int count = axis.last_tap(output) + 1 - first;
    const float* const weights = along.weights + i64{output} * along.band.pitch;
    Colour sum{};
    // A value with no weight is left out, since 0 × infinity would be NaN.
    const auto add = [&](int tap, int input) {
      const Colour term = along.down ? in(x, input) : in(input, y);
      const float weight = __ldg(weights + tap);
      for (int c = 0; c < 4; ++c) sum[c] = weight != 0 ? fmaf(term[c], weight, sum[c]) : sum[c];
    };
    if (first >= 0 && first + count <= axis.from) {
#pragma unroll 4
      for (int tap = 0; tap < count; ++tap) add(tap, first + tap);
    } else {
#pragma unroll 1
      for (int tap = 0; tap < count; ++tap)
        add(tap, border_index(first + tap, axis.from, axis.border));
    }
    if (out.sums.data != nullptr) {
      out.sums(x, y) = sum;
      continue;
    }
    Colour colour = in.weighting.blend(sum, kFull<Pixel>);
    if (out.sharpening != 0) colour = sharpened(widened(in.pixels(x, y)), colour, out.sharpening);
    const bool fits = window_fits(x, out.kept_edge, out.sums.width) &&
                      window_fits(y, out.kept_edge, out.sums.height);
    out.pixels.store(x, y, fits ? narrowed<Pixel>(colour, out.rounding) : in.pixels(x, y));
  }
}

template <class T>
T* in_sums(const PassMemory& memory, std::size_t offset) {
  return reinterpret_cast<T*>(reinterpret_cast<std::uintptr_t>(memory.sums) + offset);
}

template <class Weight>
CudaCall weights_call(const ResamplingLayout& layout, const PassMemory& memory) {
  return CudaCall(tabulate_weights<Weight>, layout.columns, layout.rows,
                  in_sums<Weight>(memory, layout.columns_offset),
                  in_sums<Weight>(memory, layout.rows_offset),
                  in_sums<uint4>(memory, layout.work_offset), layout.total_words / kQuad);
}

template <class Pixel>
CudaCall tensor_call(const Pass& pass, const PassMemory& memory, const ResamplingLayout& layout) {
  const auto& r = pass.arguments.as<Resampling>();
  const TensorResult result{output_of<u32>(pass, memory),
                            view_as<SmallPixel>(r.writes_small ? memory.sums : nullptr, r.to()),
                            view_as<u32>(memory.in, pass.in), r.kept_edge,
                            in_sums<i32>(memory, layout.work_offset)};
  return CudaCall(pass.opaque ? resample_tuned<Pixel, true> : resample_tuned<Pixel, false>,
                  view_as<Pixel>(r.reads_small ? memory.sums : memory.in, r.from()), result,
                  {layout.columns, in_sums<__half>(memory, layout.columns_offset), r.slices.width},
                  {layout.rows, in_sums<__half>(memory, layout.rows_offset), r.slices.height});
}

template <class Pixel>
CudaCall float_call(const Pass& pass, const PassMemory& memory, const ResamplingLayout& layout) {
  const auto& r = pass.arguments.as<Resampling>();
  const bool first = r.part == Resampling::Part::kFirstAxis;
  const bool down = first == layout.down_first;
  auto* const halfway = in_sums<Colour>(memory, layout.work_offset);
  const auto small = [&](bool used) { return used ? memory.sums : nullptr; };
  return CudaCall(
      resample<Pixel>,
      {first ? view_as<const Colour>(small(r.reads_small), r.from())
             : view_of<const Colour>(halfway, layout.halfway),
       view_as<Pixel>(memory.in, pass.in),
       {pass.opaque}},
      {first ? view_of(halfway, layout.halfway) : view_as<Colour>(small(r.writes_small), r.to()),
       target_of<Pixel>(pass, memory), pass.rounding, r.sharpening, r.kept_edge},
      {down ? layout.rows : layout.columns,
       in_sums<float>(memory, down ? layout.rows_offset : layout.columns_offset), down});
}

}  // namespace

CudaCall filters::common::resampling_cuda_kernel(const Pass& pass, const PassMemory& memory) {
  const auto& r = pass.arguments.as<Resampling>();
  const ResamplingLayout layout(r);
  if (r.part == Resampling::Part::kWeights)
    return (r.on_tensor_cores ? weights_call<__half> : weights_call<float>)(layout, memory);
  if (r.on_tensor_cores)
    return (r.reads_small ? tensor_call<SmallPixel> : tensor_call<u32>)(pass, memory, layout);
  return with_pixel_type(
      pass.in_format, [&]<class Pixel>(Pixel) { return float_call<Pixel>(pass, memory, layout); });
}

}  // namespace gridlens

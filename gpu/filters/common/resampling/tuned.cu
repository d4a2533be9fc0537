// The weights of a Resampling, and its two axes in floats: for all that the tensor cores are not
// exact enough for.
#include "gpu/filters/common/float_tiles.cuh"
#include "gpu/filters/common/resampling/enlarge.cuh"

namespace gridlens {
namespace {

// A few lanes make one output's row of a table. Together the threads also clear the totals.
template <class Weight>
__global__ void tabulate_weights(const __grid_constant__ Band columns,
                                 const __grid_constant__ Band rows, Weight* column_weights,
                                 Weight* row_weights, uint4* totals, i64 total_quads) {
  const int thread = blockIdx.x * kWeightThreads + threadIdx.x;
  for (i64 i = thread; i < total_quads; i += gridDim.x * kWeightThreads) totals[i] = {};
  const bool is_column = thread < columns.threads();
  const Band band = is_column ? columns : rows;
  const ResampledAxis& axis = band.axis;
  const int lanes = band.lanes();
  const int lane = thread & (lanes - 1);
  const int number = (is_column ? thread : thread - columns.threads()) / lanes;
  const int output = min(number, axis.to - 1);
  const int first = axis.first_weighted(output);
  const int last = axis.last_weighted(output);
  const int middle = (first + last) / 2;
  const float fraction = axis.offset(output, middle);
  const auto weight = [&](int input) {
    return axis.weight(input, static_cast<float>(input - middle) + fraction);
  };
  Weight* const table = is_column ? column_weights : row_weights;
  Weight* const row = table + i64{output} * band.pitch;
  if (band.together > 1 && number < axis.to) {
    for (int i = lane; i < band.pitch / 8; i += lanes) reinterpret_cast<uint4*>(row)[i] = {};
  }
  __syncwarp();
  float sum = 0;
#pragma unroll 4
  for (int input = first + lane; input <= last; input += lanes) sum += weight(input);
  for (int distance = 1; distance < lanes; distance *= 2) {
    sum += __shfl_xor_sync(kAllLanes, sum, distance);
  }
  if (number >= axis.to) return;
  const float scale = sum == 0 ? 0 : (std::is_same_v<Weight, float> ? 1 : kWeightScale) / sum;
  const int start = band.start(output);
  if (band.together > 1 && lane == 0 && output % kProductSide == 0) {
    reinterpret_cast<Inputs*>(table + band.weights())[output / kProductSide] = {
        start, axis.last_tap(min(output + kProductSide, axis.to) - 1) + 1};
  }
  const int end = min(last + 1 - start, band.pitch);
#pragma unroll 4
  for (int i = max(first - start, 0) + lane; i < end; i += lanes) {
    row[i] = weight(start + i) * scale;
  }
}

/// One of the two passes, which sums either down the columns or along the rows.
struct FloatAxis {
  template <class Pixel>
  [[nodiscard]] __device__ Colour sum(View<const Pixel> in, int x, int y,
                                      Weighting weighting) const {
    const int output = down ? y : x;
    const int first = band.axis.first_tap(output);
    const int count = band.axis.last_tap(output) + 1 - first;
    const float* const own = weights + i64{output} * band.pitch;
    const Pixel* const line = down ? &in(x, 0) : in.row(y);
    const i64 stride = down ? in.pitch : 1;
    Colour total{};
    // A value with no weight is left out, since 0 × infinity would be NaN.
    const auto add = [&](float weight, Colour term) {
      for (int c = 0; c < 4; ++c) {
        total[c] = weight != 0 ? fmaf(term[c], weight, total[c]) : total[c];
      }
    };
    if (first >= 0 && first + count <= band.axis.from && weighting.opaque) {
#pragma unroll 4
      for (int tap = 0; tap < count; ++tap) add(own[tap], widened(line[(first + tap) * stride]));
    } else {
#pragma unroll 2
      for (int tap = 0; tap < count; ++tap) {
        add(own[tap],
            weighting.term(widened(
                line[border_index(first + tap, band.axis.from, band.axis.border) * stride])));
      }
    }
    return total;
  }

  Band band;
  const float* weights;
  bool down;
};

/// Reads sums that are weighted by alpha already, or else pixels.
template <class Pixel>
struct FloatSource {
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
__global__ void __launch_bounds__(kFloatThreads, 2)
    resample(FloatSource<Pixel> in, FloatResult<Pixel> out,
             const __grid_constant__ FloatAxis along) {
  const int x = tile_column();
#pragma unroll 1
  for (int i = 0; i < kFloatRows; ++i) {
    const int y = tile_row(i);
    if (!out.sums.contains(x, y)) return;
    const Colour sum = in.sums.data != nullptr ? along.sum(in.sums, x, y, {})
                                               : along.sum(in.pixels, x, y, in.weighting);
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
  return memory.sums == nullptr ? nullptr
                                : reinterpret_cast<T*>(static_cast<u8*>(memory.sums) + offset);
}

template <class Weight>
CudaCall weights_call(const ResamplingLayout& layout, const PassMemory& memory) {
  return CudaCall(tabulate_weights<Weight>, layout.columns, layout.rows,
                  in_sums<Weight>(memory, layout.columns_offset),
                  in_sums<Weight>(memory, layout.rows_offset),
                  in_sums<uint4>(memory, layout.work_offset), layout.total_words / kQuad);
}

CudaCall tensor_call(const Pass& pass, const PassMemory& memory, const ResamplingLayout& layout) {
  const auto& r = pass.arguments.as<Resampling>();
  const auto in = view_as<u32>(memory.in, pass.in);
  if (r.reads_small) {
    return CudaCall(pass.opaque ? enlarge_small<true> : enlarge_small<false>,
                    view_as<const SmallPixel>(memory.sums, r.from()), output_of<u32>(pass, memory),
                    {r.columns, r.rows, in, r.sharpening, r.kept_edge});
  }
  const auto axis = [&](const Band& band, std::size_t offset, int slices) {
    const auto* const weights = in_sums<__half>(memory, offset);
    return TensorAxis{
        weights,      in_sums<Inputs>(memory, offset + band.weights() * sizeof(__half)),
        band.pitch,   band.axis.from,
        band.axis.to, band.axis.border,
        slices};
  };
  const bool narrow = r.tile_width == kProductSide;
  const auto opaque = narrow ? resample_tuned<true, true> : resample_tuned<true, false>;
  const auto with_alpha = narrow ? resample_tuned<false, true> : resample_tuned<false, false>;
  return CudaCall(pass.opaque ? opaque : with_alpha, in,
                  {output_of<u32>(pass, memory),
                   view_as<SmallPixel>(r.writes_small ? memory.sums : nullptr, r.to()),
                   in_sums<i32>(memory, layout.work_offset)},
                  axis(layout.columns, layout.columns_offset, r.slices.width),
                  axis(layout.rows, layout.rows_offset, r.slices.height), r.tile_width);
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
  if (r.part == Resampling::Part::kWeights) {
    return (r.on_tensor_cores ? weights_call<__half> : weights_call<float>)(layout, memory);
  }
  if (r.on_tensor_cores) return tensor_call(pass, memory, layout);
  return with_pixel_type(
      pass.in_format, [&]<class Pixel>(Pixel) { return float_call<Pixel>(pass, memory, layout); });
}

}  // namespace gridlens

// Chooses among the tuned blur's kernels, each of which has a file of its own.

#include "gpu/filters/blur/floats.cuh"
#include "gpu/filters/blur/grey_blur.cuh"
#include "gpu/filters/blur/mixes.cuh"
#include "gpu/filters/blur/running_sums.cuh"

namespace gridlens {
namespace {

using GreySums = ColumnSums<u8, true, 4>;
using GreyAlphaSums = ColumnSums<u16, false, 4>;
using PairedSums = ColumnSums<u32, true, 2, true>;
using ColourSums = ColumnSums<u32, true, 2>;
using AlphaSums = ColumnSums<u32, false, 2>;
using WideAlphaSums = ColumnSums<u32, false, 4>;

OddDivider by_area(const Pass& pass) {
  const u32 side = (2 * radius_of(pass)) + 1;
  return {side * side, RoundingRule(pass.rounding)};
}

template <class Sums, class Sum = u32>
CudaCall running_sums_call(const Pass& pass, const PassMemory& memory) {
  const auto [radius, step_rows, alternates, bands, runs] =
      pass.arguments.as<filters::blur::Arguments>();
  const int tile_height = pass.launch.tile.height;
  const auto in = view_as<typename Sums::Pixel>(memory.in, pass.in);
  const Size table = band_table_size(pass);
  if (pass.prepares) {
    return CudaCall(band_sums_tuned<Sums>, in, view_as<u32>(memory.sums, table), tile_height,
                    radius, pass.border);
  }
  auto kernel = blur_tuned<Sums, Sum>;
  if constexpr (Sums::kSumWords == 3) {
    if (runs == 2) kernel = blur_tuned<Sums, u32, 2>;
  }
  return CudaCall(kernel, in, output_of<u32>(pass, memory),
                  {radius, pass.border, pass.point.mask, pass.transposes,
                   RoundingRule(pass.rounding), by_area(pass), tile_height, step_rows, alternates,
                   bands, view_as<const u32>(memory.sums, table)});
}

CudaCall banded_call(const Pass& pass, const PassMemory& memory) {
  using namespace banded;
  const int r = radius_of(pass);
  const Box box{r, pass.border};
  if (pass.light) {
    return pass.opaque ? call<kLightBoxShapes>(pass, memory, BoxOfLight<true>{box}, r, r)
                       : call<kAlphaLightBoxShapes>(pass, memory, BoxOfLight<false>{box}, r, r);
  }
  const RoundingRule rule(pass.rounding);
  const OddNearestDivider by_area{1.F / static_cast<float>((2 * r + 1) * (2 * r + 1))};
  return pass.opaque
             ? call<kBoxShapes>(pass, memory, BoxOfCodes<true>{box, rule, by_area}, r, r)
             : call<kAlphaBoxShapes>(pass, memory, BoxOfCodes<false>{box, rule, by_area}, r, r);
}

template <class Pixel, int Lines>
CudaCall float_call(const Pass& pass, const PassMemory& memory) {
  const Size tile = pass.launch.tile;
  const Windows windows{radius_of(pass),
                        pass.border,
                        {pass.opaque, pass.gain},
                        pass.prepares ? tile.width : tile.height};
  const auto in = view_as<Pixel>(memory.in, pass.in);
  if (pass.prepares) {
    return CudaCall(sum_rows<Pixel, Lines>, in, view_as<Colour>(memory.sums, pass.in), windows);
  }
  return CudaCall(blur_columns_of_sums<Pixel, Lines>, in,
                  view_as<const Colour>(memory.sums, pass.in), view_as<Pixel>(memory.out, pass.out),
                  windows);
}

}  // namespace

CudaCall filters::blur::cuda_kernel(const Pass& pass, const PassMemory& memory) {
  if (is_float(pass.in_format)) {
    return with_float_type(pass.in_format, [&]<class Pixel>(Pixel) {
      const int lines = window_lines(radius_of(pass));
      if (lines == 8) return float_call<Pixel, 8>(pass, memory);
      return (lines == 4 ? float_call<Pixel, 4> : float_call<Pixel, 2>)(pass, memory);
    });
  }
  if (pass.point.grey) {
    return CudaCall(grey_blur_tuned, view_as<u32>(memory.in, pass.in), output_of<u32>(pass, memory),
                    {PointFunction(pass.point, pass.rounding), radius_of(pass), pass.border,
                     pass.transposes, RoundingRule(pass.rounding), by_area(pass)});
  }
  if (box_shape(pass)) return banded_call(pass, memory);
  if (!pass.opaque && radius_of(pass) > kMaxNarrowRadius) {
    return (pass.in_format == Format::kRgba ? running_sums_call<WideAlphaSums, u64>
                                            : running_sums_call<GreyAlphaSums, u64>)(pass, memory);
  }
  if (pass.in_format != Format::kRgba) {
    return (pass.opaque ? running_sums_call<GreySums> : running_sums_call<GreyAlphaSums>)(pass,
                                                                                          memory);
  }
  if (!pass.opaque) return running_sums_call<AlphaSums>(pass, memory);
  return (sum_words(pass) == 2 ? running_sums_call<PairedSums>
                               : running_sums_call<ColourSums>)(pass, memory);
}

}  // namespace gridlens

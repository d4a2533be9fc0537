#include "gpu/filters/common/description.hpp"
#include "gpu/filters/transpose/transpose.hpp"

namespace gridlens::filters::transpose {
namespace {

void reference(const Step& /*step*/, Reference& r) {
  r.remake(r.image.size.transposed(), [&](int x, int y) { return r.image(y, x); });
}

void add_passes(const Step& /*step*/, Pass pass, Planner& planner) {
  constexpr const char* kTuned = "gpu/filters/transpose/tuned.cu";
  const auto pixel_bytes = static_cast<int>(bytes_per_pixel(pass.out_format));
  if (pass.teaching()) {
    const bool naive = pass.kernel == Kernel::kNaive;
    const auto [across, down] = planner.block();
    pass.source = {naive ? "transpose_naive" : "transpose_tiled",
                   "gpu/filters/transpose/teaching.cuh"};
    if (!naive) pass.tile_bytes = (across + (pass.kernel == kPadded ? 1 : 0)) * down * pixel_bytes;
  } else if (is_float(pass.in_format)) {
    pass.source = {"transpose_floats", kTuned};
    pass.launch = float_launch(pass.in, kFloatTile * (kFloatTile + 1) * pixel_bytes);
  } else {
    pass.source = {"transpose_tuned", kTuned};
    pass.launch = turning_launch(pass.in, pixel_bytes);
  }
  planner.add(pass);
}

}  // namespace

const Filter& filter() {
  static const Filter kFilter{
      .name = "transpose",
      .title = "Transpose",
      .summary = "Swap rows and columns",
      .kind = Filter::Kind::kGeometry,
      .defaults = Values{},
      .options = {{.name = "transpose", .help = "Swap rows and columns"}},
      .key = "T",
      .shown_at_start = true,
      .ladder = {{"naive", "scattered writes"},
                 {"tiled", "turned in shared memory"},
                 {"padded", "tiled, without bank conflicts"}},
      .benchmarks = {"--transpose", "--grey bt601 --transpose", "--transpose --precision f32"},
      .traits = [](const Step&) { return Traits{.rounds = false}; },
      .geometry = [](const Step&,
                     Size input) { return Geometry{input.transposed(), {.transposed = true}}; },
      .reference = reference,
      .fusion =
          [](const Step&, const PlanContext& context) {
            return Fusion{
                .is_transpose = true, .takes_mask = !context.floats, .takes_grey = !context.floats};
          },
      .add_passes = add_passes,
  };
  return kFilter;
}

}  // namespace gridlens::filters::transpose

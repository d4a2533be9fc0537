#include "gpu/filters/common/description.hpp"
#include "gpu/filters/common/stencil/launches.hpp"
#include "gpu/filters/convolve/convolve.hpp"

namespace gridlens::filters::convolve {
namespace {

void reference(const Step& step, Reference& r) {
  const Matrix& matrix = *step.as<Values>().matrix;
  r.remake(r.image.size, [&](int x, int y) {
    Pixel64 sum{};
    for (int dy = -matrix.size.height / 2; dy <= matrix.size.height / 2; ++dy) {
      for (int dx = -matrix.size.width / 2; dx <= matrix.size.width / 2; ++dx) {
        if (matrix.numbers(dx, dy) != 0) {
          add_to(sum, r.at(x + dx, y + dy, with_every_pixel(r.border)), matrix.numbers(dx, dy));
        }
      }
    }
    return Pixel64{sum[0] / matrix.divisor, sum[1] / matrix.divisor, sum[2] / matrix.divisor,
                   r.image(x, y)[3]};
  });
}

void teach(Pass& pass, int radius, Size block) {
  pass.reach = {radius, radius};
  pass.source = {"convolve_constant", "gpu/filters/convolve/teaching.cuh"};
  if (pass.kernel == Kernel::kNaive) {
    pass.source.function = "convolve_naive";
    pass.sums_bytes = sizeof(Square<float>);
  } else if (pass.kernel == kTiled) {
    pass.source.function = "convolve_tiled";
    pass.tile_bytes = (block.width + (2 * radius)) * (block.height + (2 * radius)) *
                      static_cast<int>(sizeof(Rgba));
  }
}

void add_passes(const Step& step, Pass pass, Planner& planner) {
  const int radius = step.as<Values>().matrix->radius();
  pass.arguments = step.values;
  pass.border = with_every_pixel(pass.border);
  if (pass.teaching()) {
    teach(pass, radius, planner.block());
    planner.add(pass);
    return;
  }
  pass.source = {"convolve_3x3", "gpu/filters/convolve/tuned.cu"};
  pass.launch = quad_stencil_launch(pass.in);
  if (is_float(pass.in_format)) {
    pass.source.function = "convolve_floats";
    pass.launch = float_stencil_launch(pass.in, radius);
  } else if (radius > 1) {
    const int built_for = tensor_radius(radius);
    const int weight_bytes = ((2 * built_for) + 1) * kRowPairs * static_cast<int>(2 * sizeof(u32));
    pass.source.function = "convolve_tuned";
    pass.launch = covering(pass.in, kTensorTile, {kWarpSize, kTensorTile.width / kWarpSize},
                           neighbourhood_bytes(kTensorTile, tensor_halo(built_for)) + weight_bytes);
  }
  planner.add(pass);
}

}  // namespace

std::string dense_flags(int side) {
  Matrix matrix{{side, side}, {}, (side * side) + 1.};
  for (int i = 0; i < side * side; ++i) {
    matrix.numbers((i % side) - (side / 2), (i / side) - (side / 2)) = i == 1 ? 2 : 1;
  }
  return fmt::format("--convolve \"{}\"", matrix_text(matrix));
}

const Filter& filter() {
  static const Filter kFilter{
      .name = "convolve",
      .title = "Convolve",
      .summary = "Weight each pixel's neighbours by a matrix",
      .kind = Filter::Kind::kStencil,
      .defaults = Values::of(parse_matrix("smooth")),
      .options =
          {{.name = "convolve",
            .value_name = "MATRIX",
            .help = "Weight each pixel's neighbours by rows of numbers with odd sides of up "
                    "to 15, and an optional divisor, as in \"1 2 1; 2 4 2; 1 2 1 / 16\"; or "
                    "by smooth, sharpen, sobel-x, sobel-y, laplace or emboss",
            .separator = ";",
            .parse = [](Step& step,
                        std::string_view text) { step.values = Values::of(parse_matrix(text)); },
            .print = [](const Step& step) { return matrix_text(*step.as<Values>().matrix); },
            .examples = {"smooth", "sobel-x", "emboss", "0.7", "1 2 3 -4 5 / 7",
                         "1; 0; 0; 2; -1; 0; 0.1 / 3", "1 2 3 4 5 6 7 8 9 -1 -2 -3 0 0 1 / 50"}}},
      .uses_border = true,
      .keeps_alpha = true,
      .ladder = {{"naive", "the weights in global memory"},
                 {"constant", "the weights in constant memory"},
                 {"tiled", "those, and the pixels in shared memory"}},
      .benchmarks = {dense_flags(3), dense_flags(7), dense_flags(15),
                     "--convolve emboss --precision f32"},
      .traits =
          [](const Step& step) {
            return Traits{.accuracy = Accuracy::kNear,
                          .reach = kMaxRadius,
                          .user_radius = step.as<Values>().matrix->radius()};
          },
      .reference = reference,
      .add_passes = add_passes,
  };
  return kFilter;
}

}  // namespace gridlens::filters::convolve

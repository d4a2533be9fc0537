#include <fmt/format.h>

#include "gpu/filters/blur/blur.hpp"
#include "gpu/filters/blur/shapes.hpp"
#include "gpu/filters/common/description.hpp"

namespace gridlens::filters::blur {
namespace {

/// Replaces a line by its windows' sums, each made of sums of 1, 2, 4 and so on terms.
void sum_line(Pixel64* line, int length, std::size_t stride, int radius, Border border,
              const Pixel64& outside) {
  const auto at = [&](auto index) -> Pixel64& {
    return line[static_cast<std::size_t>(index) * stride];
  };
  std::vector<Pixel64> terms;
  for (int i = -radius; i < length + radius; ++i) {
    const int index = folded(i, length, border);
    terms.push_back(index >= 0 && index < length ? at(index) : outside);
  }
  std::vector<Pixel64> sums(static_cast<std::size_t>(length));
  const auto window = (2 * static_cast<std::size_t>(radius)) + 1;
  for (std::size_t span = 1, done = 0; span <= window; span *= 2) {
    if ((window & span) != 0) {
      for (std::size_t i = 0; i < sums.size(); ++i) add_to(sums[i], terms[i + done]);
      done += span;
    }
    for (std::size_t i = 0; i + span < terms.size(); ++i) add_to(terms[i], terms[i + span]);
  }
  for (std::size_t i = 0; i < sums.size(); ++i) at(i) = sums[i];
}

void reference(const Step& step, Reference& r) {
  Image64& image = r.image;
  const Size size = image.size;
  const int radius = step.as<Values>().radius;
  const int side = (2 * radius) + 1;
  const Border border = r.border;
  const Image64 kept = border == Border::kKeep ? image : Image64({});
  r.change([&](int x, int y) { return premultiplied(image(x, y)); });
  const double alpha = r.outside()[3];
  r.for_each(size.height, [&](int y) {
    sum_line(&image(0, y), size.width, 1, radius, border, {0, 0, 0, alpha});
  });
  r.for_each(size.width, [&](int x) {
    sum_line(&image(x, 0), size.height, image.index(0, 1), radius, border, {0, 0, 0, alpha * side});
  });
  const auto inside = [&](int index, int length) {
    return std::min(index + radius, length - 1) - std::max(index - radius, 0) + 1;
  };
  r.change([&](int x, int y) {
    const int count = inside(x, size.width) * inside(y, size.height);
    if (border == Border::kKeep && count < side * side) return kept(x, y);
    return mean_of(image(x, y), border == Border::kShrink ? count : side * side);
  });
}

Size with_halo(Size block, int radius) {
  return {block.width + (2 * radius), block.height + (2 * radius)};
}

int bytes_of(Size tile) { return tile.width * tile.height * static_cast<int>(sizeof(Rgba)); }

std::optional<std::string> kernel_problem(const Step& step, Kernel kernel, Size block,
                                          const GpuModel& gpu) {
  const int radius = step.as<Values>().radius;
  int most = radius;
  while (kernel == kTiled && bytes_of(with_halo(block, most)) > gpu.shared_per_block) --most;
  if (most == radius) return std::nullopt;
  const Size tile = with_halo(block, radius);
  return fmt::format(
      "the tiled blur would keep {}×{} pixels in {} KiB of shared memory, and a block may have {}: "
      "with {}×{} threads its radius can be at most {}",
      tile.width, tile.height, ceil_div(bytes_of(tile), 1024), gpu.shared_per_block >> 10,
      block.width, block.height, most);
}

Fusion fusion(const Step& step, const PlanContext& context) {
  if (context.floats) {
    return {.takes_light = box_shape(step.as<Values>().radius, context.opaque, true).has_value()};
  }
  // A mask commutes with the blur, so that any of its kernels can apply one as it writes.
  return {.takes_mask = true,
          .takes_grey =
              context.for_gpu && context.opaque && step.as<Values>().radius <= kMaxGreyBlurRadius,
          .reads_one_channel = true,
          .takes_transpose = context.for_gpu,
          .commutes_with_transpose = true};
}

/// The first half of a blur in two passes: the sum along each pixel's row, in 16 bytes.
Pass row_sums_for(const Pass& blur, const char* function) {
  Pass rows = preparation_for(blur, "row sums");
  rows.source.function = function;
  rows.sums_bytes = padded_bytes(blur.in, 16);
  return rows;
}

void add_teaching_passes(Pass pass, Planner& planner) {
  const int radius = radius_of(pass);
  pass.source = {pass.kernel == kTiled ? "blur_tiled" : "blur_naive",
                 "gpu/filters/blur/teaching.cuh"};
  pass.reach = {radius, radius};
  if (pass.kernel == kTiled) pass.tile_bytes = bytes_of(with_halo(planner.block(), radius));
  if (pass.kernel == kSeparable) {
    Pass rows = row_sums_for(pass, "blur_across");
    rows.reach.height = pass.reach.width = 0;
    planner.add(rows);
    pass.source.function = "blur_down";
  }
  planner.add(pass);
}

void add_tuned_passes(Pass pass, const GpuModel& gpu, Planner& planner) {
  if (is_float(pass.in_format)) {
    pass.source = {"blur_columns_of_sums", "gpu/filters/blur/floats.cuh"};
    Pass rows = row_sums_for(pass, "sum_rows");
    rows.launch = window_launch(rows);
    planner.add(rows);
    pass.launch = window_launch(pass);
  } else if (pass.point.grey) {
    pass.source = {"grey_blur_tuned", "gpu/filters/blur/grey_blur.cuh"};
    pass.launch = grey_blur_launch(pass);
  } else if (const auto shape = box_shape(pass)) {
    pass.source = {"banded_tuned", "gpu/filters/common/banded/banded.cuh"};
    pass.launch = shape->launch(pass.in, gpu);
  } else {
    pass = shaped_for_running_sums(pass, gpu);
    pass.source = {"blur_tuned", "gpu/filters/blur/running_sums.cuh"};
  }
  if (pass.arguments.as<Arguments>().bands > 0) {
    Pass bands = preparation_for(pass, "band sums");
    bands.source = {"band_sums_tuned", "gpu/filters/blur/strip.cuh"};
    bands.launch = band_sums_launch(pass);
    bands.sums_bytes = padded_bytes(band_table_size(bands));
    planner.add(bands);
  }
  planner.add(pass);
}

void add_passes(const Step& step, Pass pass, Planner& planner) {
  pass.arguments = Arguments{step.as<Values>().radius};
  if (planner.gpu() == nullptr) {
    planner.add(pass);
  } else if (pass.teaching()) {
    add_teaching_passes(pass, planner);
  } else {
    add_tuned_passes(pass, *planner.gpu(), planner);
  }
}

}  // namespace

const Filter& filter() {
  static const Filter kFilter{
      .name = "blur",
      .title = "Blur",
      .summary = "Average a square around each pixel",
      .kind = Filter::Kind::kStencil,
      .defaults = Values{},
      .options = {controlled<Values, &Values::radius>(
          {.name = "blur",
           .value_name = "RADIUS",
           .help =
               "Average the square of 2 × radius + 1 pixels a side around each pixel; 0 to 255"},
          {.title = "Radius",
           .help = "In pixels. The window is 2 × radius + 1 pixels a side.",
           .range = {0, kMaxRadius, 0, 2},
           .nudges = {{"]", "Wider blur", 1}, {"[", "Narrower blur", -1}}})},
      .uses_border = true,
      .key = "B",
      .shown_at_start = true,
      .ladder = {{"naive", "each thread reads its whole window"},
                 {"separable", "rows, then columns"},
                 {"tiled", "through shared memory, with a halo"}},
      .pass_names = {"row sums", "band sums"},
      .benchmarks = {"--blur 1", "--blur 2", "--blur 5", "--blur 16", "--blur 64", "--blur 255",
                     "--grey bt601 --blur 1 --transpose", "--grey bt601 --blur 5 --transpose",
                     "--grey bt601 --blur 16 --transpose", "--grey bt601 --blur 64 --transpose",
                     "--blur 5 --linear", "--blur 1 --precision f32", "--blur 5 --precision f32",
                     "--blur 16 --precision f32", "--blur 64 --precision f32",
                     "--blur 255 --precision f32", "--blur 5 --precision f16"},
      .traits =
          [](const Step& step) {
            // A window of one pixel still clears the colour under zero alpha.
            const int radius = step.as<Values>().radius;
            return Traits{.idle_if_opaque = radius == 0, .reach = radius, .user_radius = radius};
          },
      .reference = reference,
      .fusion = fusion,
      .add_passes = add_passes,
      .kernel_problem = kernel_problem,
  };
  return kFilter;
}

}  // namespace gridlens::filters::blur

#include "gpu/filters/common/description.hpp"
#include "gpu/filters/crop/crop.hpp"

namespace gridlens::filters::crop {
namespace {

std::optional<std::string> size_problem(const Step& step, Size input) {
  const Region rectangle = step.as<Values>().rectangle.value_or(Region{});
  if (Region{{}, input}.contains(rectangle.corner.x, rectangle.corner.y)) return std::nullopt;
  return fmt::format("the crop {} lies outside the picture, which is {}×{} there",
                     region_text(rectangle), input.width, input.height);
}

Geometry geometry(const Step& step, Size input) {
  const auto [corner, size] = step.as<Values>().within(input);
  if (size.width < 1 || size.height < 1) return {input};
  return {size, {.shift = {-1. * corner.x, -1. * corner.y}}};
}

void reference(const Step& step, Reference& r) {
  const Region part = step.as<Values>().within(r.image.size);
  if (part.size.width < 1 || part.size.height < 1) return;
  r.remake(part.size, [&](int x, int y) { return r.image(part.corner.x + x, part.corner.y + y); });
}

std::string print(const Step& step) {
  const std::optional<Region>& rectangle = step.as<Values>().rectangle;
  return rectangle ? region_text(*rectangle) : "";
}

}  // namespace

const Filter& filter() {
  static const Filter kFilter{
      .name = "crop",
      .title = "Crop",
      .summary = "Keep only a rectangle",
      .kind = Filter::Kind::kGeometry,
      .defaults = Values{},
      .options = {{.name = "crop",
                   .value_name = "WxH+X+Y",
                   .help = "Keep the part of the picture that lies in this rectangle: a size, and "
                           "its top left corner",
                   .parse =
                       [](Step& step, std::string_view text) {
                         step.as<Values>().rectangle = parse_region(text);
                       },
                   .print = print,
                   .examples = {"1x1+0+0", "20x10+1+1", "33x50+4+0", "500x9+3+1", "67x67+0+1"}}},
      .fits_one_picture = true,
      .benchmarks = {"--crop 3839x2159+1+1"},
      .traits =
          [](const Step& step) {
            return Traits{.idle = !step.as<Values>().rectangle, .rounds = false};
          },
      .geometry = geometry,
      .size_problem = size_problem,
      .reference = reference,
      .fusion = [](const Step&, const PlanContext&) { return Fusion{.only_moves = true}; },
      .add_passes = add_remap,
  };
  return kFilter;
}

}  // namespace gridlens::filters::crop

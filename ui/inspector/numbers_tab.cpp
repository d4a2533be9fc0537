// The principal axis and BC1, while they are on, and then the error.
#include "gpu/core/pixels/stored.hpp"
#include "ui/inspector/tabs.hpp"
#include "ui/widgets/colour_plot.hpp"

namespace gridlens::ui {
namespace {

Text triple(const Vector3& v, double unit, int decimals) {
  const auto part = [&](std::size_t c) { return Text("{:.{}f}", (v[c] / unit) + 0., decimals); };
  return Text("{}  {}  {}", part(0), part(1), part(2));
}

void draw_axis(State& state, const Axis& axis) {
  heading("PRINCIPAL AXIS");
  const Samples source = state.plan.source().samples;
  const bool floats = is_float(state.shown.format(source));
  const bool light = floats && (state.shown.linear || source == Samples::kLight);
  float white = 1;
  for (const Colour c : state.numbers.cloud) white = std::max({white, c[0], c[1], c[2]});
  {
    const ColourPlot plot(state, em(12), all(white / 2), 0.82F * white);
    plot.cube(white);
    // A few colours would be lost under the line, and the line under many.
    const bool few = state.numbers.cloud.size() < 40;
    if (few) plot.line(axis, floats ? 1 : 255);
    for (const Colour c : state.numbers.cloud) {
      plot.dot(c, converted<Rgba>(c, {.encodes = light}, Rounding::kNearest),
               em(few ? 0.22F : 0.08F), few);
    }
    if (!few) plot.line(axis, floats ? 1 : 255);
  }
  legend(kHighlight,
         Text("the axis, among {}", number_of(std::ssize(state.numbers.cloud), "colour")), false);
  fact("Mean", triple(axis.mean, 1, floats ? 3 : 1),
       "The mean red, green and blue of all pixels that are not wholly clear.");
  fact("Direction", triple(axis.direction, 1, 3),
       "The first eigenvector of the colours' covariance. The grey's weights are these over √3.");
  fact("Variance along it",
       axis.share > 0 ? Text("{:.1f}%", 100 * axis.share) : Text("there is none"),
       "How much of the colours' variance the grey keeps.");
}

/// Sixteen swatches under a title. `words` gives what is written in each.
template <class ColourAt, class Words>
void draw_swatches(ImVec2 corner, float side, const char* title, Size size,
                   const ColourAt& colour_at, const Words& words) {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddText(corner, kQuiet, title);
  for (int i = 0; i < size.area(); ++i) {
    const Index place{i % size.width, i / size.width};
    const Rgba colour = colour_at(place);
    const ImVec2 at{corner.x + (static_cast<float>(place.x) * side),
                    corner.y + em(1.25F) + (static_cast<float>(place.y) * side)};
    draw.AddRectFilled(at, {at.x + side - 1, at.y + side - 1}, to_colour(colour));
    centred_text({at.x + (side / 2), at.y + (side / 2)}, ink_on(colour), words(place));
  }
}

void draw_block(State& state, const Compression& compression, Index index) {
  const Image& before = compression.before;
  const Bc1Block block = compression.blocks[static_cast<std::size_t>(
      (i64{index.y} * bc1_blocks(before.size()).width) + index.x)];
  const std::array palette = block.palette();
  const auto given = [&](Index at) {
    return before(std::min((index.x * kBc1Side) + at.x, before.width() - 1),
                  std::min((index.y * kBc1Side) + at.y, before.height() - 1));
  };
  constexpr std::array<u32, 4> kOrder{0, 2, 3, 1};
  const auto step = [&](Index at) { return kOrder[static_cast<std::size_t>(at.y)]; };

  const float side = std::floor(std::min(ImGui::GetContentRegionAvail().x / 12.2F, em(1.6F)));
  const ImVec2 corner = drawing_area((4 * side) + em(1.25F));
  explain(
      "The block's sixteen colours; what they decode to, with each one's two bits; and its palette "
      "from end to end.");
  constexpr Size kBlock{kBc1Side, kBc1Side};
  draw_swatches(corner, side, "Given", kBlock, given, [](Index) { return Text(""); });
  draw_swatches(
      {corner.x + (4.7F * side), corner.y}, side, "Decoded", kBlock,
      [&](Index at) { return palette[block.index(at.x, at.y)]; },
      [&](Index at) { return Text("{}", block.index(at.x, at.y)); });
  draw_swatches(
      {corner.x + (9.4F * side), corner.y}, side, "Palette", {1, 4},
      [&](Index at) { return palette[step(at)]; }, [&](Index at) { return Text("{}", step(at)); });

  std::array<Rgba, kBc1Pixels> colours{};
  for (int i = 0; Rgba& colour : colours) {
    colour = given({i % kBc1Side, i / kBc1Side});
    colour.a = 255;
    ++i;
  }
  Moments moments{};
  for (const Rgba colour : colours) add_moments(moments, unpacked(colour));
  const Colour centre = (unpacked(palette[0]) + unpacked(palette[1])) / 2.F;
  float reach = 6;
  for (const std::span<const Rgba> points :
       {std::span<const Rgba>(colours), std::span<const Rgba>(palette)}) {
    for (const Rgba colour : points) {
      const Colour d = unpacked(colour) - centre;
      reach = std::max(reach, std::hypot(d[0], d[1], d[2]));
    }
  }
  {
    const ColourPlot plot(state, em(8), centre, 1.1F * reach);
    plot.line(principal_axis(moments), 1);
    for (const Rgba colour : palette) plot.square(unpacked(colour), colour, em(0.3F));
    for (const Rgba colour : colours) plot.dot(unpacked(colour), colour, em(0.17F), true);
  }
  legend(kPlain, "pixels", false);
  legend(kHighlight, "best-fit line");
  legend(kAccent, "palette");
  fact("Ends", Text("0x{:04X}  0x{:04X}", block.first, block.second),
       "The palette's two ends, in 5, 6 and 5 bits of red, green and blue.");
}

void draw_compression(State& state, const Compression& compression) {
  heading("BC1");
  fact("PSNR", psnr_text(compression.psnr),
       "Of red, green and blue, against the picture before BC1. Higher is closer.");
  fact("Size", Text("{} bytes", grouped(std::ssize(compression.blocks) * i64{sizeof(Bc1Block)})),
       "Eight for each block of 4 × 4 pixels: an eighth of RGBA.");
  if (const auto block = pointed_block(state)) {
    fact("Block",
         state.pointed_block ? Text("({}, {})", block->x, block->y) : Text("point at the picture"),
         "The block that was last under the pointer.");
    draw_block(state, compression, *block);
  }
}

}  // namespace

Text psnr_text(double decibels) {
  return std::isinf(decibels) ? Text("lossless") : Text("{:.2f} dB", decibels);
}

std::optional<Index> pointed_block(const State& state) {
  const auto& compression = state.numbers.compression;
  if (!state.shown.bc1 || !compression || compression->before.size() != state.view.size) {
    return std::nullopt;
  }
  const auto [across, down] = bc1_blocks(state.view.size);
  const Index block = state.pointed_block.value_or(Index{across / 2, down / 2});
  return Index{std::min(block.x, across - 1), std::min(block.y, down - 1)};
}

void draw_numbers_tab(State& state) {
  if (state.shown.principal() && state.axis) draw_axis(state, *state.axis);
  if (state.shown.bc1 && state.numbers.compression) {
    draw_compression(state, *state.numbers.compression);
  }
  draw_errors(state);
  if (!state.numbers.problem.empty()) {
    paragraph(kWarning, Text("Not measured: {}.", state.numbers.problem));
  }
  if (!state.shown.principal() && !state.shown.bc1 && !state.look.errors) {
    ImGui::Spacing();
    paragraph(kQuiet,
              "With the PCA grey, this tab also shows the picture's colours and their axis; with "
              "BC1, each block's.");
  }
}

}  // namespace gridlens::ui

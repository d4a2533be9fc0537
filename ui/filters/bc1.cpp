// BC1's PSNR, and the block under the pointer in the Numbers tab.
#include "ui/filters/bc1.hpp"

#include <imgui.h>
#include <cmath>

#include "gpu/filters/grey/principal_axis.hpp"
#include "ui/filters/filter_view.hpp"
#include "ui/widgets/colour_plot.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

Text psnr_text(double decibels) {
  return std::isinf(decibels) ? Text("lossless") : Text("{:.2f} dB", decibels);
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
         state.frame.last_pointed ? Text("({}, {})", block->x, block->y)
                                  : Text("point at the picture"),
         "The block that was last under the pointer.");
    draw_block(state, compression, *block);
  }
}

void outline_block(const State& state) {
  const std::optional<Index> block =
      state.shows(Tab::kNumbers) ? pointed_block(state) : std::nullopt;
  if (!block) return;
  const auto corner = [&](int step, float margin) {
    const ImVec2 at = to_vec(state.view.transform.to_screen(
        {1. * kBc1Side * (block->x + step), 1. * kBc1Side * (block->y + step)}));
    return ImVec2{std::round(at.x + margin), std::round(at.y + margin)};
  };
  ImGui::GetWindowDrawList()->AddRect(corner(0, -em(0.15F)), corner(1, em(0.15F)), kHighlight, 0, 0,
                                      em(0.125F));
}

bool is_known(const State& state) {
  return state.results.shown.steps.end_in_codec() && state.results.numbers.compression;
}

bool draw_controls(State& state, Step& step, Size /*input*/) {
  if (step.on && !state.results.plan.source().opaque) {
    paragraph(kWarning, "BC1 drops the picture's transparency.");
  }
  return false;
}

bool draw_numbers(State& state) {
  if (is_known(state)) draw_compression(state, *state.results.numbers.compression);
  return state.results.shown.steps.end_in_codec();
}

Text headline(const State& state) {
  if (!is_known(state) || state.view.full_screen) return Text("");
  return Text("BC1 · PSNR {}", psnr_text(state.results.numbers.compression->psnr));
}

}  // namespace

std::optional<Index> pointed_block(const State& state) {
  const Size size = state.view.transform.size;
  if (!is_known(state) || state.results.numbers.compression->before.size() != size) {
    return std::nullopt;
  }
  const auto [x, y] = state.frame.last_pointed.value_or(Index{size.width / 2, size.height / 2});
  return Index{std::min(x, size.width - 1) / kBc1Side, std::min(y, size.height - 1) / kBc1Side};
}

constexpr FilterView filter_view::bc1{.draw_controls = draw_controls,
                                      .draw_numbers = draw_numbers,
                                      .draw_overlay = outline_block,
                                      .headline = headline};

}  // namespace gridlens::ui

#include <algorithm>
#include <cmath>

#include "ui/canvas/grid_view.hpp"
#include "ui/inspector/tabs.hpp"

namespace gridlens::ui {
namespace {

void draw_size(State& state) {
  constexpr const char* kHelp = "The picture is scaled and cut to this size. Try 76 × 62.";
  Size size = state.results.aimed_size;
  label("Picture");
  if (size_fields(state, "Picture", size, 1, kMaxSide, kHelp)) {
    state.commands.push(command::ScalePicture{size});
  }
  narrow_window() ? label("") : ImGui::SameLine();
  if (button(state, "Own", share_of_line(1), "Go back to the picture's own size.",
             state.results.resized)) {
    state.commands.push(command::ScalePicture{});
  }
}

void draw_counts(const Launch& launch) {
  const LaunchCounts counts = count_launch(launch);
  const auto share = [](i64 part, i64 whole) {
    return Text("{} ({:.1f}%)", grouped(part),
                100 * static_cast<double>(part) / static_cast<double>(whole));
  };
  fact("Blocks", Text("{} = {}", by(launch.grid), grouped(counts.blocks)),
       "The picture's size over the block's, rounded up.");
  fact("Threads", grouped(counts.threads), "Blocks × threads per block.");
  if (!has_thread_per_pixel(launch)) {
    fact("Warps", Text("{}, {} a block", grouped(counts.warps), launch.warps()),
         "Every 32 of a block's threads.");
    paragraph(kQuiet,
              "Its threads do not each have one pixel, so which are idle is not known here. The "
              "Memory tab shows a warp's lanes.");
    return;
  }
  fact("    active", share(counts.active_threads, counts.threads), "Those that have a pixel.");
  fact("Warps", Text("{}, {} a block", grouped(counts.warps), launch.warps()),
       "A block's threads are numbered along x first, and every 32 make a warp.");
  fact("    full", share(counts.full_warps(), counts.warps),
       "All their threads pass the bounds check.");
  fact("    divergent", share(counts.divergent_warps, counts.warps),
       "The bounds check splits them: some threads work while the others wait.");
  fact("    idle", share(counts.idle_warps, counts.warps),
       "None of their threads passes. They end at once, and do not diverge.");
  if (const int lanes = lanes_of(launch, launch.warps() - 1); lanes < kWarpSize) {
    paragraph(kWarning, Text("Each block's last warp fills only {} of its 32 lanes.", lanes));
  }
}

/// The picture's last corner, where the three kinds of warp meet, with room for the overhang.
WantedView last_corner(const State& state, double zoom) {
  const Transform& view = state.view.transform;
  const auto middle = [&](double length, double room) {
    return std::max(length - (0.25 * room / zoom), length / 2);
  };
  return {zoom, Point{middle(view.size.width, view.canvas.width()),
                      middle(view.size.height, view.canvas.height())}};
}

void draw_zooms(State& state) {
  constexpr std::array kTitles{"Fit", "To warps", "To threads"};
  const GridView grid(state);
  const float width = share_of_line(kTitles.size());
  for (std::size_t i = 0; i < kTitles.size(); ++i) {
    if (i > 0) ImGui::SameLine();
    if (!button(state, kTitles[i], width, "The wheel zooms too, about the pointer.")) continue;
    if (!state.wants_grid()) state.view.look.overlays.grid = true;
    const auto detail = static_cast<Detail>(i);
    state.view.wanted_view = detail == Detail::kBlocks
                                 ? WantedView{}
                                 : last_corner(state, std::ceil(grid.zoom_for(detail) * 2.4));
  }
}

}  // namespace

void draw_warps_tab(State& state) {
  heading("WARPS");
  draw_size(state);
  draw_pass_choice(state);
  if (!require_teaching_kernel(
          state, "A tuned kernel's threads each handle many pixels, so its warps are not drawn.")) {
    return;
  }
  draw_counts(state.studied().launch);
  heading("ON THE PICTURE");
  draw_zooms(state);
  if (!state.wants_grid()) {
    paragraph(kWarning, "The grid overlay is off. G turns it on.");
    return;
  }
  draw_grid_legend(state);
  if (thread_drawer_height(state) == 0) {
    paragraph(kQuiet, "Point at the picture for a thread's arithmetic.");
  }
}

bool draw_warps_diagram(State& state) {
  if (!state.studied().teaching()) return false;
  draw_counts(state.studied().launch);
  return true;
}

}  // namespace gridlens::ui

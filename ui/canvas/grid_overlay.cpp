// The plan's grid on the picture: blocks and, from nearer, warps and threads. Only what is visible
// is drawn.
#include <algorithm>
#include <cmath>

#include "gpu/core/teaching.hpp"
#include "ui/canvas/grid_view.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

constexpr ImU32 kOverhang = with_alpha(kWarning, 80);

void draw_overhang(const GridView& grid) {
  const Rect whole = grid.whole();
  const double width = grid.launch().domain.width;
  const double height = grid.launch().domain.height;
  grid.fill({width, whole.top, whole.right, whole.bottom}, kOverhang);
  grid.fill({whole.left, height, std::min(width, whole.right), whole.bottom}, kOverhang);
}

/// Close lines are fainter, so that the picture shows through. A shadow shows them on light ones.
void draw_block_edges(const GridView& grid) {
  const bool near = grid.detail() != Detail::kBlocks;
  const auto edge = [&](Point from, Point to, double gap) {
    const double strength = std::clamp(gap * grid.scale() / 32, 0.25, 1.);
    grid.line(from, to,
              near ? IM_COL32_WHITE : with_alpha(IM_COL32_BLACK, static_cast<ImU32>(70 * strength)),
              1);
    grid.line(
        from, to,
        near ? IM_COL32_WHITE : with_alpha(IM_COL32_WHITE, static_cast<ImU32>(150 * strength)));
  };
  const Rect whole = grid.whole();
  const Size stride = grid.stride();
  const Rect cell = grid.blocks({}, stride);
  grid.for_each_visible({stride.width, grid.launch().grid.height}, [&](Index block) {
    const double x = grid.blocks(block).left;
    edge({x, whole.top}, {x, whole.bottom}, cell.width());
  });
  grid.for_each_visible({grid.launch().grid.width, stride.height}, [&](Index block) {
    const double y = grid.blocks(block).top;
    edge({whole.left, y}, {whole.right, y}, cell.height());
  });
  edge({whole.right, whole.top}, {whole.right, whole.bottom}, kMaxSide);
  edge({whole.left, whole.bottom}, {whole.right, whole.bottom}, kMaxSide);
}

/// In a grid that wraps, blocks are runs of pixels, of which every other is shaded.
void shade_blocks(const GridView& grid) {
  const Size stride = grid.stride();
  grid.for_each_visible({2 * stride.width, 1}, [&](Index block) {
    grid.fill(grid.blocks(block, stride), with_alpha(IM_COL32_WHITE, 60));
  });
}

/// The corner of a block's thread, by its number; the one past the last is under the block.
Point corner_of(const GridView& grid, const Rect& block, int id) {
  const int row = id / grid.launch().block.width;
  return {block.left + (id % grid.launch().block.width), block.top + row};
}

/// A warp is the rest of one row, some whole rows, and the start of another.
void fill_warp(const GridView& grid, const WarpId& warp, ImU32 colour) {
  const Rect block = grid.blocks(warp.block);
  const int id = warp.warp * kWarpSize;
  const Point first = corner_of(grid, block, id);
  const Point end = corner_of(grid, block, id + lanes_of(grid.launch(), warp.warp));
  grid.fill({first.x, first.y, first.y == end.y ? end.x : block.right, first.y + 1}, colour);
  if (first.y == end.y) return;
  grid.fill({block.left, first.y + 1, block.right, end.y}, colour);
  grid.fill({block.left, end.y, end.x, end.y + 1}, colour);
}

/// The step that parts a warp from the one before.
void draw_warp_edge(const GridView& grid, const WarpId& warp, ImU32 colour) {
  const Rect block = grid.blocks(warp.block);
  const Point first = corner_of(grid, block, warp.warp * kWarpSize);
  grid.line(first, {block.right, first.y}, colour);
  if (first.x == block.left) return;
  grid.line(first, {first.x, first.y + 1}, colour);
  grid.line({block.left, first.y + 1}, {first.x, first.y + 1}, colour);
}

template <class Visit>
void for_each_warp(const GridView& grid, Visit visit) {
  grid.for_each_visible({1, 1}, [&](Index block) {
    for (int warp = 0; warp < grid.launch().warps(); ++warp) visit(WarpId{block, warp});
  });
}

void draw_warps(const GridView& grid) {
  for_each_warp(grid, [&](const WarpId& warp) {
    const WarpKind kind = kind_of(grid.launch(), warp);
    const ImU32 alpha = (kind == WarpKind::kFull ? 95U : 140U) + (warp.warp % 2 == 0 ? 0U : 25U);
    fill_warp(grid, warp, with_alpha(kWarpColours.at(static_cast<std::size_t>(kind)), alpha));
  });
  for_each_warp(grid, [&](const WarpId& warp) {
    if (warp.warp > 0) draw_warp_edge(grid, warp, with_alpha(IM_COL32_WHITE, 130));
  });
}

/// A cell for each thread: with a dot if it is past the edge and, where there is room, its lane.
void draw_threads(const GridView& grid) {
  constexpr ImU32 kMesh = with_alpha(IM_COL32_BLACK, 60);
  const Rect part = grid.visible();
  const Index first{static_cast<int>(part.left), static_cast<int>(part.top)};
  const Index end{static_cast<int>(std::ceil(part.right)),
                  static_cast<int>(std::ceil(part.bottom))};
  for (int x = first.x; x < end.x; ++x) grid.line({1. * x, part.top}, {1. * x, part.bottom}, kMesh);
  for (int y = first.y; y < end.y; ++y) grid.line({part.left, 1. * y}, {part.right, 1. * y}, kMesh);

  const bool numbered = grid.scale() >= em(1.6F);
  for (int y = first.y; y < end.y; ++y) {
    for (int x = first.x; x < end.x; ++x) {
      const Thread thread = thread_at(grid.launch(), {x, y});
      if (numbered) {
        const ImVec2 centre = grid.on_screen({x + 0.5, y + 0.5});
        const Text lane("{}", thread.lane());
        if (thread.active) {
          centred_text({centre.x + 1, centre.y + 1}, with_alpha(IM_COL32_BLACK, 200), lane);
        }
        centred_text(centre, thread.active ? IM_COL32_WHITE : kCanvas, lane);
      } else if (!thread.active) {
        grid.fill({x + 0.4, y + 0.4, x + 0.65, y + 0.65}, kCanvas);
      }
    }
  }
}

/// The pixels that a part of the grid reads, if they are more than its own.
std::optional<Rect> reach_of(const Pass& pass, const Rect& part) {
  if (pass.reach == Size{}) return std::nullopt;
  Size reach = pass.reach;
  if (pass.launch.mapping == Mapping::kColumn) reach = reach.transposed();
  return Rect{part.left - reach.width, part.top - reach.height, part.right + reach.width,
              part.bottom + reach.height};
}

void draw_pointed_thread(const GridView& grid, const Thread& thread) {
  const Rect block = grid.blocks(thread.block);
  const Point corner = corner_of(grid, block, thread.id);
  const Rect cell{corner.x, corner.y, corner.x + 1, corner.y + 1};
  fill_warp(grid, thread.warp(), with_alpha(kHighlight, 90));
  if (const auto halo = reach_of(grid.pass(), block)) {
    for (const Rect& side : {Rect{halo->left, halo->top, halo->right, block.top},
                             Rect{halo->left, block.bottom, halo->right, halo->bottom},
                             Rect{halo->left, block.top, block.left, block.bottom},
                             Rect{block.right, block.top, halo->right, block.bottom}}) {
      grid.fill(side, with_alpha(kAccent, 170));
    }
    grid.outline(*halo, kAccent);
  }
  if (const auto window = reach_of(grid.pass(), cell); window && thread.active) {
    grid.fill(*window, with_alpha(kAccent, 90));
    grid.outline(*window, kAccent);
  }
  grid.outline(cell, kHighlight);
}

/// Near enough to see it, a block's halo is drawn even with no pointer.
bool shows_example(const GridView& grid) {
  return grid.detail() != Detail::kBlocks && grid.pass().reach != Size{};
}

void draw_example(const State& state, const GridView& grid) {
  const Rect block =
      grid.blocks(state.shows(Tab::kBarriers) ? state.chosen_warp().block
                                              : grid.block_at(grid.visible().centre()));
  draw_pointed_thread(grid, thread_at(grid.launch(), {static_cast<int>(block.centre().x),
                                                      static_cast<int>(block.centre().y)}));
  grid.outline(block, kHighlight);
}

}  // namespace

Text grid_headline(const State& state) {
  const Pass& pass = state.studied();
  if (state.results.shown.own) {
    return Text("your kernel · grid {} · block {}", by(pass.launch.grid), by(pass.launch.block));
  }
  return Text("{}{} {} · grid {} · block {}",
              state.results.device.teaches() ? "" : "CUDA would run ",
              pass.teaching() ? pass.filter->kernel_name(pass.kernel) : "tuned", pass.name(),
              by(pass.launch.grid), by(pass.launch.block));
}

Rect grid_extent(const State& state) {
  const Size size = state.results.plan.result_size();
  Rect extent{0, 0, static_cast<double>(size.width), static_cast<double>(size.height)};
  if (state.shows_grid() && state.studied().teaching()) {
    const GridView grid(state);
    if (grid.wraps() || !has_thread_per_pixel(grid.launch())) return extent;
    const Rect whole = grid.to_picture(grid.whole());
    extent = {std::min(extent.left, whole.left), std::min(extent.top, whole.top),
              std::max(extent.right, whole.right), std::max(extent.bottom, whole.bottom)};
  }
  return extent;
}

void draw_grid(const State& state) {
  const GridView grid(state);
  const Detail detail = grid.detail();
  detail == Detail::kBlocks ? draw_overhang(grid) : draw_warps(grid);
  if (detail == Detail::kThreads) draw_threads(grid);
  grid.wraps() ? shade_blocks(grid) : draw_block_edges(grid);
  if ((state.shows(Tab::kMemory) || state.shows(Tab::kBarriers)) && grid.pass().teaching()) {
    if (state.shows(Tab::kMemory) && has_thread_per_pixel(grid.launch())) {
      fill_warp(grid, state.chosen_warp(), with_alpha(IM_COL32_WHITE, 170));
    }
    grid.outline(grid.blocks(state.chosen_warp().block), IM_COL32_WHITE);
  }
  if (const auto thread = grid.pointed_thread()) {
    draw_pointed_thread(grid, *thread);
  } else if (shows_example(grid)) {
    draw_example(state, grid);
  }
  if (const auto place = grid.pointer()) {
    grid.outline(grid.blocks(grid.block_at(*place)), kHighlight);
  }
}

void draw_grid_legend(const State& state) {
  const GridView grid(state);
  legend(IM_COL32_WHITE, grid.wraps() ? "every other block" : "block edge", false);
  if (grid.detail() == Detail::kBlocks) {
    legend(with_alpha(kOverhang, 190), "overhang");
  } else {
    for (std::size_t kind = 0; kind < kWarpColours.size(); ++kind) {
      legend(kWarpColours[kind], Text("{} warp", kWarpKindNames[kind]));
    }
  }
  const bool marked = !state.results.posing || shows_example(grid);
  if (marked) legend(kHighlight, shows_example(grid) ? "one block, warp and thread" : "pointer");
  if (marked && grid.pass().teaching() && reach_of(grid.pass(), {})) {
    legend(kAccent, "window and halo");
  }
  if (grid.detail() == Detail::kThreads) {
    paragraph(kQuiet,
              "Each cell is a thread. A dot or a dark lane number marks one that fails the bounds "
              "check.");
  }
  if (grid.stride().area() > 1) {
    paragraph(kQuiet, Text("At this zoom, each drawn cell is {} blocks.", by(grid.stride())));
  }
  if (grid.transposed()) paragraph(kQuiet, "The grid is turned: its x runs down the screen.");
}

}  // namespace gridlens::ui

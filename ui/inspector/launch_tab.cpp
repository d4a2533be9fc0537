// The time of each pass, and the numbers of its grid.
#include "ui/canvas/grid_view.hpp"
#include "ui/inspector/tabs.hpp"

namespace gridlens::ui {
namespace {

void draw_numbers(const Launch& launch, int static_shared_bytes) {
  const Size overhang = launch.overhang();
  fact("Grid", Text("{} blocks", by(launch.grid)),
       "gridDim: the blocks along x and y, rounded up so that they cover every pixel.");
  fact("Block", Text("{} threads", by(launch.block)),
       "blockDim: the threads of one block along x and y.");
  fact("A block covers", Text("{} pixels", by(launch.tile)),
       "A teaching kernel has one thread per pixel. In a tuned one each thread handles many.");
  fact("Blocks", grouped(launch.grid.area()), "All the blocks of the grid.");
  fact("Threads", grouped(launch.threads()), "Blocks × threads per block.");
  fact("Overhang",
       Text("{}, {}", number_of(std::max(overhang.width, 0), "column"),
            number_of(overhang.height, "row")),
       "How far the grid reaches past the pixels, in the kernel's own x and y. A bounds check "
       "keeps threads there idle.");
  if (const int bytes = launch.shared_bytes + static_shared_bytes; bytes > 0) {
    fact("Shared memory", Text("{} bytes", grouped(bytes)), "For each block.");
  }
  if (launch.slices() > 1) {
    fact("Sent in", Text("{} slices", grouped(launch.slices())),
         "One launch of this grid could hold the GPU for seconds, so it goes a part at a time.");
  }
}

int own_shared_bytes(const State& state) {
  const auto& build = state.results.lab.build;
  return build && state.results.shown.own ? build->shared_bytes : 0;
}

}  // namespace

void draw_launch_tab(State& state) {
  if (state.has_launch()) draw_timing(state);
  heading("LAUNCH");
  if (!require_launch(state)) return;
  if (!state.results.device.gpu) {
    paragraph(kQuiet, "No GPU is in use. This is the launch that CUDA would make on an H100.");
  }
  draw_pass_choice(state);
  const GridView grid(state);
  draw_numbers(grid.launch(), own_shared_bytes(state));
  const std::optional<Point> place = grid.pointer();
  const Index block = grid.block_at(place.value_or(Point{}));
  fact("blockIdx", place ? Text("({}, {})", block.x, block.y) : Text("point at the picture"),
       "The block under the pointer.");
  state.shows_grid() ? draw_grid_legend(state)
                     : paragraph(kQuiet, "The grid overlay is off. G turns it on.");
}

bool draw_launch_diagram(State& state) {
  if (!state.has_launch()) return false;
  draw_timing(state);
  paragraph(kQuiet, Text("Timed on {}.", timing_device(state)));
  heading("LAUNCH");
  draw_numbers(state.studied().launch, own_shared_bytes(state));
  return true;
}

}  // namespace gridlens::ui

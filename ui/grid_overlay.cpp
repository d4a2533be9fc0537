// The plan's grid on the picture, and its numbers. Only what is visible is drawn.
#include <algorithm>
#include <bit>
#include <cmath>

#include "ui/panels.hpp"
#include "ui/widgets.hpp"

namespace gridlens::ui {
namespace {

constexpr ImU32 kLine = IM_COL32(255, 255, 255, 150);
constexpr ImU32 kLineShadow = IM_COL32(0, 0, 0, 70);
constexpr ImU32 kOverhang = with_alpha(kWarning, 80);

/// The chosen pass or, failing that, the one that does the most.
std::size_t shown_pass(const State& state) {
  const auto passes = state.launches.passes();
  auto found = std::ranges::find(passes, state.grid_pass, &Pass::name);
  if (found == passes.end()) found = std::ranges::find(passes, Operation::kBlur, &Pass::operation);
  return found == passes.end() ? 0 : static_cast<std::size_t>(found - passes.begin());
}

/// The blocks along one axis of the result, in its pixels.
struct Axis {
  double start;
  double step;
  int count;
  double filled;  ///< Where the picture ends.

  [[nodiscard]] double edge(int index) const { return start + (index * step); }
  [[nodiscard]] double end() const { return edge(count); }
  [[nodiscard]] int index_at(double position) const {
    return static_cast<int>(std::clamp(std::floor((position - start) / step), 0., count - 1.));
  }
  /// Every how many blocks a line is drawn, so that lines stay apart on the screen.
  [[nodiscard]] int stride(double zoom) const {
    constexpr double kClosest = 5;
    return static_cast<int>(
        std::bit_ceil(static_cast<unsigned>(std::ceil(kClosest / (step * zoom)))));
  }
};

struct Placed {
  Axis x, y;
  bool transposed;
};

Placed place(const State& state) {
  const std::size_t index = shown_pass(state);
  const Launch& launch = state.launches.passes()[index].launch;
  const auto [transposed, shrink] = state.launches.placement(index);
  const double scale = 1. / shrink;
  const Axis across{0, launch.tile.width * scale, launch.grid.width, launch.domain.width * scale};
  const Axis down{launch.top * scale, launch.tile.height * scale, launch.grid.height,
                  launch.domain.height * scale};
  return transposed ? Placed{down, across, true} : Placed{across, down, false};
}

class Painter {
 public:
  explicit Painter(const Transform& view) : view_(&view), draw_(ImGui::GetWindowDrawList()) {}

  void fill(const Rect& rect, ImU32 colour) const {
    if (rect.width() <= 0 || rect.height() <= 0) return;
    draw_->AddRectFilled(on_screen({rect.left, rect.top}), on_screen({rect.right, rect.bottom}),
                         colour);
  }

  /// A line along one axis, with a shadow that shows it on light pictures.
  void line(Point from, Point to, float strength) const {
    const ImVec2 a = on_screen(from);
    const ImVec2 b = on_screen(to);
    const ImVec2 aside = from.x == to.x ? ImVec2{1, 0} : ImVec2{0, 1};
    const auto faded = [&](ImU32 colour) {
      return with_alpha(
          colour, static_cast<ImU32>(static_cast<float>(colour >> IM_COL32_A_SHIFT) * strength));
    };
    draw_->AddRectFilled({a.x + aside.x, a.y + aside.y}, {b.x + (2 * aside.x), b.y + (2 * aside.y)},
                         faded(kLineShadow));
    draw_->AddRectFilled(a, {b.x + aside.x, b.y + aside.y}, faded(kLine));
  }

  void outline(const Rect& rect, ImU32 colour) const {
    const ImVec2 last = on_screen({rect.right, rect.bottom});
    draw_->AddRect(on_screen({rect.left, rect.top}), {last.x + 1, last.y + 1}, colour, 0, 0,
                   em(0.125F));
  }

 private:
  /// Kept near the canvas, where floats are exact.
  [[nodiscard]] ImVec2 on_screen(Point in_picture) const {
    const Point point = view_->to_screen(in_picture);
    const Rect& canvas = view_->canvas;
    return to_vec({std::round(std::clamp(point.x, canvas.left - 9, canvas.right + 9)),
                   std::round(std::clamp(point.y, canvas.top - 9, canvas.bottom + 9))});
  }

  const Transform* view_;
  ImDrawList* draw_;
};

/// Calls draw(position, strength) for each visible edge between blocks. Close lines are fainter,
/// so that the picture shows through.
template <class Draw>
void for_each_edge(const Axis& axis, double first, double last, double zoom, Draw draw) {
  const int stride = axis.stride(zoom);
  const auto strength = static_cast<float>(std::clamp(axis.step * stride * zoom / 32, 0.25, 1.));
  for (int i = axis.index_at(first) / stride * stride; i <= axis.index_at(last); i += stride) {
    draw(axis.edge(i), strength);
  }
  draw(axis.end(), 1.F);
}

/// The block under the pointer, by its place along the result's axes.
std::optional<Size> hovered_block(const State& state, const Placed& grid) {
  if (!state.readout) return std::nullopt;
  return Size{grid.x.index_at(state.readout->x + 0.5), grid.y.index_at(state.readout->y + 0.5)};
}

void legend(ImU32 colour, const char* meaning) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  ImGui::GetWindowDrawList()->AddRectFilled({at.x, at.y + em(0.2F)},
                                            {at.x + em(0.65F), at.y + em(0.85F)}, colour);
  ImGui::Dummy({em(0.65F), em(1)});
  ImGui::SameLine(0, em(0.3F));
  coloured(kQuiet, meaning);
}

void draw_pass_choice(State& state) {
  const auto passes = state.launches.passes();
  if (passes.size() < 2) return;
  std::array<const char*, Plan::kMaxPasses> names{};
  std::ranges::transform(passes, names.begin(), &Pass::name);
  std::size_t index = shown_pass(state);
  label("Pass");
  if (combo("##pass", index, std::span(names).first(passes.size()))) state.grid_pass = names[index];
  mark(state, "pass");
  explain("Each pass is a launch of its own. This one's grid is on the picture.");
}

void draw_numbers(const State& state, const Launch& launch, const Placed& grid) {
  const Size overhang = launch.overhang();
  fact("Grid", Text("{} blocks", by(launch.grid)),
       "gridDim: the blocks along x and y, rounded up so that they cover every pixel.");
  fact("Block", Text("{} threads", by(launch.block)),
       "blockDim: the threads of one block along x and y.");
  fact("A block covers", Text("{} pixels", by(launch.tile)),
       "A naive kernel has one thread per pixel. In a tuned one each thread handles many.");
  fact("Blocks", grouped(launch.grid.area()), "All the blocks of the grid.");
  fact("Threads", grouped(launch.threads()), "Blocks × threads per block.");
  fact("Overhang", Text("{} columns, {} rows", overhang.width, overhang.height),
       "How far the grid reaches past the pixels, in the kernel's own x and y. A bounds check "
       "keeps threads there idle.");
  if (launch.shared_bytes > 0) {
    fact("Shared memory", Text("{} bytes", grouped(launch.shared_bytes)), "For each block.");
  }
  if (launch.slices() > 1) {
    fact("Sent in", Text("{} slices", grouped(launch.slices())),
         "One launch of this grid could hold the GPU for seconds, so it goes a part at a time.");
  }
  const std::optional<Size> hovered = hovered_block(state, grid);
  const Size block =
      grid.transposed ? hovered.value_or(Size{}).transposed() : hovered.value_or(Size{});
  fact("blockIdx",
       hovered ? Text("({}, {})", block.width, block.height) : Text("point at the picture"),
       "The block under the pointer.");
}

}  // namespace

Text grid_headline(const State& state) {
  const Pass& pass = state.launches.passes()[shown_pass(state)];
  return Text("{}{} {} · grid {} · block {}", state.device.gpu ? "" : "CUDA would launch: ",
              kKernelNames.at(static_cast<std::size_t>(pass.kernel)), pass.name(),
              by(pass.launch.grid), by(pass.launch.block));
}

Rect grid_extent(const State& state) {
  const Size size = state.plan.result_size();
  Rect extent{0, 0, static_cast<double>(size.width), static_cast<double>(size.height)};
  if (state.grid_overlay && state.launches.passes()[shown_pass(state)].kernel == Kernel::kNaive) {
    const Placed grid = place(state);
    extent.right = std::max(extent.right, grid.x.end());
    extent.bottom = std::max(extent.bottom, grid.y.end());
  }
  return extent;
}

void draw_grid(const State& state) {
  const Transform& view = state.view;
  const Placed grid = place(state);
  const Axis& x = grid.x;
  const Axis& y = grid.y;
  const Painter painter(view);
  painter.fill({x.filled, y.start, x.end(), y.end()}, kOverhang);
  painter.fill({x.start, y.filled, std::min(x.filled, x.end()), y.end()}, kOverhang);

  const Point first = view.to_picture({view.canvas.left, view.canvas.top});
  const Point last = view.to_picture({view.canvas.right, view.canvas.bottom});
  for_each_edge(x, first.x, last.x, view.zoom, [&](double at, float strength) {
    painter.line({at, y.start}, {at, y.end()}, strength);
  });
  for_each_edge(y, first.y, last.y, view.zoom, [&](double at, float strength) {
    painter.line({x.start, at}, {x.end(), at}, strength);
  });
  if (const auto block = hovered_block(state, grid)) {
    painter.outline({x.edge(block->width), y.edge(block->height), x.edge(block->width + 1),
                     y.edge(block->height + 1)},
                    kHighlight);
  }
}

void draw_launch(State& state) {
  heading("LAUNCH");
  if (!state.device.gpu) {
    paragraph(kWarning, "No GPU is in use. This is the launch that CUDA would make on an H100.");
  }
  draw_pass_choice(state);
  const Placed grid = place(state);
  draw_numbers(state, state.launches.passes()[shown_pass(state)].launch, grid);

  legend(with_alpha(kLine, 255), "block edge");
  ImGui::SameLine(0, em(0.7F));
  legend(with_alpha(kOverhang, 190), "overhang");
  ImGui::SameLine(0, em(0.7F));
  legend(kHighlight, "pointer");
  const Size stride{grid.x.stride(state.view.zoom), grid.y.stride(state.view.zoom)};
  if (stride.area() > 1) {
    paragraph(kQuiet, Text("At this zoom, each drawn cell is {} blocks.", by(stride)));
  }
  if (grid.transposed) {
    paragraph(kQuiet, "The grid is transposed with the picture: its x runs down the screen.");
  }
}

}  // namespace gridlens::ui

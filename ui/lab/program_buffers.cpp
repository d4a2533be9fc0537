// A launch's buffers before and after it, as pictures or plots under its grid.
#include <bit>
#include <cmath>

#include "ui/inspector/tabs.hpp"

namespace gridlens::ui {
namespace {

using Drawing = ProgramView::Drawing;

constexpr i64 kPlotColumns = 1024;
constexpr ImU32 kBlockEdge = with_alpha(IM_COL32_WHITE, 110);

void make_plot(Drawing& drawing, const ProgramBuffer& buffer) {
  const i64 count = std::min(buffer.samples(), kPlotColumns);
  drawing.columns.assign(static_cast<std::size_t>(count), {HUGE_VAL, -HUGE_VAL});
  for (i64 i = 0; i < buffer.samples(); ++i) {
    auto& [least, most] = drawing.columns[static_cast<std::size_t>(i * count / buffer.samples())];
    const double value = buffer.sample(*drawing.contents, i);
    if (std::isfinite(value)) {
      std::tie(least, most) = std::pair(std::min(least, value), std::max(most, value));
    }
  }
}

const Drawing& drawing_of(ProgramView& view, const ProgramBuffer& buffer,
                          const std::string& contents) {
  const BufferShape shape = view.shape_of(buffer);
  std::erase_if(view.drawings, [&](const Drawing& old) {
    return old.contents == &contents && old.shape != shape;
  });
  const auto found = std::ranges::find(view.drawings, &contents, &Drawing::contents);
  if (found != view.drawings.end()) return *found;

  Drawing& drawing = view.drawings.emplace_back();
  drawing.contents = &contents;
  drawing.shape = shape;
  drawing.range = buffer.range(contents);
  const i64 row = i64{shape.width} * shape.channels;
  if (row == 0 || std::max<i64>(shape.width, buffer.samples() / row) >= Texture::max_side()) {
    make_plot(drawing, buffer);
    return drawing;
  }
  const Image picture = buffer.picture(contents, shape);
  Texture& texture = drawing.texture.emplace();
  texture.resize(picture.size());
  texture.upload(picture.view());
  texture.show_whole_pixels();
  return drawing;
}

/// Every so many blocks, so that the lines stay apart.
template <class Line>
void for_each_edge(double step, double length, Line line) {
  if (step <= 0) return;
  step *= std::exp2(std::ceil(std::log2(std::max(em(0.5F) / step, 1.0))));
  for (int i = 1; i * step < length - 0.5; ++i) line(std::round(i * step));
}

void fill(const Rect& rect, ImU32 colour) {
  ImGui::GetWindowDrawList()->AddRectFilled(to_vec({rect.left, rect.top}),
                                            to_vec({rect.right, rect.bottom}), colour);
}

/// Under a grid of one row, every other block is shaded: it is a run of pixels, which wraps.
void shade_runs(const Rect& area, Size size, i64 run) {
  constexpr i64 kMostRuns = 1000;
  const double scale = area.width() / size.width;
  // Blocks that are thinner than a line of the screen are shaded in groups.
  const auto least =
      std::max(size.area() / kMostRuns, scale < 2 ? static_cast<i64>(4 * size.width / scale) : 0);
  run *= std::max<i64>((least + run - 1) / run, 1);
  for (i64 first = run; first < size.area(); first += 2 * run) {
    const i64 end = std::min(first + run, size.area());
    for (i64 at = first; at < end;) {
      const i64 x = at % size.width;
      const i64 y = at / size.width;
      const i64 rows = std::max<i64>(x == 0 ? (end - at) / size.width : 0, 1);
      const i64 columns = std::min(size.width - x, end - at);
      const auto on_screen = [&](double start, i64 pixels) {
        return start + (static_cast<double>(pixels) * scale);
      };
      fill({on_screen(area.left, x), on_screen(area.top, y), on_screen(area.left, x + columns),
            on_screen(area.top, y + rows)},
           with_alpha(kAccent, 50));
      at += rows * columns;
    }
  }
}

/// Returns the index of the sample under the pointer, if there is one.
std::optional<i64> draw_picture(const Texture& texture, const ProgramBuffer& buffer, int channels,
                                const Rect& room, bool grid) {
  const Size size = texture.size();
  const double scale = std::min(room.width() / size.width, room.height() / size.height);
  const Rect area{room.left, room.top, room.left + std::max(std::round(size.width * scale), 1.),
                  room.top + std::max(std::round(size.height * scale), 1.)};
  ImGui::GetWindowDrawList()->AddImage(std::bit_cast<ImTextureID>(u64{texture.name()}),
                                       to_vec({area.left, area.top}),
                                       to_vec({area.right, area.bottom}));
  if (grid) {
    for_each_edge(buffer.tile.width * scale, area.width(), [&](double x) {
      fill({area.left + x, area.top, area.left + x + 1, area.bottom}, kBlockEdge);
    });
    for_each_edge(buffer.tile.height * scale, area.height(), [&](double y) {
      fill({area.left, area.top + y, area.right, area.top + y + 1}, kBlockEdge);
    });
    if (buffer.block_samples >= channels) shade_runs(area, size, buffer.block_samples / channels);
  }
  const Point pointer = to_point(ImGui::GetIO().MousePos);
  if (!area.contains(pointer)) return std::nullopt;
  const auto x = std::min<i64>(static_cast<i64>((pointer.x - area.left) / scale), size.width - 1);
  return ((static_cast<i64>((pointer.y - area.top) / scale) * size.width) + x) * channels;
}

std::optional<i64> draw_plot(const Drawing& drawing, const ProgramBuffer& buffer, const Rect& area,
                             bool grid) {
  fill(area, kCard);
  const double bottom = std::min(drawing.range[0], 0.);
  const double top = std::max(drawing.range[1], 0.);
  const auto y_of = [&](double value) {
    return std::round(
        std::lerp(area.bottom - 1, area.top, top > bottom ? (value - bottom) / (top - bottom) : 0));
  };
  const double step = area.width() / static_cast<double>(drawing.columns.size());
  const auto samples = static_cast<double>(buffer.samples());
  for (double left = area.left; const auto& [least, most] : drawing.columns) {
    const double right = left + std::max(step > 4 ? step - 1 : step, 1.);
    if (least <= most) {
      fill({left, y_of(std::max(most, 0.)), right, y_of(std::min(least, 0.))},
           with_alpha(kAccent, 70));
      fill({left, y_of(most), right, y_of(least) + 1}, kAccent);
    }
    left += step;
  }
  if (grid) {
    for_each_edge(static_cast<double>(buffer.block_samples) * area.width() / samples, area.width(),
                  [&](double x) {
                    fill({area.left + x, area.top, area.left + x + 1, area.bottom},
                         with_alpha(kBlockEdge, 60));
                  });
  }
  const Point pointer = to_point(ImGui::GetIO().MousePos);
  if (!area.contains(pointer)) return std::nullopt;
  return static_cast<i64>((pointer.x - area.left) / area.width() * samples);
}

void tell_values(const ProgramBuffer& buffer, const Drawing& drawing, i64 index) {
  const int channels = drawing.texture ? drawing.shape.channels : 1;
  if (index + channels > buffer.samples()) return;
  Text values("");
  for (int c = 0; c < channels; ++c) {
    values = Text("{} {:g}", values, buffer.sample(*drawing.contents, index + c));
  }
  const i64 pixel = index / channels;
  const Text place = drawing.texture ? Text(", at ({}, {})", pixel % drawing.shape.width,
                                            pixel / drawing.shape.width)
                                     : Text("");
  explain(Text("{}[{}]{}:{}. A click enlarges it, or goes back.", buffer.name,
               index * buffer.sample_bytes() / buffer.type.bytes, place, values));
}

void draw_cell(State& state, const ProgramBuffer& buffer, const std::string& contents,
               const char* when, const Rect& cell) {
  ProgramView& view = state.program;
  const Rect room{cell.left, cell.top + em(1.3F), cell.right, cell.bottom};
  if (room.width() < 1 || room.height() < 1) return;
  ImGui::SetCursorScreenPos(to_vec({cell.left, cell.top}));
  if (contents.empty()) {
    elided(Text("{}: too much came before for it to be kept", buffer.name),
           static_cast<float>(cell.width()), kQuiet);
    return;
  }
  const Drawing& drawing = drawing_of(view, buffer, contents);
  elided(Text("{} {} · {:g} to {:g}", buffer.name, when, drawing.range[0], drawing.range[1]),
         static_cast<float>(cell.width()), kPlain);
  const bool grid = state.wants_grid();
  const std::optional<i64> pointed =
      drawing.texture ? draw_picture(*drawing.texture, buffer, drawing.shape.channels, room, grid)
                      : draw_plot(drawing, buffer, room, grid);
  ImGui::SetCursorScreenPos(to_vec({room.left, room.top}));
  ImGui::PushID(&contents);
  if (ImGui::InvisibleButton("buffer", to_vec({room.width(), room.height()}))) {
    view.enlarged = view.enlarged == nullptr ? &contents : nullptr;
  }
  ImGui::PopID();
  if (pointed) tell_values(buffer, drawing, *pointed);
}

}  // namespace

void draw_program_buffers(State& state) {
  ProgramView& view = state.program;
  const Rect& canvas = state.frame.canvas;
  const std::optional<ProgramResults>& program = state.results.lab.program;
  fill(canvas, kCanvas);
  // While the program runs again, its last launch stays in sight.
  if (program && !program->launches.empty()) {
    const auto& launch = program->launches[std::min(view.chosen, program->launches.size() - 1)];
    if (std::exchange(view.drawn, launch) != launch) {
      view.drawings.clear();
      view.enlarged = nullptr;
    }
  } else if (program && program->built && !program->ending.empty()) {
    view.drawings.clear();
    view.drawn.reset();
  }
  if (!view.drawn || view.drawn->buffers.empty()) {
    centred_text(
        to_vec(canvas.centre()), kQuiet,
        view.drawn ? "This launch has used no buffer." : "A launch's buffers appear here.");
    return;
  }

  struct Cell {
    const ProgramBuffer* buffer;
    const std::string* contents;
    const char* when;
  };
  constexpr std::size_t kMostCells = 16;
  boost::container::static_vector<Cell, kMostCells> cells;
  for (const ProgramBuffer& buffer : view.drawn->buffers) {
    const bool changed = !buffer.after.empty();
    for (const Cell& cell : {Cell{&buffer, &buffer.before, changed ? "before" : "unchanged"},
                             Cell{&buffer, &buffer.after, "after"}}) {
      const bool wanted = view.enlarged == nullptr ? changed || cell.contents == &buffer.before
                                                   : cell.contents == view.enlarged;
      if (wanted && cells.size() < kMostCells) cells.push_back(cell);
    }
  }
  const double gap = em(0.6F);
  const int count = static_cast<int>(cells.size());
  const int across = std::clamp(
      static_cast<int>(std::lround(std::sqrt(count * canvas.width() / canvas.height()))), 1, count);
  const double width = (canvas.width() - gap) / across;
  const double height = (canvas.height() - gap) / ceil_div(count, across);
  for (int i = 0; const auto& [buffer, contents, when] : cells) {
    const int row = i / across;
    const Point corner{std::round(canvas.left + gap + (width * (i++ % across))),
                       std::round(canvas.top + gap + (height * row))};
    draw_cell(state, *buffer, *contents, when,
              {corner.x, corner.y, corner.x + std::floor(width - gap),
               corner.y + std::floor(height - gap)});
  }
}

}  // namespace gridlens::ui

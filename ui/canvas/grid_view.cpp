#include "ui/canvas/grid_view.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {

GridView::GridView(const State& state)
    : view_(&state.view.transform),
      pointer_(state.frame.pointer),
      pass_(&state.studied()),
      blocks_only_(!pass_->teaching() || state.results.schedule ||
                   !has_thread_per_pixel(pass_->launch)),
      placement_(state.results.launches.placement(state.studied_index())) {
  const Size domain = launch().domain;
  if (pass_->runs_user_kernel() && domain != pass_->in && domain != pass_->in.transposed()) {
    wrap_ = static_cast<double>(domain.width) / pass_->in.height;
    blocks_only_ = true;
  }
}

double GridView::zoom_for(Detail detail) const {
  constexpr double kMostWarps = 8000;
  const auto [across, down] = launch().block;
  const int thinnest = std::min({across, down, std::max(kWarpSize / across, 1)});
  const double warp_area = static_cast<double>(launch().block_threads()) / launch().warps();
  const double warps = std::max<double>(
      em(0.25F) / static_cast<float>(thinnest),
      std::sqrt(view_->canvas.width() * view_->canvas.height() / warp_area / kMostWarps));
  return shrink() * (detail == Detail::kWarps ? warps : std::max<double>(warps, em(0.75F)));
}

Detail GridView::detail() const {
  if (blocks_only_ || view_->zoom < zoom_for(Detail::kWarps)) {
    return Detail::kBlocks;
  }
  return view_->zoom < zoom_for(Detail::kThreads) ? Detail::kWarps : Detail::kThreads;
}

Rect GridView::blocks(Index first, Size count) const {
  const auto [width, height] = launch().tile;
  const double top = launch().top;
  return {1. * first.x * width, top + (1. * first.y * height),
          1. * std::min(first.x + count.width, launch().grid.width) * width,
          top + (1. * std::min(first.y + count.height, launch().grid.height) * height)};
}

Rect GridView::to_picture(const Rect& rect) const {
  return Rect::between(placement_.to_result({rect.left, rect.top}),
                       placement_.to_result({rect.right, rect.bottom}));
}

Rect GridView::visible() const {
  const Rect& canvas = view_->canvas;
  const Rect seen =
      Rect::between(placement_.to_source(view_->to_picture({canvas.left, canvas.top})),
                    placement_.to_source(view_->to_picture({canvas.right, canvas.bottom})));
  const Rect grid = whole();
  if (wraps()) {
    return {std::max(std::floor(seen.top) * wrap_, 0.), 0,
            std::min(std::ceil(seen.bottom) * wrap_, grid.right), 1};
  }
  return {std::max(seen.left, grid.left), std::max(seen.top, grid.top),
          std::min(seen.right, grid.right), std::min(seen.bottom, grid.bottom)};
}

Index GridView::block_at(Point place) const {
  const auto index = [](double position, int step, int count) {
    return static_cast<int>(std::clamp(std::floor(position / step), 0., count - 1.));
  };
  return {index(place.x, launch().tile.width, launch().grid.width),
          index(place.y - launch().top, launch().tile.height, launch().grid.height)};
}

Size GridView::stride() const {
  if (wraps()) {
    // A run is at least a few lines of the screen high, unless a row is.
    const double least = scale() < 3 ? wrap_ * em(0.3F) / scale() : visible().width() / 2000;
    return {static_cast<int>(
                std::bit_ceil(static_cast<u64>(std::max(least / launch().tile.width, 1.)))),
            1};
  }
  const auto along = [&](int step) {
    const double closest = em(5.F / 16);
    return static_cast<int>(
        std::bit_ceil(static_cast<unsigned>(std::ceil(closest / (step * scale())))));
  };
  return {along(launch().tile.width), along(launch().tile.height)};
}

std::optional<Point> GridView::pointer() const {
  if (!pointer_) return std::nullopt;
  Point place = placement_.to_source(*pointer_);
  if (wraps() && (place.x < 0 || place.x >= pass_->in.width)) return std::nullopt;
  if (wraps()) place = {(std::floor(place.y) + (place.x / pass_->in.width)) * wrap_, 0};
  const Rect grid = whole();
  const bool inside =
      place.x >= grid.left && place.x < grid.right && place.y >= grid.top && place.y < grid.bottom;
  return inside ? std::optional(place) : std::nullopt;
}

std::optional<Thread> GridView::pointed_thread() const {
  const std::optional<Point> place = pointer();
  if (!place || !pass_->teaching() || !has_thread_per_pixel(launch())) return std::nullopt;
  return thread_at(launch(), {static_cast<int>(place->x), static_cast<int>(place->y)});
}

ImVec2 GridView::on_screen(Point place) const {
  // Kept near the canvas, where floats are exact.
  constexpr double kMargin = 300;
  const Point point = view_->to_screen(placement_.to_result(place));
  const Rect& canvas = view_->canvas;
  return to_vec({std::round(std::clamp(point.x, canvas.left - kMargin, canvas.right + kMargin)),
                 std::round(std::clamp(point.y, canvas.top - kMargin, canvas.bottom + kMargin))});
}

void GridView::fill(const Rect& rect, ImU32 colour) const {
  if (!wraps() || rect.height() <= 0) {
    fill_flat(rect, colour);
    return;
  }
  // A run is the rest of one row, some whole rows, and the start of another.
  const double width = pass_->in.width;
  const auto corner = [&](double place) {
    return Point{std::fmod(place, wrap_) / wrap_ * width, std::floor(place / wrap_)};
  };
  const Point first = corner(rect.left);
  const Point end = corner(rect.right);
  fill_flat({first.x, first.y, first.y == end.y ? end.x : width, first.y + 1}, colour);
  if (first.y == end.y) return;
  fill_flat({0, first.y + 1, width, end.y}, colour);
  fill_flat({0, end.y, end.x, end.y + 1}, colour);
}

void GridView::fill_flat(const Rect& rect, ImU32 colour) const {
  if (rect.width() <= 0 || rect.height() <= 0) return;
  ImGui::GetWindowDrawList()->AddRectFilled(on_screen({rect.left, rect.top}),
                                            on_screen({rect.right, rect.bottom}), colour);
}

void GridView::outline(const Rect& rect, ImU32 colour) const {
  if (wraps()) {
    fill(rect, with_alpha(colour, 110));
    // A run may be thinner than a line of the screen, so its start is ringed.
    const Point start{std::fmod(rect.left, wrap_) / wrap_ * pass_->in.width,
                      std::floor(rect.left / wrap_) + 0.5};
    ImGui::GetWindowDrawList()->AddCircle(on_screen(start), em(0.4F), colour, 0, em(0.125F));
    return;
  }
  const Rect drawn = Rect::between(to_point(on_screen({rect.left, rect.top})),
                                   to_point(on_screen({rect.right, rect.bottom})));
  ImGui::GetWindowDrawList()->AddRect(to_vec({drawn.left, drawn.top}),
                                      to_vec({drawn.right + 1, drawn.bottom + 1}), colour, 0, 0,
                                      em(0.125F));
}

void GridView::line(Point from, Point to, ImU32 colour, float offset) const {
  const ImVec2 a = on_screen(from);
  const ImVec2 b = on_screen(to);
  const ImVec2 aside = (from.x == to.x) != transposed() ? ImVec2{1, 0} : ImVec2{0, 1};
  ImGui::GetWindowDrawList()->AddRectFilled(
      {a.x + (offset * aside.x), a.y + (offset * aside.y)},
      {b.x + ((offset + 1) * aside.x), b.y + ((offset + 1) * aside.y)}, colour);
}

}  // namespace gridlens::ui

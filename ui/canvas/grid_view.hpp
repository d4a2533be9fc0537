// The studied pass's grid as it lies on the screen. Places are pixels along the kernel's own axes,
// which the mapping and later steps may have turned, flipped and shrunk.
#pragma once

#include "ui/state/state.hpp"
#include "ui/widgets/theme.hpp"

namespace gridlens::ui {

enum class Detail : u8 { kBlocks, kWarps, kThreads };

/// In the order of WarpKind.
inline constexpr std::array kWarpColours{kGood, kWarning, kOther};

class GridView {
 public:
  explicit GridView(const State& state);

  [[nodiscard]] const Pass& pass() const { return *pass_; }
  [[nodiscard]] const Launch& launch() const { return pass_->launch; }
  [[nodiscard]] bool transposed() const { return placement_.transposed; }
  /// Whether the grid is one row, which wraps over the picture's. Places then have an x alone.
  [[nodiscard]] bool wraps() const { return wrap_ > 0; }
  /// The screen pixels for one of the kernel's.
  [[nodiscard]] double scale() const { return view_->zoom / shrink(); }

  [[nodiscard]] Detail detail() const;
  /// The least zoom that shows so much.
  [[nodiscard]] double zoom_for(Detail detail) const;

  /// So many blocks from a first one, as far as the grid goes.
  [[nodiscard]] Rect blocks(Index first, Size count = {1, 1}) const;
  [[nodiscard]] Rect whole() const { return blocks({}, launch().grid); }
  [[nodiscard]] Rect to_picture(const Rect& rect) const;
  /// The part of the grid that is on the canvas.
  [[nodiscard]] Rect visible() const;
  /// The nearest one, for a place outside the grid.
  [[nodiscard]] Index block_at(Point place) const;
  /// How many blocks are drawn as one, so that their edges stay apart on the screen.
  [[nodiscard]] Size stride() const;

  /// Calls visit(index) for the visible blocks whose indices are multiples of `step`.
  template <class Visit>
  void for_each_visible(Size step, Visit visit) const {
    const Rect part = visible();
    const Index first = block_at({part.left, part.top});
    const Index last = block_at({part.right, part.bottom});
    for (int y = first.y / step.height * step.height; y <= last.y; y += step.height) {
      for (int x = first.x / step.width * step.width; x <= last.x; x += step.width) {
        visit(Index{x, y});
      }
    }
  }

  /// Nothing unless the pointer is over the grid.
  [[nodiscard]] std::optional<Point> pointer() const;
  /// Nothing unless the pointer is over a teaching kernel's grid.
  [[nodiscard]] std::optional<Thread> pointed_thread() const;

  [[nodiscard]] ImVec2 on_screen(Point place) const;
  void fill(const Rect& rect, ImU32 colour) const;
  void outline(const Rect& rect, ImU32 colour) const;
  /// One screen pixel wide, along an axis, and `offset` pixels to the right or below.
  void line(Point from, Point to, ImU32 colour, float offset = 0) const;

 private:
  void fill_flat(const Rect& rect, ImU32 colour) const;
  [[nodiscard]] double shrink() const { return placement_.most_shrink(); }

  const Transform* view_;
  std::optional<Point> pointer_;
  const Pass* pass_;
  bool blocks_only_;  ///< A tuned kernel's warps are not drawn, nor any over a replay.
  Placement placement_;
  double wrap_ = 0;  ///< The places to a row of the picture.
};

}  // namespace gridlens::ui

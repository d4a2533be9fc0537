// What the panels leave for each other, and for the next frame.
#pragma once

#include "app/documents/scene.hpp"
#include "gpu/core/pixels/colour.hpp"
#include "ui/canvas/transform.hpp"

namespace gridlens::ui {

struct Readout {
  int x = 0;
  int y = 0;
  Rgba colour{};
  u64 revision = 0;
  bool original = false;
  std::optional<Colour> floats;
};

/// Where a control was drawn in this frame.
struct Landmark {
  std::array<char, 64> name{};
  Rect rect;
};

/// Which of the folded controls to open in the next frame.
enum class Unfold : u8 { kNothing, kAlsoUsed, kOnlyUsed };

/// The slider that takes the wheel and the arrow keys.
struct SliderFocus {
  unsigned id = 0;
  int arrows = 0;  ///< Presses in this frame: positive to the right.
  bool drawn = false;
  bool hovered = false;
};

struct Frame {
  Rect canvas;                 ///< Side by side, the view has only half of it.
  std::optional<Pane> before;  ///< Where the original is drawn in this frame,
  std::optional<Pane> after;   ///< and where the result is.
  double strip_start = 0;      ///< In thumbnails.
  /// The open picture and the strip's room, in the last frame.
  std::pair<std::size_t, double> strip_followed;
  int values_drawn = 0;
  std::optional<Readout> readout;
  std::optional<Point> pointer;       ///< In the picture's plane, while it is over the canvas.
  std::optional<Index> last_pointed;  ///< The result's pixel that was last under the pointer.
  Size typed_block;                   ///< It becomes the settings' block once it is legal.
  std::string block_problem;          ///< Why the typed block is not in use.
  Unfold unfold = Unfold::kOnlyUsed;
  std::optional<Tab> listed_tab;  ///< In a narrow window, in the last frame.
  int seeking_frames = 0;         ///< A tab takes a frame or two to reach its full height.
  bool closing_menus = false;
  int vertices = 0;            ///< Drawn on the canvas in the last frame.
  float headlines_height = 0;  ///< In the last frame.
  Rect label;                  ///< That of the time and the launch, in the last frame.
  SliderFocus slider;
  std::optional<Settings>
      preview;     ///< What a tool needs to see, in place of the document's settings.
  Index grip;      ///< The side of a crop that is being dragged, along each axis: −1, 1, or 0 for
                   ///< neither.
  Region gripped;  ///< The crop as it was when the drag began.
  int guides_frame = -1;  ///< The last frame in which a straightening wanted its guide lines.
  bool opens_add_menu = false;
  const Filter* added = nullptr;  ///< The panel is to bring its last step into sight.
  std::array<char, 64> filter_search{};
  int chosen_match = 0;  ///< In the menu of filters; the arrow keys move it.
  std::array<char, 32> typing{};
  unsigned typing_in = 0;  ///< The field that holds it.
  std::vector<Landmark> landmarks;
};

}  // namespace gridlens::ui

// How the user looks at the document. None of it changes a result, and undo leaves it alone.
#pragma once

#include <algorithm>

#include <bitset>
#include "app/documents/choices.hpp"
#include "app/documents/scene.hpp"
#include "gpu/analysis/replay.hpp"
#include "ui/canvas/transform.hpp"

namespace gridlens::ui {

/// The pictures that the arrow keys go through.
struct Folder {
  void point_at(const std::string& path) {
    const auto found = std::ranges::find(paths, path);
    if (found != paths.end()) index = static_cast<std::size_t>(found - paths.begin());
  }

  std::vector<std::string> paths;
  std::size_t index =
      0;              ///< Not the open one's while another is being loaded, or if it could not be.
  bool away = false;  ///< The picture on the screen is not the one that is pointed at, and that is
                      ///< not on its way.
};

/// The scenes that are being stepped through.
struct Lesson {
  std::vector<Scene> deck;
  std::size_t index = 0;
  std::size_t aimed = 0;  ///< Not the index while a scene is being loaded, or if it could not be.
  bool revealed = false;
};

struct Playback {
  float position = 0.5F;  ///< From 0 to 1.
  bool playing = false;

  [[nodiscard]] double time(const Schedule& schedule) const {
    return position * static_cast<double>(schedule.duration());
  }
};

/// An animation's frames, or a file's pages.
struct Layers {
  /// Stops at a layer, or at the nearest that there is.
  void seek(int layer) {
    wanted = std::clamp(layer, 0, count - 1);
    playing = false;
  }

  int count = 1;
  std::vector<std::string> names;  ///< One for each, or none.
  int wanted = 0;
  int shown = 0;
  int delay_ms = 0;  ///< The wanted one's; 0 if the file has no timing.
  bool playing = false;
  Cue cue;  ///< For when the picture that it is about has been opened.
};

struct WantedView {
  std::optional<double> zoom;   ///< Nothing to fit.
  std::optional<Point> centre;  ///< Nothing for the picture's own.
};

/// What the full screen puts away. The values here are those that it starts with.
struct Surroundings {
  bool controls = false;
  bool inspector = false;
  bool strip = false;
  Overlays overlays{false, false};
};

/// A rectangle that is being dragged on the picture.
struct RectangleTool {
  std::size_t row = 0;  ///< Of its step, in the panel.
  bool crops = false;   ///< It is the step's own rectangle, and not its region.
  // What Esc goes back to.
  std::optional<Step> old_step;  ///< Nothing if the row was added for the tool.
  std::optional<Region> old_region;
};

/// The shape that a crop is held to.
struct CropShape {
  std::size_t ratio = 0;  ///< Its place in the list; 0 for none.
  bool turned = false;    ///< Whether it lies across the picture's own shape.
};

struct ViewState {
  ViewState() {
    look.overlays.grid.reset();
    look.inspector = false;
  }

  void show(Tab tab) {
    if (look.tab != Tab::kLab) last_inspected = look.tab;
    look.tab = tab;
    look.inspector = true;
  }

  /// The tab for now or, outside Inspect, for when that is next entered.
  void suggest(Tab tab) { (look.tab == Tab::kLab ? last_inspected : look.tab) = tab; }

  void enter(Workspace workspace) {
    if (look.tab != Tab::kLab) last_inspected = look.tab;
    if (workspace != Workspace::kAdjust) {
      show(workspace == Workspace::kLab ? Tab::kLab : last_inspected);
    }
    look.inspector = workspace != Workspace::kAdjust;
  }

  /// An empty name ends the comparison.
  void compare_with(const std::string& file) {
    other_file = file;
    shows_difference = false;
    if (file.empty() || comparison == Comparison::kOff) {
      comparison = file.empty() ? Comparison::kOff : Comparison::kSides;
    }
  }

  /// Whether the left panel has a control of this name. A lesson may leave it out.
  [[nodiscard]] bool offers(std::string_view control) const {
    return !look.controls || std::ranges::count(*look.controls, control) > 0;
  }

  Transform transform;
  std::optional<WantedView> wanted_view;  ///< For when the picture is up to date.
  Look look;
  Tab last_inspected = Tab::kLaunch;  ///< Where Inspect opens after the Lab.
  bool controls = true;
  bool presenting = false;
  bool full_screen = false;
  bool strip = true;
  bool keep_view = false;  ///< From one picture to the next.
  bool shows_histogram = false;
  bool shows_values = true;
  bool shows_keys = false;
  bool shows_facts = false;
  bool sorts_by_date = false;
  Comparison comparison = Comparison::kOff;
  double wipe = 0.5;  ///< Across the canvas.
  bool holding_original = false;
  std::string other_file;         ///< What the result is compared with; empty for the original.
  bool shows_difference = false;  ///< From the other file, in the result's place.
  std::optional<RectangleTool> tool;
  CropShape crop_shape;
  bool keeps_rectangles = false;  ///< Whether crops and regions go on to the next picture.
  std::bitset<kMaxFilters>
      dismissed;  ///< Filters that were in the list at the start, and are removed.
  Size figure_size = kFigureSize;
  std::optional<float> chosen_scale;
  Surroundings put_away;         ///< As they were before the full screen.
  int trace_step = 0;            ///< Which execution of each line is drawn.
  std::string_view source_file;  ///< Empty for the studied kernel.
  Playback playback;
  Layers layers;
  Lesson lesson;
  Folder folder;
  float plot_turn = 0.45F;  ///< Of the colour plots, in radians.
  ErrorUnit last_error_unit = ErrorUnit::kCodes;

  // How the picture gets to the screen.
  BackendChoice backend = BackendChoice::kAuto;
  DisplayPath display = DisplayPath::kInterop;
  bool every_frame = false;
};

}  // namespace gridlens::ui

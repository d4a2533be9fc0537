// Everything that the panels read and write. Each panel is a function of it.
#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "app/documents/choices.hpp"
#include "app/documents/preferences.hpp"
#include "app/documents/scene.hpp"
#include "gpu/core/backend.hpp"
#include "gpu/core/pixels/colour_table.hpp"
#include "gpu/core/pixels/histogram.hpp"
#include "ui/canvas/transform.hpp"
#include "ui/lab/lab.hpp"
#include "ui/panels/file_dialog.hpp"
#include "ui/platform/thumbnails.hpp"
#include "ui/state/findings.hpp"
#include "ui/state/notices.hpp"
#include "ui/state/numbers.hpp"
#include "ui/state/timings.hpp"
#include "ui/state/undo.hpp"

namespace gridlens::ui {

enum class Shot : u8 { kFile, kClipboard };

/// What the user has asked for that the program, not the interface, must do.
struct Requests {
  std::vector<std::string> open;
  std::optional<std::string> browse;  ///< One of the folder's pictures.
  std::optional<SaveRequest> save;
  std::optional<Size> size;           ///< Of the picture; 0 × 0 for its own.
  std::optional<std::size_t> scene;   ///< Of the deck that is open.
  std::optional<std::size_t> lesson;  ///< Of the built-in ones.
  bool end_lesson = false;
  bool sweep = false;
  bool record = false;
  bool cancel = false;  ///< The sweep or the recording.
  std::optional<Shot> screenshot;
  bool reload = false;
  bool stop_opening = false;
  bool copy_result = false;
  bool copy_command = false;
  bool paste = false;
  bool switch_backend = false;
  bool quit = false;
};

struct Readout {
  int x = 0;
  int y = 0;
  Rgba colour{};
  u64 revision = 0;
  bool original = false;
  std::optional<Colour> floats;
};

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

/// A file that is being opened or saved.
struct Task {
  std::string words;
  const std::atomic<float>* fraction = nullptr;
  Stopwatch since;
};

struct SampleEntry {
  const char* name;
  const char* title;
};

/// Where a control was drawn in this frame.
struct Landmark {
  const char* name;
  Rect rect;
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

/// Which of the folded controls to open in the next frame.
enum class Unfold : u8 { kNothing, kAlsoUsed, kOnlyUsed };

enum class Measuring : u8 { kNothing, kSweep, kLaunch, kContest };

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is one, ordered for its reader.
struct State {
  /// Takes up settings that the controls did not make.
  void adopt(const Settings& wanted);
  /// Takes up a recording's settings, pass and size.
  void adopt(const Origin& origin);
  /// Gives the study a pass with a teaching kernel, if it has none.
  void use_teaching_kernel();

  // These need a picture on the screen.
  [[nodiscard]] std::size_t studied_index() const { return launches.main_pass(look.pass); }
  [[nodiscard]] const Pass& studied() const { return launches.passes()[studied_index()]; }
  /// The look's warp, or the nearest that the studied grid has.
  [[nodiscard]] WarpId chosen_warp() const;

  [[nodiscard]] bool shows(Tab tab) const {
    return revision > 0 && look.inspector && look.tab == tab;
  }

  void show(Tab tab) {
    look.tab = tab;
    look.inspector = true;
  }
  /// The result with its floats, if they are known.
  [[nodiscard]] const Image* deep_result() const {
    return numbers.revision == revision ? numbers.result.get() : nullptr;
  }

  // Chosen by the user.
  Settings settings;
  Size typed_block;  ///< It becomes the settings' block once it is legal.
  BackendChoice backend = BackendChoice::kAuto;
  DisplayPath display = DisplayPath::kInterop;
  bool every_frame = false;
  std::optional<Settings> pinned;
  Look look;
  bool controls = true;
  bool presenting = false;
  bool full_screen = false;
  bool strip = true;
  bool keep_view = false;  ///< From one picture to the next.
  bool shows_histogram = false;
  bool shows_values = true;
  bool shows_keys = false;
  Comparison comparison = Comparison::kOff;
  double wipe = 0.5;  ///< Across the canvas.
  bool holding_original = false;
  std::optional<float> chosen_scale;
  Preferences preferences;
  Undo undo;
  Transform view;
  std::optional<WantedView> wanted_view;  ///< For when the picture is up to date.
  int trace_step = 0;                     ///< Which execution of each line is drawn.
  std::string_view source_file;           ///< Empty for the studied kernel.
  Playback playback;
  Layers layers;
  Lesson lesson;
  Lab lab;
  Requests requests;

  // Reported by the program.
  std::string name;
  Size source;
  double pixel_height = 1;                     ///< The source's, in widths of a pixel.
  std::shared_ptr<const ColourTable> colours;  ///< Null if the source is sRGB.
  Size aimed_size;       ///< The source's, or the size that it is being scaled to.
  bool resized = false;  ///< Whether the source has been scaled.
  std::vector<SampleEntry> samples;
  std::vector<std::string> lesson_titles;
  std::vector<std::string> builtin_recordings;
  Device device;
  DisplayPath path = DisplayPath::kHost;
  std::string why;             ///< Why the CPU runs, or why CUDA's frames go through the host.
  Plan plan;                   ///< What made the picture on the screen.
  Plan launches;               ///< The same or, on the CPU, what CUDA would launch.
  Settings shown;              ///< The settings of those launches.
  std::string kernel_problem;  ///< Why they have another kernel than was chosen.
  u64 revision = 0;            ///< Counts changes of the picture on the screen; 0 before the first.
  bool up_to_date = false;
  float working_ms = 0;  ///< How long the run in progress has taken so far.
  bool posing = false;   ///< This frame becomes a screenshot.
  std::optional<Task> opening;
  std::optional<Task> saving;
  std::string kept_back;  ///< Which file is not shown as it is now, and why.
  Folder folder;
  Thumbnails thumbnails;
  std::optional<Histogram> histogram;
  std::optional<Axis> axis;  ///< That the principal grey has found.
  Numbers numbers;
  bool numbers_are_late = false;
  float scale = 1;
  Timings timings;
  Notices notices;
  Findings findings;
  Measuring measuring = Measuring::kNothing;
  bool device_taken = false;  ///< By a measurement, which no other run may disturb.
  int cells_swept = 0;
  Kept<Sweep> sweep;
  Kept<Replay> replay;
  std::optional<Schedule> schedule;  ///< The replay's or the model's, while its tab is shown.

  // The interface's own.
  FileDialog dialog;
  Rect canvas;                   ///< Side by side, the view has only half of it.
  std::optional<Pane> before;    ///< Where the original is drawn in this frame,
  std::optional<Pane> after;     ///< and where the result is.
  std::array<bool, 3> put_by{};  ///< The panels' switches from before the full screen.
  double strip_start = 0;        ///< In thumbnails.
  std::pair<std::size_t, double>
      strip_followed;  ///< The open picture and the room, in the last frame.
  int values_drawn = 0;
  std::optional<Readout> readout;
  std::optional<Point> pointer;        ///< In the picture's plane, while it is over the canvas.
  std::optional<Index> pointed_block;  ///< Of BC1: the last that was under the pointer.
  float plot_turn = 0.45F;             ///< Of the colour plots, in radians.
  std::string block_problem;           ///< Why the typed block is not in use.
  Unfold unfold = Unfold::kOnlyUsed;
  Tab listed_tab = Tab::kLaunch;  ///< In a narrow window, in the last frame.
  int seeking_frames = 0;         ///< A tab takes a frame or two to reach its full height.
  bool closing_menus = false;
  int vertices = 0;            ///< Drawn on the canvas in the last frame.
  float headlines_height = 0;  ///< In the last frame.
  std::array<char, 32> typing{};
  unsigned typing_in = 0;  ///< The field that holds it.
  ErrorUnit last_error_unit = ErrorUnit::kCodes;
  std::vector<Landmark> landmarks;
};

}  // namespace gridlens::ui

// Everything that the panels read and write. Each panel is a function of it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpu/core/backend.hpp"
#include "ui/choices.hpp"
#include "ui/file_dialog.hpp"
#include "ui/notices.hpp"
#include "ui/timings.hpp"
#include "ui/transform.hpp"

namespace gridlens::ui {

/// What the user has asked for that the program, not the interface, must do.
struct Requests {
  std::optional<std::string> open;
  std::optional<std::string> save;
  bool screenshot = false;
  bool switch_backend = false;
  bool quit = false;
};

struct Readout {
  int x = 0;
  int y = 0;
  Rgba colour{};
  u64 revision = 0;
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

struct State {
  // Chosen by the user.
  Settings settings;
  Size typed_block;  ///< It becomes the settings' block once it is legal.
  BackendChoice backend = BackendChoice::kAuto;
  DisplayPath display = DisplayPath::kInterop;
  bool every_frame = false;
  bool timing_overlay = true;
  bool grid_overlay = true;
  bool inspector = true;
  std::string grid_pass;  ///< The name of the pass whose grid is drawn; else the main one is.
  Transform view;
  Requests requests;

  // Reported by the program.
  std::string name;
  Size source;
  std::vector<SampleEntry> samples;
  Device device;
  DisplayPath path = DisplayPath::kHost;
  std::string why;   ///< Why the CPU runs, or why CUDA's frames go through the host.
  Plan plan;         ///< What made the picture on the screen.
  Plan launches;     ///< The same or, on the CPU, what CUDA would launch.
  u64 revision = 0;  ///< Counts changes of the picture on the screen; 0 before the first.
  bool up_to_date = false;
  float working_ms = 0;   ///< How long the run in progress has taken so far.
  bool posing = false;    ///< This frame becomes a screenshot.
  std::string file_work;  ///< What is being opened or saved, if anything.
  Timings timings;
  Notices notices;

  // The interface's own.
  FileDialog dialog;
  std::optional<Readout> readout;
  std::string block_problem;  ///< Why the typed block is not in use.
  bool closing_menus = false;
  float headlines_height = 0;  ///< In the last frame.
  std::array<char, 32> typing{};
  std::vector<Landmark> landmarks;
};

}  // namespace gridlens::ui

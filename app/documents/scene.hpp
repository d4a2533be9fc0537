// What a scene file holds. A lesson is a scene with words.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/documents/choices.hpp"
#include "gpu/analysis/accuracy.hpp"
#include "gpu/analysis/warps.hpp"

namespace gridlens {

enum class Tab : u8 {
  kLaunch,
  kWarps,
  kOccupancy,
  kMemory,
  kBarriers,
  kRoofline,
  kSource,
  kSweep,
  kReplay,
  kCompare,
  kNumbers,
  kLab
};
inline constexpr std::array kTabNames{"launch",   "warps",    "occupancy", "memory",
                                      "barriers", "roofline", "source",    "sweep",
                                      "replay",   "compare",  "numbers",   "lab"};

/// The picture and its steps; those with the kernel's controls and a tab; or the editor.
enum class Workspace : u8 { kAdjust, kInspect, kLab };
inline constexpr std::array kWorkspaceNames{"adjust", "inspect", "lab"};

/// What a scene's `controls` can name, beside the filters.
inline constexpr std::array kControlNames{"kernel",    "block", "mapping",
                                          "precision", "round", "linear"};

struct Overlays {
  bool timing = true;
  std::optional<bool> grid = true;  ///< Nothing to have it with the inspector or a teaching kernel.
  bool operator==(const Overlays&) const = default;
};

/// What is shown of a launch.
struct Look {
  [[nodiscard]] Workspace workspace() const {
    if (!inspector) return Workspace::kAdjust;
    return tab == Tab::kLab ? Workspace::kLab : Workspace::kInspect;
  }

  Overlays overlays;
  bool inspector = true;
  Tab tab = Tab::kLaunch;
  std::string pass;  ///< The name of the one that is studied; else the main one is.
  WarpId warp;
  int stage = 0;                    ///< Of the Barriers tab's block, from 0.
  int elements = 0;                 ///< How many of each array it draws; 0 for all.
  std::optional<std::size_t> gpu;   ///< A named one for the occupancy; else the one in use.
  int registers = 0;                ///< For the occupancy; 0 for the kernel's own.
  int model_sms = 0;                ///< Those of the replay's model; 0 for the recording.
  std::optional<ErrorUnit> errors;  ///< Where set, their heat map takes the result's place.
  /// Where set, the left panel has only these: filters, and kControlNames.
  std::optional<std::vector<std::string>> controls;
  bool operator==(const Look&) const = default;
};

/// Where an animation is to stand. What is not given stays as it is.
struct Cue {
  std::optional<int> layer;
  std::optional<bool> playing;
  bool operator==(const Cue&) const = default;
};

struct SceneWords {
  std::string title, caption, question, answer;
  std::string topic{};    ///< Which lessons it goes with.
  std::string reading{};  ///< Where a textbook has it.
  bool operator==(const SceneWords&) const = default;
};

struct Exercise;

/// A scene's [assignment]: a kernel for a class to write.
struct Homework {
  std::string task;
  std::string starter;                 ///< Source, as the answer is.
  std::string answer;                  ///< Empty where the scene's filters give the right answer.
  const Exercise* exercise = nullptr;  ///< Whose radii are tried, and whose technique is checked.
  bool operator==(const Homework&) const = default;
};

struct Scene {
  SceneWords words;
  std::string picture;       ///< Empty to keep the one that is open.
  std::optional<Size> size;  ///< What the picture is scaled and cut to.
  std::vector<std::string> recordings;
  Settings settings;
  std::optional<Settings> pinned;
  Look look;
  std::optional<double> zoom;   ///< Nothing to fit.
  std::optional<Point> centre;  ///< Nothing for the picture's own.
  std::string file;             ///< Where it was read from.
  Cue cue;
  std::string source;  ///< The file of a user's kernel, which runs only once that is agreed to.
  std::optional<Homework> homework{};
  bool operator==(const Scene&) const = default;
};

}  // namespace gridlens

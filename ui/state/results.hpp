// What the program has made or found out. Panels only read it.
#pragma once

#include <atomic>

#include "app/documents/choices.hpp"
#include "gpu/analysis/difference.hpp"
#include "gpu/core/backend.hpp"
#include "gpu/core/pixels/colour_table.hpp"
#include "gpu/core/pixels/histogram.hpp"
#include "ui/lab/lab.hpp"
#include "ui/state/findings.hpp"
#include "ui/state/numbers.hpp"
#include "ui/state/timings.hpp"

namespace gridlens::ui {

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

/// A file that the result is compared with.
struct OtherFile {
  std::string name;
  Size size;
  std::shared_ptr<const ColourTable> colours;  ///< Null if it is sRGB.
  std::optional<Difference> difference;  ///< Nothing while it is measured, or if the sizes differ.
};

enum class Measuring : u8 { kNothing, kSweep, kLaunch, kContest };

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is one, ordered for its reader.
struct Results {
  /// The result with its floats, if they are known.
  [[nodiscard]] const Image* deep_result() const {
    return numbers.revision == revision ? numbers.result.get() : nullptr;
  }

  // The picture.
  std::string name;
  Size source;
  double pixel_height = 1;                     ///< The source's, in widths of a pixel.
  std::shared_ptr<const ColourTable> colours;  ///< Null if the source is sRGB.
  Size aimed_size;       ///< The source's, or the size that it is being scaled to.
  bool resized = false;  ///< Whether the source has been scaled.

  std::vector<std::pair<const char*, std::string>> facts;
  std::optional<OtherFile> other;
  std::optional<std::array<float, 2>>
      sliver;  ///< Its least and greatest code, if they are so close that it looks flat.

  // What is built in.
  std::vector<SampleEntry> samples;
  std::vector<SceneWords> lessons;
  std::vector<std::string> builtin_recordings;

  // The run that made the picture on the screen.
  Device device;
  DisplayPath path = DisplayPath::kHost;
  std::string why;             ///< Why the CPU runs, or why CUDA's frames go through the host.
  Plan plan;                   ///< What made the picture on the screen.
  Plan launches;               ///< The same or, on the CPU, what CUDA would launch.
  Settings shown;              ///< The settings of those launches.
  std::string kernel_problem;  ///< Why they have another kernel than was chosen.
  u64 revision = 0;            ///< Counts changes of the picture on the screen; 0 before the first.
  std::optional<Statistics> statistics;  ///< What the last step that measures has found.
  Timings timings;

  // Work in progress.
  bool up_to_date = false;
  float working_ms = 0;  ///< How long the run in progress has taken so far.
  std::optional<Task> opening;
  std::optional<Task> saving;
  std::string kept_back;  ///< Which file is not shown as it is now, and why.

  // Analyses and measurements.
  std::optional<Histogram> histogram;
  std::optional<Histogram> input_histogram;  ///< Of the input of the first step that wants it.
  Numbers numbers;
  bool numbers_are_late = false;
  Findings findings;
  Measuring measuring = Measuring::kNothing;
  bool device_taken = false;  ///< By a measurement, which no other run may disturb.
  int cells_swept = 0;
  Kept<Sweep> sweep;
  Kept<Replay> replay;
  std::optional<Schedule> schedule;  ///< The replay's or the model's, while its tab is shown.

  LabResults lab;

  // The window.
  float scale = 1;
  bool posing = false;  ///< This frame becomes a screenshot or a figure.
};

}  // namespace gridlens::ui

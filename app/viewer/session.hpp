#pragma once

#include <optional>

#include "app/backends.hpp"
#include "app/io/pictures.hpp"
#include "app/lab/user_kernel.hpp"
#include "app/viewer/background.hpp"
#include "app/viewer/presenter.hpp"
#include "app/viewer/viewer_state.hpp"
#include "app/viewer/worker.hpp"
#include "gpu/core/support/error.hpp"
#include "gpu/core/support/stopwatch.hpp"
#include "ui/canvas/canvas_image.hpp"

namespace gridlens {

/// From its codes to the screen's; null if it is sRGB.
std::shared_ptr<const ColourTable> colour_table_of(const Picture& picture);

/// The picture and the back end behind the window. It keeps the canvas image up with the settings,
/// without ever holding the window up for long, and reports in the state what it did.
class Session {
 public:
  Session(ViewerState& state, ui::CanvasImage& image, ChosenBackend backend);

  /// The last picture stays on the screen, under its name, until this one's first result is there.
  void open(Picture picture, bool keep_view);

  /// Takes up the state's choices of back end and display path. Throws if CUDA cannot run.
  void switch_backend();

  /// What runs when the settings ask for the user's kernel. With none, the picture is left as it
  /// is.
  void use_kernel(const std::shared_ptr<const UserKernel>& kernel);

  /// One frame's worth of work.
  void advance();

  /// Whether more frames are needed even if nothing changes.
  [[nodiscard]] bool active() const;

  struct Output {
    std::shared_ptr<const Image> image;
    std::vector<Bc1Block> blocks;
  };
  /// What gives the full result of some settings on a picture, on any thread.
  [[nodiscard]] std::function<Output()> result(const Picture& picture,
                                               const Settings& settings) const;

  /// Of the result, if that is in a texture and the GPU is free to count it.
  std::optional<Histogram> texture_histogram();

  /// The newest that it was given.
  [[nodiscard]] const Picture& picture() const { return wanted_; }
  [[nodiscard]] const Picture& shown() const { return shown_; }

 private:
  /// A run on its way to the screen.
  struct PendingRun {
    /// The plan keeps its memory, so that a repeat allocates nothing.
    void begin(const Settings& wanted) {
      settings = ran = wanted;
      since = {};
      display_ms = 0;
      to_host = only_timed = false;
      timed = true;
    }

    Settings settings;
    Settings ran;  ///< The same, or no filters at all for want of a kernel.
    Plan plan;
    Stopwatch since;
    Report report;
    float display_ms = 0;
    bool to_host = false;
    bool timed = true;
    bool only_timed = false;  ///< The user's kernel again, for another sample.
  };

  void adopt(ChosenBackend backend);
  void stop();
  void fall_back(const GpuError& error);
  void fail(std::string_view cause);
  void take_fault(const KernelFault& fault);
  /// Whether the settings as they are have been shown, or have failed.
  [[nodiscard]] bool tried() const;
  [[nodiscard]] bool wants_run() const;
  [[nodiscard]] bool wants_copy_time() const;
  void step();
  void load();
  void time_copy();
  void launch();
  void launch_user_kernel();
  void launch_built_in();
  void collect();
  void land();
  void describe_picture();
  void describe_device();
  void describe_plan();

  ViewerState* state_;
  ui::CanvasImage* canvas_image_;
  Picture wanted_;
  Picture loaded_;  ///< In the back end.
  Picture shown_;
  bool keep_view_ = true;
  ChosenBackend chosen_;
  std::unique_ptr<Presenter> presenter_;
  bool fell_back_ = false;
  std::shared_ptr<const UserKernel> kernel_;
  bool kernel_tried_ = true;
  std::unique_ptr<UserBackend> own_;  ///< That of the last run of the user's kernel.

  std::optional<Settings> tried_;  ///< The last settings that were shown, or that failed.
  bool failed_ = false;
  bool flying_ = false;
  std::optional<Format> copy_timed_;  ///< The source's bytes or floats.
  bool sequel_ =
      false;  ///< Whether what is loaded is another layer of what was, whose times still hold.
  PendingRun pending_;
  /// Results that come through the host: the one on the screen, and the one being made.
  std::shared_ptr<Pyramid> front_, back_;
  // Last, so that they stop before the back end goes.
  Background chore_;
  Worker worker_;
};

}  // namespace gridlens

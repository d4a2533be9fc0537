#pragma once

#include <optional>

#include "app/backends.hpp"
#include "app/background.hpp"
#include "app/io/pictures.hpp"
#include "app/presenter.hpp"
#include "app/worker.hpp"
#include "gpu/core/error.hpp"
#include "gpu/core/stopwatch.hpp"
#include "ui/sheet.hpp"
#include "ui/state.hpp"

namespace gridlens {

/// The picture and the back end behind the window. It keeps the sheet up with the settings,
/// without ever holding the window up for long, and reports in the state what it did.
class Session {
 public:
  Session(ui::State& state, ui::Sheet& sheet, ChosenBackend backend);

  /// The last picture stays on the screen, under its name, until this one's first result is there.
  void open(Picture picture, bool keep_view);

  /// Takes up the state's choices of back end and display path. Throws if CUDA cannot run.
  void switch_backend();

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
  struct Flight {
    Settings settings;
    Plan plan;
    Stopwatch since;
    Report report;
    float display_ms = 0;
    bool to_host = false;
    bool timed = true;
  };

  void adopt(ChosenBackend backend);
  void stop();
  void fall_back(const GpuError& error);
  void fail(std::string_view cause);
  [[nodiscard]] bool wants_run() const;
  [[nodiscard]] bool wants_copy_time() const;
  void step();
  void load();
  void time_copy();
  void launch();
  void collect();
  void land();
  void describe_plan();

  ui::State* state_;
  ui::Sheet* sheet_;
  Picture wanted_;
  Picture loaded_;  ///< In the back end.
  Picture shown_;
  bool keep_view_ = true;
  ChosenBackend chosen_;
  std::unique_ptr<Presenter> presenter_;
  bool fell_back_ = false;

  std::optional<Settings> tried_;  ///< The last settings that were shown, or that failed.
  bool failed_ = false;
  bool flying_ = false;
  std::optional<Format> copy_timed_;  ///< The source's bytes or floats.
  bool sequel_ =
      false;  ///< Whether what is loaded is another layer of what was, whose times still hold.
  Flight flight_;
  /// Results that come through the host: the one on the screen, and the one being made.
  std::shared_ptr<Pyramid> front_, back_;
  // Last, so that they stop before the back end goes.
  Background chore_;
  Worker worker_;
};

}  // namespace gridlens

#pragma once

#include <optional>

#include "app/backends.hpp"
#include "app/io/pictures.hpp"
#include "app/presenter.hpp"
#include "app/worker.hpp"
#include "gpu/core/error.hpp"
#include "gpu/core/stopwatch.hpp"
#include "ui/state.hpp"

namespace gridlens {

/// The picture and the back end behind the window. It keeps the texture up with the settings,
/// without ever holding the window up for long, and reports in the state what it did.
class Session {
 public:
  Session(ui::State& state, ui::Texture& texture, ChosenBackend backend, Picture picture);

  void open(Picture picture);

  /// Takes up the state's choices of back end and display path. Throws if CUDA cannot run.
  void switch_backend();

  /// One frame's worth of work.
  void advance();

  /// Whether more frames are needed even if nothing changes.
  [[nodiscard]] bool active() const;

  /// The current settings' full result.
  Image result();

  [[nodiscard]] const Picture& picture() const { return picture_; }

 private:
  /// A run on its way to the screen.
  struct Flight {
    Settings settings;
    Plan plan;
    Stopwatch since;
    Report report;
    float display_ms = 0;
    const Image* pixels = nullptr;  ///< Set while rows are being uploaded.
    int next_row = 0;
  };

  void use(ChosenBackend backend);
  void adopt(ChosenBackend backend);
  void stop();
  void fall_back(const GpuError& error);
  [[nodiscard]] bool wants_run() const;
  void launch();
  void collect();
  void upload();
  void land();

  ui::State* state_;
  ui::Texture* texture_;
  Picture picture_;
  ImageInfo info_;
  ChosenBackend chosen_;
  std::unique_ptr<Presenter> presenter_;
  bool fell_back_ = false;

  std::optional<Settings> tried_;  ///< The last settings that were shown, or that failed.
  bool failed_ = false;
  bool flying_ = false;
  Flight flight_;
  Stopwatch since_advance_;
  Worker worker_;  ///< Last, so that it stops before the back end goes.
};

}  // namespace gridlens

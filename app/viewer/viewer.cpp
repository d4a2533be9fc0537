// The viewer's frame loop.
#include <malloc.h>

#include <cstdlib>
#include <utility>

#include "app/commands/commands.hpp"
#include "app/commands/interrupts.hpp"
#include "app/lab/lab_checker.hpp"
#include "app/lab/workbench.hpp"
#include "app/saving_rules.hpp"
#include "app/viewer/jobs/error_analysis.hpp"
#include "app/viewer/jobs/exports.hpp"
#include "app/viewer/jobs/figures.hpp"
#include "app/viewer/jobs/file_comparison.hpp"
#include "app/viewer/jobs/histogram_job.hpp"
#include "app/viewer/jobs/launch_analysis.hpp"
#include "app/viewer/jobs/measurements.hpp"
#include "app/viewer/jobs/original_job.hpp"
#include "app/viewer/jobs/thumbnailer.hpp"
#include "app/viewer/player.hpp"
#include "app/viewer/preference_keeper.hpp"
#include "app/viewer/state_report.hpp"
#include "app/viewer/viewer_state.hpp"
#include "gpu/backends/cuda/cuda.hpp"
#include "ui/canvas/picture_shader.hpp"
#include "ui/panels/actions.hpp"
#include "ui/panels/panels.hpp"
#include "ui/platform/window.hpp"

namespace gridlens {
namespace {

/// Dear ImGui needs a few frames after an event to settle its layout.
constexpr int kSettleFrames = 3;
/// From one frame to the next, while only a progress bar moves.
constexpr double kProgressSeconds = 0.1;

class Viewer {
 public:
  Viewer(const Job& job, const ViewOptions& options)
      : options_(&options),
        first_preferences_(load_preferences()),
        window_({.size = options.window,
                 .last_size = first_preferences_.window,
                 .scale = options.scale ? options.scale : first_preferences_.scale,
                 .visible = options.screenshot || !options.figure}),
        remembers_size_(!options.window) {
    if (!preference_problem_.empty()) complain(Error(preference_problem_));
    state_.preferences = first_preferences_;
    ui::apply_preferences(state_);
    state_.view.chosen_scale = options.scale ? options.scale : first_preferences_.scale;
    if (options.order) state_.view.sorts_by_date = options.order == SortOrder::kDate;
    session_ = std::make_unique<Session>(state_, images_.result, start(job, options));
    if (const std::string remedy = how_to_get_cuda();
        !remedy.empty() && job.backend == BackendChoice::kAuto) {
      state_.notices.remark(
          fmt::format("This build has no CUDA, so the CPU runs the filters. {}.", remedy));
    }
    follow_layers();
    try {
      workbench_.open_first(job, options);
    } catch (const Error& error) {
      if (unattended_) throw;
      complain(error);
    }
    state_.view.every_frame = options.every_frame.value_or(state_.view.every_frame);
    state_.view.presenting = options.present;
    state_.view.compare_with(options.against);
    state_.view.comparison = options.comparison.value_or(state_.view.comparison);
    state_.view.shows_histogram = state_.view.shows_histogram || options.histogram;
    if (options.full_screen) ui::toggle_full_screen(state_);
    state_.view.look.overlays = options.overlays.value_or(state_.view.look.overlays);
    state_.document.undo.note(state_.document.settings);
  }

  void run() {
    const InterruptGrace grace(ui::Window::wake);
    // A save is seen to its end.
    while (!quitting_ || exports_.busy()) {
      window_.arrange({state_.view.presenting, state_.view.full_screen, state_.view.chosen_scale});
      state_.results.scale = window_.scale();
      if (window_.wait(patience())) frames_owed_ = kSettleFrames;
      if (window_.take_close()) quitting_ = true;
      window_.minimised() ? serve_exports() : frame();
      if (quitting_ || window_.minimised()) save_kernel();
      if (InterruptGrace::interrupted() && !window_.keyboard().waiting()) {
        guarded([&] { workbench_.save(); });
        guarded([&] { keeper_.finish(state_.preferences); });
        InterruptGrace::end();
      }
      if (state_file_ != nullptr) {
        write_file(state_file_, report_state(state_, {resting(), settled(), window_.events(),
                                                      ui::Window::opengl_vendor()}));
      }
    }
    if (remembers_size_) state_.preferences.window = window_.ordinary_size();
    guarded([&] { keeper_.finish(state_.preferences); });
  }

 private:
  /// --screenshot and --figure neither read nor write them, so that a command always gives the same
  /// picture.
  Preferences load_preferences() {
    try {
      return unattended_ ? Preferences{} : keeper_.load();
    } catch (const Error& error) {
      preference_problem_ =
          fmt::format("{}. The file is left as it is, and the defaults are in use.", error.what());
      return {};
    }
  }

  /// Opens the files while CUDA starts. One that cannot be opened gives its message over the
  /// sample, unless nobody is watching.
  ChosenBackend start(const Job& job, const ViewOptions& options) {
    state_.view.display = options.display;
    Background opening;
    opening.start([&](const std::stop_token& stop) {
      opener_.open_first(job, options, stop, [&](const Error& error) {
        if (unattended_) throw Error(error.what());
        complain(error);
      });
      return [] {};
    });
    ChosenBackend backend = choose_backend(job.backend);
    const Stopwatch waited;
    while (!opening.collect(std::chrono::milliseconds(waited.milliseconds() < 200 ? 200 : 50))) {
      window_.wait(0);
      if (window_.take_close()) throw Cancelled();
      window_.begin_frame();
      ui::draw_splash(opener_.fraction());
      ui::Window::clear(window_.size());
      ui::Window::draw_interface();
      window_.swap();
    }
    return backend;
  }

  /// Whether something that the window is to show is still being worked out.
  [[nodiscard]] bool waiting() const {
    return launch_analysis_.busy() || state_.dialog.taking_focus() ||
           state_.frame.seeking_frames > 0 || state_.results.measuring != ui::Measuring::kNothing;
  }

  /// Whether there is work in the background, which wakes the window when it is done.
  [[nodiscard]] bool working() const {
    return opener_.busy() || exports_.busy() || thumbnailer_.busy() || original_job_.busy() ||
           file_comparison_.busy() || histogram_job_.busy() || keeper_.busy() || player_.busy() ||
           error_analysis_.busy() || workbench_.busy() || checker_.busy();
  }

  [[nodiscard]] bool animated() const {
    return frames_owed_ > 0 || unattended_ ||
           state_.commands.waiting<command::Screenshot>() != nullptr || session_->active() ||
           state_.view.playback.playing;
  }

  [[nodiscard]] bool resting() const {
    return window_.minimised() || !(animated() || working() || state_.view.layers.playing);
  }

  /// Whether the window rests, or only runs the same filters again in every frame.
  [[nodiscard]] bool settled() const {
    return resting() || (state_.view.every_frame && state_.results.up_to_date &&
                         frames_owed_ == 0 && !working() && !state_.view.layers.playing);
  }

  /// How long the window may sleep, in seconds; nothing for until the next event.
  [[nodiscard]] std::optional<double> patience() const {
    if (window_.minimised()) {
      return exports_.busy() ? std::optional(kProgressSeconds) : std::nullopt;
    }
    if (animated()) return window_.until_next_refresh();
    if (working()) {
      return std::min(kProgressSeconds,
                      player_.busy() ? kProgressSeconds : player_.until_next_layer().value_or(1));
    }
    if (const auto next = player_.until_next_layer()) return std::min(*next, 1.);
    return state_.notices.until_next_expiry();
  }

  void frame() {
    const Stopwatch watch;
    const auto shot = state_.commands.take<command::Screenshot>();
    state_.results.posing = shot.has_value();
    window_.begin_frame();
    ui::handle_keys(state_, window_.keyboard().keys(), window_.keyboard().held());
    ui::draw_controls(state_);
    serve_commands();
    session_->advance();
    exports_.follow(session_->shown());
    guarded([&] { original_job_.advance(session_->shown().image); });
    unattended_ ? file_comparison_.advance(*session_)
                : guarded([&] { file_comparison_.advance(*session_); });
    guarded([&] { histogram_job_.advance(*session_); });
    guarded([&] {
      measurements_.advance(session_->picture().image, workbench_.kernel(),
                            session_->active() || state_.results.lab.checking);
    });
    guarded([&] { checker_.advance(session_->shown().image, workbench_.kernel()); });
    guarded([&] { launch_analysis_.advance(session_->shown().image, workbench_.kernel()); });
    if (waiting() || shot) frames_owed_ = kSettleFrames;
    ui::draw_views(state_, images_);
    error_analysis_.advance(session_->shown().image, images_.result.pyramid());
    guarded([&] { thumbnailer_.advance(!state_.results.opening && state_.results.revision > 0); });
    window_.set_title(ui::window_title(state_));

    ui::Window::clear(window_.size());
    guarded([&] { shader_.draw(state_, images_, window_.size()); });
    ui::Window::draw_interface();
    if (shot && shot->where == ui::Shot::kFile) exports_.save_screenshot(window_.capture());
    if (shot && shot->where == ui::Shot::kClipboard) exports_.copy_screenshot(window_.capture());
    const bool finished = unattended_ && is_shown();
    if (finished && options_->screenshot) {
      save_image(window_.capture(), *options_->screenshot, {.mark = kScreenshotMark});
    }
    state_.results.timings.frame.add(watch.milliseconds());
    window_.swap();
    frames_owed_ = std::max(frames_owed_ - 1, 0);
    if (finished && options_->figure) {
      const std::string& path = *options_->figure;
      save_figure(draw_figure({path, options_->diagram},
                              options_->figure_size ? options_->figure_size : options_->window),
                  path);
    }
    quitting_ = quitting_ || finished;
    if (const auto wanted = state_.commands.take<command::Figure>()) {
      guarded([&] {
        exports_.export_figure(draw_figure(*wanted, state_.view.figure_size), wanted->path);
      });
      frames_owed_ = kSettleFrames;
    }
  }

  std::vector<Image> draw_figure(const command::Figure& wanted, std::optional<Size> box) {
    state_.results.posing = true;
    return ui::draw_figure(state_, images_, shader_,
                           figure_options(state_, wanted.path, box, wanted.diagram));
  }

  void serve_commands() {
    if (state_.commands.take<command::Quit>()) quitting_ = true;
    if (auto dropped = window_.take_dropped(); !dropped.empty()) {
      state_.commands.push(command::Open{std::move(dropped)});
    }
    serve_exports();
    guarded([&] { opener_.advance(); });
    follow_layers();
    guarded([&] { workbench_.advance(); });
    session_->use_kernel(workbench_.kernel());
    if (state_.commands.take<command::SwitchBackend>()) {
      guarded([&] { session_->switch_backend(); });
    }
    guarded([&] { keeper_.advance(state_.preferences); });
  }

  void follow_layers() {
    guarded([&] { player_.advance(opener_); });
    if (player_.picture().image != session_->picture().image) {
      session_->open(player_.picture(), player_.keeps_view());
    }
  }

  /// A save that fails keeps the window open, so that the work can be saved elsewhere.
  void serve_exports() {
    try {
      exports_.advance(*session_, opener_);
    } catch (const std::exception& error) {
      tell(error.what());
      state_.notices.lasting_error(error.what());
      quitting_ = false;
      frames_owed_ = kSettleFrames;
    }
  }

  /// If it cannot be saved anywhere, the window stays open once, so that it can be copied.
  void save_kernel() {
    try {
      workbench_.save();
    } catch (const std::runtime_error& error) {
      if (!quitting_ || std::exchange(warned_of_loss_, true)) return;
      complain(Error(fmt::format("{}. Quitting again loses what you have typed.", error.what())));
      quitting_ = false;
    }
  }

  template <class Action>
  void guarded(Action action) {
    try {
      action();
      return;
    } catch (const std::runtime_error& error) {
      complain(error);
    } catch (const std::bad_alloc&) {
      complain(Error("there is not enough memory"));
    }
    frames_owed_ = kSettleFrames;
  }

  void complain(const std::exception& error) {
    tell(error.what());
    state_.notices.error(error.what());
  }

  /// Whether the result is on the screen, after enough runs that a median means something.
  bool is_shown() {
    constexpr int kRuns = 30;
    if (!state_.results.up_to_date && !session_->active()) {
      throw Error(state_.notices.current_error());
    }
    if (!state_.results.up_to_date || working() || state_.results.timings.copy_ms == 0) {
      frames_owed_ = kSettleFrames;
    }
    const bool gathering = session_->active() && state_.results.timings.total.count() < kRuns &&
                           since_start_.milliseconds() < 3000;
    return frames_owed_ <= 1 && !gathering;
  }

  const ViewOptions* options_;
  bool unattended_ = options_->unattended();

  const char* state_file_ = std::getenv("GRIDLENS_STATE_FILE");
  PreferenceKeeper keeper_;
  std::string preference_problem_;
  Preferences first_preferences_;
  ui::Window window_;
  bool remembers_size_;
  ui::CanvasImages images_;
  ui::PictureShader shader_;
  ViewerState state_;
  Opener opener_{state_};
  Player player_{state_, !unattended_};
  std::unique_ptr<Session> session_;
  Exports exports_{state_};
  OriginalJob original_job_{state_, images_.original};
  FileComparison file_comparison_{state_, images_};
  HistogramJob histogram_job_{state_, images_.result};
  ErrorAnalysis error_analysis_{state_, images_.heat_map};
  Thumbnailer thumbnailer_{state_.thumbnails};
  LaunchAnalysis launch_analysis_{state_};
  Measurements measurements_{state_};
  Workbench workbench_{state_};
  LabChecker checker_{state_, images_};
  bool quitting_ = false;
  bool warned_of_loss_ = false;
  int frames_owed_ = kSettleFrames;
  Stopwatch since_start_;
};

}  // namespace

int view(const Job& job, const ViewOptions& options) {
  if (options.screenshot) require_save_format(*options.screenshot);
  if (options.figure) require_figure_format(*options.figure);
  std::vector<std::string> inputs = job.inputs;
  inputs.insert(inputs.end(), {options.result, options.against});
  for (const auto& file : {options.screenshot, options.figure}) {
    if (file) require_replaceable(*file, inputs, options.overwrite);
  }
  // Left to itself, glibc would come to keep freed pictures in the heap of each thread.
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  try {
    Viewer(job, options).run();
    return 0;
  } catch (const Cancelled&) {
    return 0;  // The window was closed before its first picture was there.
  }
}

}  // namespace gridlens

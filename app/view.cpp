// The viewer's frame loop, and its screenshots.
#include <fmt/chrono.h>

#include <cstdlib>
#include <ctime>
#include <utility>

#include "app/commands.hpp"
#include "app/documents.hpp"
#include "app/io/files.hpp"
#include "app/measurements.hpp"
#include "app/session.hpp"
#include "app/state_report.hpp"
#include "app/studies.hpp"
#include "ui/panels.hpp"
#include "ui/picture_shader.hpp"
#include "ui/window.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

/// Dear ImGui needs a few frames after an event to settle its layout.
constexpr int kSettleFrames = 3;

class Viewer {
 public:
  Viewer(const Job& job, const ViewOptions& options)
      : screenshot_(options.screenshot),
        window_({.size = options.window, .scale = options.scale}),
        documents_(state_, ui::Texture::max_side()),
        session_(first_session(job, options)) {
    state_.every_frame = options.every_frame.value_or(state_.every_frame);
    state_.presenting = options.present;
    show_name();
  }

  void run() {
    while (!window_.closing() && !state_.requests.quit) {
      window_.present(state_.presenting);
      if (window_.wait(patience())) frames_owed_ = kSettleFrames;
      if (!window_.minimised()) frame();
      if (state_file_ != nullptr) write_file(state_file_, report_state(state_, resting()));
    }
    documents_.finish();
  }

 private:
  /// A file that cannot be opened gives its message over the sample, unless nobody is watching.
  std::unique_ptr<Session> first_session(const Job& job, const ViewOptions& options) {
    window_.begin_frame();
    ui::draw_splash();
    window_.clear();
    ui::Window::draw_interface();
    window_.swap();

    ChosenBackend backend = choose_backend(job.backend);
    documents_.open_first(job, options, [&](const Error& error) {
      if (screenshot_) throw Error(error.what());
      complain(error);
    });
    state_.display = options.display;
    return std::make_unique<Session>(state_, texture_, std::move(backend), documents_.picture());
  }

  /// Whether something that the window is to show is still being worked out.
  [[nodiscard]] bool waiting() const {
    return documents_.busy() || studies_.busy() || state_.dialog.taking_focus() ||
           state_.measuring != ui::Measuring::kNothing;
  }

  [[nodiscard]] bool resting() const {
    return window_.minimised() ||
           (frames_owed_ == 0 && !screenshot_ && !state_.requests.screenshot &&
            !session_->active() && !state_.playback.playing);
  }

  /// How long the window may sleep, in seconds; nothing for until the next event.
  [[nodiscard]] std::optional<double> patience() const {
    if (!resting()) return window_.until_next_refresh();
    return window_.minimised() ? std::nullopt : state_.notices.until_next_expiry();
  }

  void frame() {
    const Stopwatch watch;
    const bool screenshot_due = std::exchange(state_.requests.screenshot, false);
    state_.posing = screenshot_due;
    window_.begin_frame();
    ui::handle_keys(state_, window_.keys());
    ui::draw_controls(state_);
    serve_requests();
    session_->advance();
    guarded([&] { measurements_.advance(session_->picture().image, session_->active()); });
    guarded([&] { studies_.advance(); });
    if (waiting() || screenshot_due) frames_owed_ = kSettleFrames;
    ui::draw_views(state_, texture_);

    window_.clear();
    if (state_.revision > 0) shader_.draw(texture_, state_.view, window_.size());
    ui::Window::draw_interface();
    if (screenshot_due) guarded([&] { take_screenshot(); });
    if (screenshot_) finish_when_shown();
    state_.timings.frame.add(watch.milliseconds());
    window_.swap();

    frames_owed_ = std::max(frames_owed_ - 1, 0);
  }

  void serve_requests() {
    ui::Requests& requests = state_.requests;
    if (auto dropped = window_.take_dropped()) requests.open = std::move(dropped);
    guarded([&] { documents_.advance([&] { return session_->result(); }); });
    if (documents_.picture().image != session_->picture().image) {
      guarded([&] { session_->open(documents_.picture()); });
      show_name();
    }
    if (std::exchange(requests.switch_backend, false)) guarded([&] { session_->switch_backend(); });
  }

  template <class Action>
  void guarded(Action action) {
    try {
      action();
    } catch (const Error& error) {
      complain(error);
      frames_owed_ = kSettleFrames;
    }
  }

  void complain(const Error& error) {
    tell(error.what());
    state_.notices.error(error.what());
  }

  void show_name() { window_.set_title(state_.name + " – gridlens"); }

  void take_screenshot() {
    const std::string wanted =
        fmt::format("gridlens-{:%Y%m%d-%H%M%S}.png", fmt::localtime(std::time(nullptr)));
    const fs::path path =
        naming("save", wanted, [&] { return claim_new_file(fs::absolute(wanted)); });
    try {
      save_image(window_.capture(), path);
    } catch (const Error&) {
      std::error_code ignored;
      fs::remove(path, ignored);
      throw;
    }
    state_.notices.remark(fmt::format("Saved {}", path.string()));
  }

  /// --screenshot: waits for the result, and for enough runs that a median means something.
  void finish_when_shown() {
    constexpr int kRuns = 30;
    if (!state_.up_to_date) {
      if (!session_->active()) throw Error(state_.notices.current_error());
      frames_owed_ = kSettleFrames;
      return;
    }
    const bool gathering = session_->active() && state_.timings.total.count() < kRuns &&
                           since_start_.milliseconds() < 3000;
    if (frames_owed_ > 1 || gathering || !screenshot_) return;
    save_image(window_.capture(), *screenshot_);
    state_.requests.quit = true;
  }

  std::optional<std::string> screenshot_;
  const char* state_file_ = std::getenv("GRIDLENS_STATE_FILE");
  ui::Window window_;
  ui::Texture texture_;
  ui::PictureShader shader_;
  ui::State state_;
  Documents documents_;
  std::unique_ptr<Session> session_;
  Studies studies_{state_};
  Measurements measurements_{state_};
  int frames_owed_ = kSettleFrames;
  Stopwatch since_start_;
};

}  // namespace

int view(const Job& job, const ViewOptions& options) {
  if (options.screenshot) require_save_format(*options.screenshot);
  Viewer(job, options).run();
  return 0;
}

}  // namespace gridlens

// The viewer's frame loop, and the actions that touch files.
#include <fmt/chrono.h>

#include <cstdlib>
#include <ctime>
#include <future>
#include <utility>

#include "app/commands.hpp"
#include "app/io/files.hpp"
#include "app/io/samples.hpp"
#include "app/session.hpp"
#include "app/state_report.hpp"
#include "ui/panels.hpp"
#include "ui/picture_shader.hpp"
#include "ui/window.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

/// Dear ImGui needs a few frames after an event to settle its layout.
constexpr int kSettleFrames = 3;

bool is_folder(const std::string& name) {
  std::error_code ignored;
  return fs::is_directory(name, ignored);
}

Picture load_displayable(const std::string& name, int most_side) {
  Picture picture = load_picture(name);
  if (std::max(picture.image->width(), picture.image->height()) > most_side) {
    throw Error(
        fmt::format("cannot show '{}': OpenGL here takes at most {} pixels a side; 'gridlens "
                    "render' can still filter it",
                    name, most_side));
  }
  return picture;
}

template <class Result>
bool ready(const std::future<Result>& task) {
  return task.valid() && task.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

ui::State initial_state(const Job& job, const ViewOptions& options) {
  ui::State state;
  state.settings = job.settings;
  state.typed_block = job.settings.block;
  state.display = options.display;
  state.dialog.check_save_names_with(can_save_as);
  state.timing_overlay = options.overlays.value_or(ui::Overlays{}).timing;
  state.grid_overlay = options.overlays.value_or(ui::Overlays{}).grid;
  for (const Sample& sample : kSamples) state.samples.push_back({sample.name, sample.title});
  return state;
}

class Viewer {
 public:
  Viewer(const Job& job, const ViewOptions& options)
      : screenshot_(options.screenshot),
        window_({.size = options.window, .scale = options.scale}),
        state_(initial_state(job, options)),
        session_(first_session(job)) {
    state_.every_frame = options.every_frame.value_or(state_.every_frame);
    if (!job.inputs.empty() && is_folder(job.inputs.front())) open(job.inputs.front());
    if (job.inputs.size() > 1) {
      state_.notices.remark("One picture is open at a time: this is the first.");
    }
    opened();
  }

  void run() {
    while (!window_.closing() && !state_.requests.quit) {
      if (window_.wait(patience())) frames_owed_ = kSettleFrames;
      if (!window_.minimised()) frame();
      if (state_file_ != nullptr) write_file(state_file_, report_state(state_, resting()));
    }
    if (saving_.valid()) finish_saving();  // So that a failure is heard of.
  }

 private:
  /// A file that cannot be opened gives its message over the sample, unless nobody is watching.
  std::unique_ptr<Session> first_session(const Job& job) {
    window_.begin_frame();
    ui::draw_splash();
    window_.clear();
    ui::Window::draw_interface();
    window_.swap();

    ChosenBackend backend = choose_backend(job.backend);
    std::optional<Picture> picture;
    try {
      if (!job.inputs.empty() && !is_folder(job.inputs.front())) {
        picture = load_displayable(job.inputs.front(), ui::Texture::max_side());
      }
    } catch (const Error& error) {
      if (screenshot_) throw;
      complain(error);
    }
    return std::make_unique<Session>(
        state_, texture_, std::move(backend),
        picture ? *std::move(picture) : load_picture(kSamples.front().name));
  }

  [[nodiscard]] bool resting() const {
    return window_.minimised() ||
           (frames_owed_ == 0 && !screenshot_ && !state_.requests.screenshot &&
            !session_->active() && state_.file_work.empty());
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
    if (ready(opening_)) guarded([&] { finish_opening(); });
    if (ready(saving_)) guarded([&] { finish_saving(); });
    // One file at a time; a request waits for its turn.
    const auto idle = [&] { return !opening_.valid() && !saving_.valid(); };
    if (idle()) state_.file_work.clear();
    if (const auto path = idle() ? std::exchange(requests.save, {}) : std::nullopt) {
      guarded([&] { save(*path); });
    }
    if (const auto name = idle() ? std::exchange(requests.open, {}) : std::nullopt) open(*name);
    if (std::exchange(requests.switch_backend, false)) guarded([&] { session_->switch_backend(); });
  }

  template <class Action>
  void guarded(Action action) {
    try {
      action();
    } catch (const Error& error) {
      complain(error);
    }
    frames_owed_ = kSettleFrames;
  }

  void complain(const Error& error) {
    tell(error.what());
    state_.notices.error(error.what());
  }

  void open(const std::string& name) {
    if (is_folder(name)) {
      state_.dialog.choose_in(name);
      return;
    }
    state_.file_work = fmt::format("Opening {}…", fs::path(name).filename().string());
    opening_ = std::async(std::launch::async, load_displayable, name, ui::Texture::max_side());
  }

  void finish_opening() {
    session_->open(opening_.get());
    state_.notices.dismiss_error();
    opened();
  }

  void opened() {
    const std::string& name = session_->picture().name;
    window_.set_title(state_.name + " – gridlens");
    state_.dialog.follow(is_sample(name) ? name.substr(name.find(':') + 1) : name);
  }

  void save(const std::string& path) {
    saving_ = std::async(std::launch::async, [path, image = session_->result().clone()] {
      const std::string remark = save_image(image, path);
      return remark.empty() ? fmt::format("Saved {}", path) : fmt::format("Saved. {}", remark);
    });
    state_.file_work = fmt::format("Saving {}…", fs::path(path).filename().string());
  }

  void finish_saving() {
    state_.notices.remark(saving_.get());
    state_.notices.dismiss_error();
  }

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
  std::unique_ptr<Session> session_;
  std::future<Picture> opening_;
  std::future<std::string> saving_;  ///< Gives the remark for the user.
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

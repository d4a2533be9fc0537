#include "app/session.hpp"

#include <fmt/core.h>

#include <utility>

#include "app/commands.hpp"
#include "gpu/core/ladders.hpp"
#include "gpu/cpu/cpu.hpp"

namespace gridlens {
namespace {

/// What a frame may spend waiting for a run, and again uploading its result.
constexpr std::chrono::milliseconds kFrameShare{8};

BackendChoice choice_of(const Device& device) {
  if (device.gpu) return BackendChoice::kCuda;
  return device.teaches() ? BackendChoice::kSim : BackendChoice::kCpu;
}

}  // namespace

Session::Session(ui::State& state, ui::Texture& texture, ChosenBackend backend, Picture picture)
    : state_(&state), texture_(&texture), chosen_(std::move(backend)) {
  open(std::move(picture));
}

void Session::open(Picture picture) {
  stop();
  picture_ = std::move(picture);
  info_ = describe(*picture_.image);
  state_->name = std::filesystem::path(picture_.name).filename();
  state_->source = info_.size;
  state_->view.fitted = true;
  // The GPU may only have lacked the memory for the last picture.
  const bool retry = std::exchange(fell_back_, false);
  use(retry ? choose_backend(BackendChoice::kAuto) : std::move(chosen_));
}

void Session::switch_backend() {
  const BackendChoice wanted = state_->backend;
  state_->backend = choice_of(state_->device);
  ChosenBackend backend = choose_backend(wanted);
  stop();
  fell_back_ = false;
  use(std::move(backend));
}

void Session::stop() {
  worker_.abandon();
  flying_ = failed_ = false;
  tried_.reset();
}

void Session::use(ChosenBackend backend) {
  try {
    adopt(std::move(backend));
  } catch (const GpuError& error) {
    fall_back(error);
  }
}

void Session::adopt(ChosenBackend backend) {
  presenter_.reset();
  chosen_ = std::move(backend);
  Backend& in_use = *chosen_.backend;
  std::array<float, 9> copies{};
  try {
    in_use.load(picture_.image);
    std::ranges::generate(copies, [&] { return in_use.time_copy(); });
  } catch (const GpuError&) {
    throw;
  } catch (const Error& error) {  // Too little memory: the window goes on, with the message.
    state_->notices.error(error.what());
  }
  presenter_ = std::make_unique<Presenter>(*texture_, in_use, state_->display);

  const Device& device = in_use.device();
  if (device.backend != state_->device.backend) state_->every_frame = device.gpu.has_value();
  state_->device = device;
  state_->backend = choice_of(device);
  state_->why = device.gpu ? presenter_->why() : chosen_.why;
  state_->path = presenter_->path();
  state_->timings.restart();
  state_->timings.plot = {};
  state_->timings.copy_ms = summarise(copies).median;
}

void Session::fall_back(const GpuError& error) {
  const std::string message = fmt::format("{}. The CPU has taken over.", error.what());
  tell(message);
  state_->notices.error(message);
  stop();
  fell_back_ = true;
  adopt({make_cpu_backend(), error.what()});
}

bool Session::wants_run() const {
  if (state_->device_taken) return false;
  if (tried_ != state_->settings) return true;
  if (failed_ || state_->plan.sliced() || state_->measuring != ui::Measuring::kNothing) {
    return false;
  }
  // One cold run is no measurement, so a quick plan gets a few before the window rests.
  constexpr int kRuns = 9;
  constexpr float kBudgetMs = 60;
  const ui::Timings& timings = state_->timings;
  const int runs = timings.total.count();
  const float each = timings.total.summary().median + timings.display.summary().median;
  return state_->every_frame || (runs < kRuns && static_cast<float>(runs) * each < kBudgetMs);
}

bool Session::active() const { return flying_ || wants_run(); }

void Session::advance() {
  try {
    if (!flying_ && wants_run()) launch();
    if (worker_.busy()) collect();
    if (flying_ && flight_.pixels != nullptr) upload();
  } catch (const GpuError& error) {
    fall_back(error);
  } catch (const Error& error) {
    stop();
    tried_ = state_->settings;
    failed_ = true;
    state_->notices.error(error.what());
  }
  since_advance_ = {};
  state_->working_ms = flying_ ? flight_.since.milliseconds() : 0;
  state_->up_to_date = !failed_ && tried_ == state_->settings;
}

void Session::launch() {
  flight_ = {};
  flight_.settings = state_->settings;
  // New settings only: a repeat must not build a problem's words again.
  flight_.plan = tried_ == flight_.settings
                     ? state_->plan
                     : chosen_.backend->plan(launchable(flight_.settings, state_->device.model()));
  flying_ = true;

  // Tuned kernels are done within a frame, so they need no second thread.
  if (presenter_->path() != DisplayPath::kHost && flight_.plan.all_tuned()) {
    presenter_->resize(flight_.plan.result_size());
    if (presenter_->path() != DisplayPath::kHost) {
      flight_.report = presenter_->run(flight_.plan);
      flight_.display_ms = flight_.since.milliseconds() - flight_.report.total_ms;
      land();
      return;
    }
  }
  worker_.start(*chosen_.backend, flight_.plan, presenter_->path() == DisplayPath::kHost);
}

void Session::collect() {
  // A short run is left to finish, or a dragged slider would never show anything.
  constexpr float kShortMs = 250;
  const bool slow = flight_.plan.sliced() || (state_->backend == BackendChoice::kSim &&
                                              flight_.since.milliseconds() > kShortMs);
  if (slow && flight_.settings != state_->settings) worker_.cancel();
  const std::optional<Worker::Outcome> outcome = worker_.finish(kFrameShare);
  if (!outcome) return;
  if (!outcome->report) {
    flying_ = false;
    return;
  }
  flight_.report = *outcome->report;
  const Stopwatch watch;
  const Size size = flight_.plan.result_size();
  const bool resized = size != texture_->size();
  presenter_->resize(size);
  if (presenter_->path() == DisplayPath::kHost) {
    flight_.pixels = outcome->pixels != nullptr ? outcome->pixels : &chosen_.backend->result();
    if (resized) {  // There are no old rows to show while new ones trickle in.
      texture_->upload(*flight_.pixels, 0, size.height);
      flight_.next_row = size.height;
    }
  } else {
    presenter_->copy_result();
  }
  flight_.display_ms = outcome->download_ms + watch.milliseconds();
  if (flight_.pixels == nullptr) land();
}

void Session::upload() {
  constexpr int kPixelsAtOnce = 1 << 20;
  // Where frames are slow anyway, a fixed share of each would hold the result back for seconds.
  const float budget_ms =
      std::clamp<float>(since_advance_.milliseconds() / 2, kFrameShare.count(), 50);
  const Size size = flight_.pixels->size();
  const Stopwatch watch;
  while (flight_.next_row < size.height && watch.milliseconds() < budget_ms) {
    const int rows = std::min(ceil_div(kPixelsAtOnce, size.width), size.height - flight_.next_row);
    texture_->upload(*flight_.pixels, flight_.next_row, rows);
    flight_.next_row += rows;
  }
  flight_.display_ms += watch.milliseconds();
  if (flight_.next_row == size.height) land();
}

void Session::land() {
  ui::State& state = *state_;
  if (tried_ != flight_.settings || failed_) {
    state.timings.restart();
    state.plan = flight_.plan;
    const GpuModel gpu = state.device.model();
    state.shown = launchable(flight_.settings, gpu);
    if (state.backend == BackendChoice::kSim) state.shown = state.shown.untuned();
    state.launches = plan_for_gpu(state.shown, info_, gpu);
    state.kernel_problem.clear();
    if (const auto problem = kernel_problem(flight_.settings, gpu)) {
      state.kernel_problem =
          fmt::format("Not launched: {}. The {} blur runs in its place.", *problem,
                      name_of(state.shown.kernel(Stage::kBlur), kKernelNames));
    }
    ++state.revision;
  }
  state.timings.add(flight_.report, flight_.display_ms);
  if (state.path != presenter_->path()) {
    state.path = presenter_->path();
    state.why = presenter_->why();
  }
  tried_ = flight_.settings;
  flying_ = failed_ = false;
}

Image Session::result() {
  const Settings settings = state_->settings.tuned();
  if (state_->backend == BackendChoice::kSim) {  // It would hold the window for seconds.
    const std::unique_ptr<Backend> cpu = make_cpu_backend();
    cpu->load(picture_.image);
    return cpu->filter(settings).clone();
  }
  worker_.abandon();
  flying_ = false;
  try {
    return chosen_.backend->filter(settings).clone();
  } catch (const GpuError& error) {
    fall_back(error);
    return chosen_.backend->filter(settings).clone();
  }
}

}  // namespace gridlens

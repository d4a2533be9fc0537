#include "app/viewer/jobs/measurements.hpp"

#include "app/backends.hpp"
#include "gpu/backends/cuda/cuda.hpp"
#include "gpu/core/teaching.hpp"

namespace gridlens {
namespace {

using ui::Measuring;

std::string teaching_pass_of(const ui::State& state) {
  return !state.studied().teaching() ? "" : state.studied().name();
}

}  // namespace

void Measurements::advance(const std::shared_ptr<const Image>& picture,
                           const std::shared_ptr<const UserKernel>& kernel, bool session_busy) {
  ViewerState& state = *state_;
  serve_commands();
  if (std::exchange(picture_, picture) != picture) background_.stop();
  // The device may have changed while the measurement waited.
  if (!(wanted_ == Measuring::kSweep ? state.results.device.teaches()
                                     : state.results.device.gpu.has_value())) {
    wanted_ = Measuring::kNothing;
  }
  show_progress();
  state.results.device_taken = false;
  if (background_.collect()) show_progress();

  if (wanted_ != Measuring::kNothing && !background_.busy() && !session_busy) {
    running_ = std::exchange(wanted_, Measuring::kNothing);
    Work work = contest(picture, kernel);
    if (running_ != Measuring::kContest) work = running_ == Measuring::kSweep ? sweep() : record();
    const bool own = running_ == Measuring::kSweep && state.document.settings.own;
    if (own && !kernel) throw Error("your kernel has not compiled, so there is nothing to time");
    if (own) state.results.lab.swept_edition = state.results.lab.edition;
    background_.start([work = std::move(work), picture, choice = state.view.backend,
                       kernel = own ? kernel : nullptr,
                       limit = state.lab.time_limit](const std::stop_token& stop) {
      const std::unique_ptr<Backend> backend =
          kernel ? std::make_unique<UserBackend>(kernel->within(limit))
                 : choose_backend(choice).backend;
      backend->load(picture);
      return work(*backend, stop);
    });
  }
  state.results.measuring = doing();
  // New settings cancel a comparison, and wait for the others.
  state.results.device_taken = background_.busy() && running_ != Measuring::kContest;
}

Measuring Measurements::doing() const {
  return wanted_ == Measuring::kNothing && background_.busy() ? running_ : wanted_;
}

void Measurements::serve_commands() {
  ViewerState& state = *state_;
  const auto ask = [&](Measuring what) {
    wanted_ = what;
    background_.stop();
  };
  using namespace command;
  while (state.commands.serve_next<StopMeasuring, RecordLaunch, SweepBlocks>(
      [&](StopMeasuring) { ask(Measuring::kNothing); },
      [&](RecordLaunch) { ask(Measuring::kLaunch); },
      [&](SweepBlocks) {
        ask(Measuring::kSweep);
        state.results.cells_swept = 0;
      })) {
  }

  const bool compared =
      state.shows(Tab::kCompare) && state.document.pinned && state.results.device.gpu;
  const auto key = compared ? std::optional(std::tuple(state.results.revision,
                                                       state.document.pinned.value_or(Settings{})))
                            : std::nullopt;
  if (key == contest_for_) return;
  state.results.findings.contest.reset();
  if (doing() == Measuring::kSweep || doing() == Measuring::kLaunch) return;
  contest_for_ = key;
  ask(compared ? Measuring::kContest : Measuring::kNothing);
}

void Measurements::show_progress() {
  ViewerState& state = *state_;
  const std::scoped_lock lock(mutex_);
  std::optional<Sweep> sweep = std::exchange(progress_, {});
  if (!sweep) return;
  if (state.results.sweep.data != shown_sweep_) {
    background_.stop();
    return;
  }
  state.results.cells_swept = static_cast<int>(sweep->cells.size());
  state.results.sweep = ui::keep(*std::move(sweep), {});
  shown_sweep_ = state.results.sweep.data;
}

Measurements::Work Measurements::sweep() {
  shown_sweep_ = state_->results.sweep.data;
  return [this,
          settings = for_study(state_->document.settings, state_->results.plan.source().samples),
          pass = teaching_pass_of(*state_),
          name = state_->results.name](Backend& backend, const std::stop_token& stop) {
    run_sweep(
        backend, backend.device().gpu || settings.own ? settings : settings.untuned(), pass, stop,
        [this](const Sweep& so_far) {
          const std::scoped_lock lock(mutex_);
          progress_ = so_far;
        },
        name);
    return [] {};
  };
}

Measurements::Work Measurements::record() {
  return [this, settings = state_->document.settings, pass = teaching_pass_of(*state_)](
             Backend& backend, const std::stop_token& stop) {
    return [this, replay = record_launch(backend, settings, pass, stop)]() mutable {
      if (!replay) return;
      state_->results.replay = ui::keep(*std::move(replay), {});
      state_->view.look.model_sms = 0;
      state_->view.playback = {0, true};
    };
  };
}

Measurements::Work Measurements::contest(const std::shared_ptr<const Image>& picture,
                                         const std::shared_ptr<const UserKernel>& kernel) {
  const Settings pinned =
      launchable(state_->document.pinned.value_or(Settings{}),
                 state_->results.plan.source().samples, state_->results.device.model());
  return [this, pinned, current = state_->results.shown, picture, kernel](
             Backend& backend, const std::stop_token& stop) {
    const bool featured = !pinned.own && !current.own && backend.plan(pinned).featured_pass() &&
                          backend.plan(current).featured_pass();
    const auto time = [&](const Settings& settings) -> std::optional<Summary> {
      if (!settings.own) {
        const Plan plan = backend.plan(settings);
        return time_plan(backend, plan, featured ? plan.featured_pass() : std::nullopt, stop);
      }
      if (!kernel) return std::nullopt;
      UserBackend own(*kernel);
      own.load(picture);
      return time_plan(own, own.plan(settings), std::nullopt, stop);
    };
    return [this, first = time(pinned), second = time(current)] {
      if (first && second) state_->results.findings.contest = {*first, *second};
    };
  };
}

}  // namespace gridlens

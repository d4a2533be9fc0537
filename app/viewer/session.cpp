#include "app/viewer/session.hpp"

#include <fmt/core.h>

#include <utility>

#include "app/commands/commands.hpp"
#include "app/io/facts.hpp"
#include "gpu/analysis/codes.hpp"
#include "gpu/backends/cpu/cpu.hpp"
#include "gpu/core/device_lease.hpp"
#include "gpu/core/teaching.hpp"
#include "ui/platform/fonts.hpp"

namespace gridlens {
namespace {

/// What a frame may spend waiting for another thread.
constexpr std::chrono::milliseconds kFrameShare{8};

BackendChoice choice_of(const Device& device) {
  if (device.gpu) return BackendChoice::kCuda;
  return device.teaches() ? BackendChoice::kSim : BackendChoice::kCpu;
}

}  // namespace

std::shared_ptr<const ColourTable> colour_table_of(const Picture& picture) {
  const ColourSpace* const own = picture.traits->own_colours();
  if (own == nullptr) return nullptr;
  return {picture.traits->colour_space, &own->table()};
}

Session::Session(ViewerState& state, ui::CanvasImage& image, ChosenBackend backend)
    : state_(&state), canvas_image_(&image) {
  adopt(std::move(backend));
}

void Session::open(Picture picture, bool keep_view) {
  wanted_ = std::move(picture);
  keep_view_ = keep_view_ && keep_view;
  if (!loaded_.image) failed_ = false;
}

void Session::switch_backend() {
  const BackendChoice wanted = state_->view.backend;
  state_->view.backend = choice_of(chosen_.backend->device());
  ChosenBackend backend = choose_backend(wanted);
  fell_back_ = false;
  adopt(std::move(backend));
}

void Session::use_kernel(const std::shared_ptr<const UserKernel>& kernel) {
  if (std::exchange(kernel_, kernel) != kernel) kernel_tried_ = false;
}

void Session::stop() {
  worker_.abandon();
  chore_.abandon();
  flying_ = failed_ = false;
  tried_.reset();
}

void Session::adopt(ChosenBackend backend) {
  stop();
  presenter_.reset();
  loaded_ = {};
  chosen_ = std::move(backend);
  presenter_ =
      std::make_unique<Presenter>(canvas_image_->texture(), *chosen_.backend, state_->view.display);

  const Device& device = chosen_.backend->device();
  if (device.backend != state_->results.device.backend) {
    state_->view.every_frame = device.gpu.has_value();
  }
  state_->results.device = device;
  state_->view.backend = choice_of(device);
  state_->results.why = chosen_.why;
  state_->results.timings.restart();
  state_->results.timings.plot = {};
}

void Session::fall_back(const GpuError& error) {
  const std::string message = fmt::format("{}. The CPU has taken over.", error.what());
  tell(message);
  state_->notices.error(message);
  fell_back_ = true;
  adopt({make_cpu_backend(), error.what()});
  load();
}

void Session::fail(std::string_view cause) {
  stop();
  tried_ = state_->settings_to_show();
  failed_ = kernel_tried_ = true;
  state_->notices.error(fmt::format("cannot show '{}': {}", wanted_.name, cause));
}

/// The kernel's last good picture stays. If it has none of this picture, the original is shown.
void Session::take_fault(const KernelFault& fault) {
  state_->results.lab.fault = fault;
  flying_ = !state_->results.shown.own || shown_.image != loaded_.image;
  pending_.only_timed = false;
  if (!flying_) {
    tried_ = pending_.settings;
    return;
  }
  pending_.ran = {};
  launch_built_in();
}

bool Session::tried() const {
  return tried_ == state_->settings_to_show() && (kernel_tried_ || !state_->settings_to_show().own);
}

bool Session::wants_run() const {
  if (state_->results.device_taken || !loaded_.image) return false;
  if (!tried()) return true;
  if (failed_ || state_->results.plan.sliced() ||
      state_->results.measuring != ui::Measuring::kNothing || DeviceLease::outstanding() > 0) {
    return false;
  }
  // One cold run is no measurement, so a quick plan gets a few before the window rests.
  constexpr int kRuns = 9;
  constexpr float kBudgetMs = 60;
  const ui::Timings& timings = state_->results.timings;
  const int runs = timings.total.count();
  const float each = timings.total.summary().median + timings.display.summary().median;
  if (state_->settings_to_show().own) {
    const ui::LabResults& lab = state_->results.lab;
    if (!state_->results.shown.own || lab.fault || lab.building || lab.checking ||
        each > kBudgetMs) {
      return false;
    }
  }
  return (state_->view.every_frame && state_->has_launch()) ||
         (runs < kRuns && static_cast<float>(runs) * each < kBudgetMs);
}

bool Session::wants_copy_time() const {
  return !failed_ && tried_ == state_->settings_to_show() &&
         copy_timed_ != state_->results.plan.source_format() && !state_->results.device_taken;
}

bool Session::active() const {
  return flying_ || chore_.busy() || wants_run() || wants_copy_time();
}

void Session::advance() {
  try {
    step();
  } catch (const GpuError& error) {
    fall_back(error);
  } catch (const Error& error) {
    fail(error.what());
  } catch (const std::bad_alloc&) {
    fail("there is not enough memory");
  }
  state_->results.working_ms = flying_ || chore_.busy() ? pending_.since.milliseconds() : 0;
  state_->results.up_to_date = !failed_ && tried() && shown_.image == wanted_.image &&
                               (!flying_ || !pending_.settings.own || pending_.only_timed);
}

void Session::step() {
  chore_.collect();
  // A picture that is loaded is shown before the next is, or a held key would show none.
  const bool unseen =
      (!tried_ && wants_run()) || (state_->view.layers.playing && wants_copy_time());
  const bool stale = loaded_.image != wanted_.image && (loaded_.image || !failed_);
  if (stale && !unseen && !flying_ && !chore_.busy()) {
    // The GPU may only have lacked the memory for the last picture.
    if (std::exchange(fell_back_, false)) adopt(choose_backend(BackendChoice::kAuto));
    load();
    chore_.collect(kFrameShare);
  }
  if (chore_.busy()) return;
  if (!flying_ && wants_copy_time()) {
    time_copy();
  } else if (!flying_ && wants_run()) {
    launch();
  }
  try {
    if (worker_.busy()) collect();
  } catch (const KernelFault& fault) {
    take_fault(fault);
  }
}

void Session::load() {
  pending_.since = {};
  sequel_ = loaded_.image && loaded_.layer != wanted_.layer && loaded_.name == wanted_.name &&
            loaded_.image->size() == wanted_.image->size();
  loaded_ = {};
  tried_.reset();
  failed_ = false;
  if (!sequel_) copy_timed_.reset();
  chore_.start([this, picture = wanted_](const std::stop_token&) {
    chosen_.backend->load(picture.image);
    colour_table_of(picture);  // It is made here, off the window's thread.
    return [this, picture] { loaded_ = picture; };
  });
}

void Session::time_copy() {
  pending_.since = {};
  const Format format = copy_timed_.emplace(state_->results.plan.source_format());
  chore_.start([this, format](const std::stop_token&) {
    return
        [this, ms = chosen_.backend->time_copy(format)] { state_->results.timings.copy_ms = ms; };
  });
}

void Session::launch() {
  pending_.begin(state_->settings_to_show());
  flying_ = true;
  if (!pending_.settings.own) {
    launch_built_in();
    return;
  }
  pending_.only_timed = tried();
  kernel_tried_ = true;
  if (kernel_) {
    launch_user_kernel();
    return;
  }
  state_->results.lab.fault.reset();
  pending_.ran = {};
  launch_built_in();
}

void Session::launch_user_kernel() {
  own_ = std::make_unique<UserBackend>(kernel_->within(state_->lab.time_limit));
  own_->load(loaded_.image);
  own_->take_description(chosen_.backend->plan({}).source());
  pending_.plan = own_->plan(pending_.settings);
  pending_.to_host = true;
  if (!pending_.only_timed) back_ = std::make_shared<Pyramid>();
  worker_.start(*own_, pending_.plan, pending_.only_timed ? nullptr : back_.get());
}

void Session::launch_built_in() {
  Backend& backend = *chosen_.backend;
  // New settings only: a repeat must not build a problem's words again.
  pending_.plan = tried_ == pending_.ran
                      ? state_->results.plan
                      : backend.plan(launchable(pending_.ran, loaded_.image->samples(),
                                                backend.device().model()));

  // Tuned kernels are done within a frame, so they need no second thread.
  const Size size = pending_.plan.result_size();
  if (pending_.plan.all_tuned() && presenter_->resize(size)) {
    pending_.report = presenter_->run(pending_.plan);
    pending_.display_ms = pending_.since.milliseconds() - pending_.report.total_ms;
    land();
    return;
  }
  pending_.to_host = !presenter_->might_hold(size);
  // The last but one's memory serves again, unless it is still being read or is far too much.
  const bool serves = back_.use_count() == 1 && back_->own.capacity() / 4 <= padded_bytes(size);
  if (pending_.to_host && !serves) back_ = std::make_shared<Pyramid>();
  // With no filter on, a new picture is its own result, and the copy is timed once it is shown.
  pending_.timed = tried_ || !pending_.to_host || !pending_.ran.idle();
  if (pending_.to_host) back_->lent = pending_.timed ? nullptr : loaded_.image;
  worker_.start(backend, pending_.plan, pending_.to_host ? back_.get() : nullptr);
}

void Session::collect() {
  // A short run is left to finish, or a dragged slider would never show anything.
  constexpr float kShortMs = 250;
  const bool own = pending_.ran.own;
  const bool slow =
      pending_.plan.sliced() || ((own || state_->view.backend == BackendChoice::kSim) &&
                                 pending_.since.milliseconds() > kShortMs);
  const bool outdated = pending_.settings != state_->settings_to_show() ||
                        loaded_.image != wanted_.image ||
                        (own && (!kernel_tried_ || state_->results.lab.building));
  if (slow && outdated) worker_.stop();
  const std::optional<Worker::Outcome> outcome = worker_.finish(kFrameShare);
  if (!outcome) return;
  flying_ = false;
  if (!outcome->report) {
    if (own && !pending_.only_timed) kernel_tried_ = false;
    if (loaded_.image != wanted_.image) load();
    return;
  }
  pending_.report = *outcome->report;
  if (pending_.only_timed) {
    state_->results.timings.add(pending_.report, state_->results.timings.display.summary().median);
    return;
  }
  const Stopwatch watch;
  if (!pending_.to_host) {
    if (!presenter_->resize(pending_.plan.result_size())) return;  // The next run goes by the host.
    presenter_->copy_result();
  }
  pending_.display_ms = outcome->display_ms + watch.milliseconds();
  land();
}

void Session::land() {
  ViewerState& state = *state_;
  if (pending_.to_host) {
    presenter_->release();
    std::swap(front_, back_);
    if (back_ && back_->lent) back_.reset();  // It would keep the last picture alive.
  } else {
    front_ = back_ = nullptr;
  }
  canvas_image_->show(front_, pending_.plan.source().opaque && !pending_.ran.own,
                      presenter_->unshared());
  describe_device();
  if (pending_.ran.own || !pending_.settings.own) state.results.lab.fault.reset();
  if (pending_.ran.own) state.results.lab.notes = own_->notes();

  if (shown_.image != loaded_.image) describe_picture();
  if (pending_.report.statistics) state.results.statistics = pending_.report.statistics;
  if (tried_ != pending_.settings || failed_ || pending_.settings.own) describe_plan();
  if (pending_.timed) state.results.timings.add(pending_.report, pending_.display_ms);
  tried_ = pending_.settings;
  flying_ = failed_ = false;
}

void Session::describe_picture() {
  ViewerState& state = *state_;
  shown_ = loaded_;
  state.results.name = std::filesystem::path(shown_.name).filename();
  state.results.source = shown_.image->size();
  state.results.facts = facts_of(shown_);
  for (auto& [name, value] : state.results.facts) value = ui::legible(value);
  state.results.colours = colour_table_of(shown_);
  if (!sequel_) state.results.sliver = sliver_of(*shown_.image);
  state.results.pixel_height = shown_.traits->pixel_height;
  state.view.layers.shown = shown_.layer;
  if (!keep_view_) state.view.transform.fitted = true;
  keep_view_ = keep_view_ || shown_.image == wanted_.image;
  if (!sequel_) {
    state.results.timings.plot = {};
    state.results.timings.copy_ms = 0;
    state.results.timings.restart();
  }
  if (shown_.image->deep() && state.results.plan.source().samples == Samples::kBytes) {
    state.frame.unfold = ui::Unfold::kAlsoUsed;
  }
}

void Session::describe_device() {
  ViewerState& state = *state_;
  const bool own = pending_.ran.own;
  if (own || state.results.shown.own) {
    state.results.device = own ? own_->device() : chosen_.backend->device();
    state.results.why = own && chosen_.why.empty() ? own_->kernel().why : chosen_.why;
  }
  state.results.path = presenter_->path();
  if (state.results.device.gpu) {
    state.results.why = own ? "your kernel has a process of its own" : presenter_->why();
  }
}

void Session::describe_plan() {
  ViewerState& state = *state_;
  if (tried_ || state.results.plan != pending_.plan) state.results.timings.restart();
  state.results.plan = pending_.plan;
  const GpuModel gpu = state.results.device.model();
  const Samples samples = state.results.plan.source().samples;
  const bool floats = !pending_.ran.own && is_float(pending_.ran.format(samples));
  state.results.shown = launchable(pending_.ran, samples, gpu);
  if (state.view.backend == BackendChoice::kSim && !floats) {
    state.results.shown = state.results.shown.untuned();
  }
  state.results.launches =
      pending_.ran.own ? pending_.plan
                       : plan_for_gpu(state.results.shown, state.results.plan.source(), gpu);
  state.results.kernel_problem.clear();
  if (floats) {
    if (pending_.ran.teaches()) {
      state.results.kernel_problem =
          "The teaching kernels work at u8 precision. The tuned ones run in their place.";
    }
  } else if (const Step* const step = unlaunchable_step(pending_.ran, gpu)) {
    const Filter& filter = *step->filter;
    state.results.kernel_problem =
        fmt::format("Not launched: {}. The {} {} runs in its place.",
                    kernel_problem(pending_.ran, gpu).value_or(""),
                    filter.kernel_name(state.results.shown.kernel(filter)), filter.name);
  }
  if (const auto problem = state.results.shown.steps.useless_region(state.results.source)) {
    state.notices.remark(fmt::format("A region has no effect: {}.", *problem));
  }
  ++state.results.revision;
}

std::function<Session::Output()> Session::result(const Picture& picture,
                                                 const Settings& settings) const {
  if (!picture.image) throw Error("there is no picture on the screen");
  const bool only_bytes = !is_float(settings.format(picture.image->samples())) &&
                          !settings.steps.end_in_codec() && !picture.image->deep();
  const bool ran = state_->results.shown.own == settings.own && !state_->results.lab.fault &&
                   (!settings.own || state_->results.up_to_date);
  if (front_ && picture.image == shown_.image && !failed_ && tried_ == settings && only_bytes &&
      ran) {
    return [pyramid = front_] { return Output{{pyramid, &pyramid->level(0)}, {}}; };
  }
  const auto output = [](Product product) {
    return Output{std::make_shared<const Image>(std::move(product.image)),
                  std::move(product.blocks)};
  };
  if (settings.own) {
    return [output, kernel = kernel_, limit = state_->lab.time_limit, source = picture.image,
            settings] {
      if (!kernel) throw Error("your kernel has not compiled");
      UserBackend backend(kernel->within(limit));
      backend.load(source);
      return output(backend.produce(settings));
    };
  }
  const BackendChoice choice =
      state_->results.device.gpu ? BackendChoice::kAuto : BackendChoice::kCpu;
  return [output, choice, source = picture.image, tuned = settings.tuned()] {
    return output(Filterer(choice).filter(source, tuned).product);
  };
}

std::optional<Histogram> Session::texture_histogram() {
  if (!presenter_->holds_result() || flying_ || chore_.busy()) return std::nullopt;
  try {
    return presenter_->histogram();
  } catch (const GpuError& error) {
    fall_back(error);
    return std::nullopt;
  }
}

}  // namespace gridlens

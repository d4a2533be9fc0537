#include "app/lab/workbench.hpp"

#include <glib.h>

#include "ui/widgets/text.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

/// The longest that typing stays unsaved.
constexpr float kUnsavedMs = 1000;

/// Dear ImGui holds 16-bit characters.
bool fits_editor(const std::string& text) {
  return g_utf8_validate(text.c_str(), -1, nullptr) != 0 &&
         std::ranges::none_of(text, [](unsigned char byte) { return byte >= 0xF0; });
}

/// Beside its file if it can be, else among the exercises.
std::string rescue(const std::string& path, const KernelFile& file) {
  try {
    return save_kernel_beside(path, file);
  } catch (const Error&) {
    return save_kernel_beside(lab_folder() / fs::path(path).filename(), file);
  }
}

void begin_with_starter(const std::string& path, const Exercise& exercise) {
  if (!stamp_of(path)) save_text(path, exercise.starter());
}

/// The simulator would take seconds over a photograph.
void keep_picture_small(ui::State& state, Size size) {
  if (state.backend == BackendChoice::kCuda || size.area() <= 2 * ui::kLabSize.area()) return;
  state.requests.size = ui::kLabSize;
  state.notices.remark(
      fmt::format("The picture is scaled to {} for the simulator.", ui::by(ui::kLabSize)));
}

}  // namespace

void Workbench::open_first(const Job& job, const ViewOptions& options) {
  ui::State& state = *state_;
  ui::Lab& lab = state.lab;
  lab.time_limit = job.time_limit;
  lab.tolerance = options.tolerance;
  lab.exercise = job.exercise;
  lab.result_file = options.result;
  std::string path = job.source;
  if (const auto named = std::ranges::find_if(job.inputs, names_a_kernel);
      path.empty() && named != job.inputs.end()) {
    path = *named;
  }
  if (job.exercise != nullptr && !lab.watches_result()) {
    if (path.empty()) path = lab_folder() / fmt::format("{}.cu", job.exercise->name);
    begin_with_starter(path, *job.exercise);
    if (!job.size) keep_picture_small(state, state.aimed_size);
  }
  if (path.empty() && !lab.watches_result()) return;
  const Look look = state.look;
  state.show(Tab::kLab);
  if (!path.empty()) {
    lab.requests.open.reset();
    open(path, true);
  }
  if (options.tab || options.overlays == Overlays{false, false}) state.look = look;
}

void Workbench::advance() {
  ui::State& state = *state_;
  ui::Lab& lab = state.lab;
  if (lab.text != seen_) {
    seen_ = lab.text;
    holds_typing_ = true;
    if (!typed_) typed_.emplace();
  }
  lab.unsaved = lab.text != saved_.text;
  lab.unrun = lab.text != wanted_;
  if (lab.file.empty() || lab.watches_result()) state.settings.own = false;
  take_requests();
  if (watcher_.take_change()) reload();
  if (typed_ && typed_->milliseconds() > kUnsavedMs) save();

  const BackendChoice choice =
      state.backend == BackendChoice::kCuda ? BackendChoice::kAuto : BackendChoice::kSim;
  if (std::exchange(choice_, choice) != choice && process_) {
    process_.reset();
    owes_build_ = !lab.unagreed;
    ++editions_;
  }
  builds_.follow(!lab.unagreed && building(), editions_, [&] { return build(); });
  lab.building = building();
}

void Workbench::take_requests() {
  ui::Lab& lab = state_->lab;
  const ui::LabRequests requests = std::exchange(lab.requests, {});
  if (const auto& wanted = requests.open) {
    const std::string path = fs::absolute(wanted->path).lexically_normal();
    const bool running = path == lab.file && !lab.unagreed;
    open(path, !wanted->from_scene || running);
    if (!running) lab.exercise = nullptr;
    lab.result_file.clear();
  }
  if (requests.exercise != nullptr) open_exercise(*requests.exercise);
  if (requests.start_over) start_over();
  if (const auto& path = requests.save_as) {
    take(*path, save_kernel(*path, typed()));
    state_->notices.remark("Saved " + *path);
  }
  if (requests.run && !lab.file.empty()) {
    lab.unagreed = false;
    lab.result_file.clear();
    if (!stamp_of(lab.file)) saved_ = {};  // It is written again.
    save();
    run();
  }
}

void Workbench::open(const std::string& path, bool agreed) {
  ui::Lab& lab = state_->lab;
  save();
  const std::string whole = fs::absolute(path).lexically_normal();
  const bool other = whole != lab.file;
  take(whole, load_kernel(path));
  lab.unagreed = !agreed;
  state_->settings.own = true;
  if (other) {
    builds_.forget();
    owes_build_ = false;
    kernel_.reset();
    lab.build.reset();
    lab.diagnostics.clear();
    lab.history = {};
    holds_typing_ = false;
  }
  if (other || !agreed) state_->show(Tab::kLab);
  if (agreed) run();
}

void Workbench::open_exercise(const Exercise& exercise) {
  ui::State& state = *state_;
  const std::string path = lab_folder() / fmt::format("{}.cu", exercise.name);
  if (const auto size = state.lab.way_back(state.source)) state.requests.size = size;
  if (!state.lab.watches_result()) {
    begin_with_starter(path, exercise);
    open(path, true);
    keep_picture_small(state, state.aimed_size);
  }
  Settings settings = exercise.settings();
  settings.own = state.settings.own;
  state.adopt(settings);
  state.lab.exercise = &exercise;
}

void Workbench::start_over() {
  const ui::Lab& lab = state_->lab;
  if (lab.exercise == nullptr || lab.text == lab.exercise->starter()) return;
  state_->notices.remark("What you had is kept as " + rescue(lab.file, typed()));
  take(lab.file, save_kernel(lab.file, {std::string(lab.exercise->starter()), saved_.crlf, {}}));
  run();
}

void Workbench::take(const std::string& path, KernelFile file) {
  ui::Lab& lab = state_->lab;
  if (lab.text != file.text) {
    lab.replaced = true;
    lab.history.note({lab.text, lab.cursor, lab.anchor}, {file.text});
    lab.cursor = lab.anchor = 0;
    holds_typing_ = false;
  }
  lab.file = path;
  lab.file_problem.clear();
  lab.text = seen_ = file.text;
  lab.editable = fits_editor(file.text);
  lab.unsaved = false;
  typed_.reset();
  saved_ = std::move(file);
  watcher_.watch(path, saved_.stamp);
}

void Workbench::reload() {
  ui::Lab& lab = state_->lab;
  KernelFile file;
  try {
    file = load_kernel(lab.file);
  } catch (const Error& error) {
    lab.file_problem = error.what();
    return;
  }
  if (holds_typing_ && lab.text != file.text) {
    state_->notices.lasting_error(
        "Another program has changed the kernel's file. What you had typed here is kept as " +
        rescue(lab.file, typed()));
  }
  take(lab.file, std::move(file));
  if (!lab.unagreed && !lab.watches_result()) run();
}

void Workbench::save() {
  const ui::Lab& lab = state_->lab;
  typed_.reset();
  if (lab.file.empty() || (lab.text == saved_.text && saved_.stamp)) return;
  const std::optional<Stamp> stamp = stamp_of(lab.file);
  if (stamp && stamp != saved_.stamp) reload();
  if (lab.text == saved_.text && saved_.stamp) return;
  try {
    if (stamp && stamp != saved_.stamp) throw Error(lab.file_problem);
    take(lab.file, save_kernel(lab.file, typed()));
  } catch (const Error& error) {
    const std::string path = rescue(lab.file, typed());
    state_->notices.lasting_error(fmt::format("{}. Your kernel is now {}", error.what(), path));
    take(path, {lab.text, saved_.crlf, stamp_of(path)});
  }
}

void Workbench::run() {
  wanted_ = state_->lab.text;
  owes_build_ = true;
  ++editions_;
  state_->lab.unrun = false;
  state_->settings.own = true;
}

Background::Work Workbench::build() {
  owes_build_ = false;
  if (!process_) process_ = std::make_shared<KernelProcess>(choice_);
  const KernelText source{wanted_, fs::path(state_->lab.file).parent_path(), editions_};
  return [this, source, process = process_](const std::stop_token& stop) -> Background::Finish {
    std::optional<UserKernel> made;
    std::vector<Diagnostic> diagnostics;
    try {
      made = UserKernel::compile(process, source, stop);
      if (!made) return [] {};
      diagnostics = made->build.diagnostics;
    } catch (const Error& error) {
      diagnostics = {{0, true, error.what()}};
    }
    return [this, made, diagnostics, edition = source.edition] {
      if (edition != editions_) return;
      ui::Lab& lab = state_->lab;
      lab.diagnostics = diagnostics;
      if (!made || !made->build.ok()) return;
      kernel_ = std::make_shared<const UserKernel>(*made);
      lab.build = made->build;
      lab.edition = edition;
    };
  };
}

}  // namespace gridlens

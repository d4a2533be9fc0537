#include "app/lab/workbench.hpp"

#include <glib.h>

#include "app/lab/rung_source.hpp"
#include "gpu/core/teaching.hpp"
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

void begin_with_starter(const std::string& path, std::string_view starter) {
  if (!stamp_of(path)) save_text(path, starter);
}

/// The simulator would take seconds over a photograph.
void keep_picture_small(ViewerState& state, Size size) {
  if (state.view.backend == BackendChoice::kCuda || size.area() <= 2 * ui::kLabSize.area()) return;
  state.commands.push(command::ScalePicture{ui::kLabSize});
  state.notices.remark(
      fmt::format("The picture is scaled to {} for the simulator.", ui::by(ui::kLabSize)));
}

std::optional<std::string> file_with_main(const std::vector<std::string>& files) {
  const auto found = std::ranges::find_if(
      files, [](const std::string& name) { return has_main(load_kernel(name).text); });
  return found == files.end() ? std::nullopt : std::optional(*found);
}

}  // namespace

void Workbench::open_first(const Job& job, const ViewOptions& options) {
  ViewerState& state = *state_;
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
    begin_with_starter(path, job.exercise->starter());
    if (!job.size) keep_picture_small(state, state.results.aimed_size);
  }
  if (path.empty() && !lab.watches_result()) return;
  const Look look = state.view.look;
  state.view.show(Tab::kLab);
  if (!path.empty()) {
    state.commands.take<command::OpenKernel>();
    const bool named_alone = job.source.empty() && job.exercise == nullptr;
    std::vector<std::string> files;
    std::ranges::copy_if(job.inputs, std::back_inserter(files), names_a_kernel);
    if (named_alone) path = file_with_main(files).value_or(path);
    std::erase(files, path);
    for (const std::string& name : files) {
      other_files_.push_back(fs::absolute(name).lexically_normal());
    }
    if (const auto set = state.commands.take<command::OpenHomework>()) lab.homework = set->homework;
    const As as = named_alone && !lab.homework ? As::kProgramIfWhole : As::kKernel;
    open(path, lab.has_answer_kernel() ? As::kUnagreedKernel : as, job.kernel);
  }
  if (options.tab || options.workspace || options.overlays == Overlays{false, false}) {
    state.view.look = look;
  }
}

void Workbench::advance() {
  ViewerState& state = *state_;
  const ui::Lab& lab = state.lab;
  if (lab.text != seen_) {
    seen_ = lab.text;
    holds_typing_ = true;
    if (!typed_) typed_.emplace();
  }
  state_->results.lab.unsaved = lab.text != saved_.text;
  state_->results.lab.unrun = lab.text != wanted_;
  if (state_->results.lab.file.empty() || lab.watches_result() || state.results.lab.program) {
    state.document.settings.own = false;
  }
  serve_commands();
  program_.advance();
  if (watcher_.take_change()) reload();
  if (typed_ && typed_->milliseconds() > kUnsavedMs) save();

  const BackendChoice choice =
      state.view.backend == BackendChoice::kCuda ? BackendChoice::kAuto : BackendChoice::kSim;
  if (std::exchange(choice_, choice) != choice && process_) {
    process_.reset();
    owes_build_ = !state_->results.lab.unagreed && !state_->results.lab.program;
    ++editions_;
  }
  builds_.follow(!state_->results.lab.unagreed && building(), editions_, [&] { return build(); });
  state_->results.lab.building = building();
}

void Workbench::serve_commands() {
  ui::Lab& lab = state_->lab;
  ui::LabResults& reported = state_->results.lab;
  using namespace command;
  const auto open_kernel = [&](const OpenKernel& wanted) {
    const std::string path = fs::absolute(wanted.path).lexically_normal();
    const bool running = path == reported.file && !reported.unagreed;
    const As from_scene = running ? As::kKernel : As::kUnagreedKernel;
    if (path != reported.file) other_files_.clear();
    open(path, wanted.from_scene ? from_scene : As::kProgramIfWhole);
    if (!running) {
      lab.exercise = nullptr;
      lab.homework.reset();
    }
    lab.result_file.clear();
  };
  const auto save_as = [&](const SaveKernel& wanted) {
    take(wanted.path, save_kernel(wanted.path, typed()));
    state_->notices.remark("Saved " + wanted.path);
  };
  const auto run_kernel = [&](RunKernel) {
    if (reported.file.empty()) return;
    reported.unagreed = false;
    lab.result_file.clear();
    if (!stamp_of(reported.file)) saved_ = {};  // It is written again.
    save();
    run();
  };
  while (state_->commands.serve_next<OpenKernel, OpenHomework, OpenExercise, StartOver, SaveKernel,
                                     RunKernel, StopProgram, OpenRung>(
      open_kernel, [&](const OpenHomework& wanted) { open_homework(wanted); },
      [&](OpenExercise wanted) { open_exercise(*wanted.exercise); },
      [&](StartOver) { start_over(); }, save_as, run_kernel, [&](StopProgram) { program_.stop(); },
      [&](OpenRung) { open_rung(); })) {
  }
}

void Workbench::open(const std::string& path, As as, const KernelFlags& flags) {
  const bool agreed = as != As::kUnagreedKernel;
  ui::Lab& lab = state_->lab;
  save();
  const std::string whole = fs::absolute(path).lexically_normal();
  const bool other = whole != state_->results.lab.file;
  take(whole, load_kernel(path));
  state_->results.lab.unagreed = !agreed;
  state_->document.settings.own = true;
  lab.as_program = as == As::kProgramIfWhole;
  if (other) {
    lab.flags = flags;
    lab.arguments.clear();
    state_->program = {};
    program_.forget();
    builds_.forget();
    owes_build_ = false;
    kernel_.reset();
    state_->results.lab.build.reset();
    state_->results.lab.diagnostics.clear();
    lab.history = {};
    holds_typing_ = false;
  }
  if (other || !agreed) state_->view.show(Tab::kLab);
  if (agreed) run();
}

void Workbench::open_exercise(const Exercise& exercise) {
  ViewerState& state = *state_;
  const std::string path = lab_folder() / fmt::format("{}.cu", exercise.name);
  if (const auto size = state.lab.way_back(state.results.source)) {
    state.commands.push(command::ScalePicture{*size});
  }
  if (!state.lab.watches_result()) {
    begin_with_starter(path, exercise.starter());
    open(path, As::kKernel);
    keep_picture_small(state, state.results.aimed_size);
  }
  Settings settings = exercise.settings();
  settings.own = state.document.settings.own;
  state.adopt(settings);
  state.lab.exercise = &exercise;
  state.lab.homework.reset();
}

void Workbench::open_homework(const command::OpenHomework& wanted) {
  ViewerState& state = *state_;
  const std::string path =
      lab_folder() / fmt::format("assignment-{}.cu", fs::path(wanted.scene).stem().string());
  begin_with_starter(path, wanted.homework->starter);
  other_files_.clear();
  open(path, As::kUnagreedKernel);
  state.lab.result_file.clear();
  state.lab.exercise = nullptr;
  state.lab.homework = wanted.homework;
  keep_picture_small(state, state.results.aimed_size);
}

void Workbench::open_rung() {
  ViewerState& state = *state_;
  const Pass& studied = state.studied();
  if (!studied.teaching() || studied.runs_user_kernel()) return;
  // The Lab runs one kernel, so its step alone says what is right.
  Settings settings = state.results.shown;
  int number = 0;
  settings.steps.edit_each(
      [&](Step& step) { step.on = step.active() && number++ == studied.step; });
  const Plan plan = plan_for_gpu(settings, {{320, 200}}, kH100);
  const std::string name =
      fmt::format("{}-{}.cu", studied.filter->name, studied.filter->kernel_name(studied.kernel));
  const std::string path = save_kernel_beside(
      lab_folder() / name, {rung_source(plan, plan.teaching_pass({})), false, {}});
  state.adopt(settings);
  state.lab.exercise = nullptr;
  state.lab.homework.reset();
  state.lab.result_file.clear();
  other_files_.clear();
  open(path, As::kProgramIfWhole);
  keep_picture_small(state, state.results.aimed_size);
}

void Workbench::start_over() {
  const ui::Lab& lab = state_->lab;
  if (lab.starter().empty() || lab.text == lab.starter()) return;
  state_->notices.remark("What you had is kept as " + rescue(state_->results.lab.file, typed()));
  take(state_->results.lab.file,
       save_kernel(state_->results.lab.file, {std::string(lab.starter()), saved_.crlf, {}}));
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
  state_->results.lab.file = path;
  state_->results.lab.file_problem.clear();
  lab.text = seen_ = file.text;
  state_->results.lab.editable = fits_editor(file.text);
  state_->results.lab.unsaved = false;
  typed_.reset();
  saved_ = std::move(file);
  watcher_.watch(path, saved_.stamp);
}

void Workbench::reload() {
  const ui::Lab& lab = state_->lab;
  KernelFile file;
  try {
    file = load_kernel(state_->results.lab.file);
  } catch (const Error& error) {
    state_->results.lab.file_problem = error.what();
    return;
  }
  if (holds_typing_ && lab.text != file.text) {
    state_->notices.lasting_error(
        "Another program has changed the kernel's file. What you had typed here is kept as " +
        rescue(state_->results.lab.file, typed()));
  }
  take(state_->results.lab.file, std::move(file));
  if (!state_->results.lab.unagreed && !lab.watches_result()) run();
}

void Workbench::save() {
  const ui::Lab& lab = state_->lab;
  typed_.reset();
  if (state_->results.lab.file.empty() || (lab.text == saved_.text && saved_.stamp)) return;
  const std::optional<Stamp> stamp = stamp_of(state_->results.lab.file);
  if (stamp && stamp != saved_.stamp) reload();
  if (lab.text == saved_.text && saved_.stamp) return;
  try {
    if (stamp && stamp != saved_.stamp) throw Error(state_->results.lab.file_problem);
    take(state_->results.lab.file, save_kernel(state_->results.lab.file, typed()));
  } catch (const Error& error) {
    const std::string path = rescue(state_->results.lab.file, typed());
    state_->notices.lasting_error(fmt::format("{}. Your kernel is now {}", error.what(), path));
    take(path, {lab.text, saved_.crlf, stamp_of(path)});
  }
}

void Workbench::run() {
  const ui::Lab& lab = state_->lab;
  ui::LabResults& reported = state_->results.lab;
  wanted_ = lab.text;
  ++editions_;
  reported.unrun = false;
  reported.kernels = kernels_in(wanted_);
  reported.has_main = has_main(wanted_);
  owes_build_ = !(reported.has_main && lab.as_program);
  state_->document.settings.own = owes_build_;
  if (owes_build_) {
    program_.forget();
    return;
  }
  builds_.forget();
  program_.start(reported.file, other_files_, lab.arguments, lab.program_limit);
}

Background::Work Workbench::build() {
  owes_build_ = false;
  if (!process_) process_ = std::make_shared<KernelProcess>(choice_);
  KernelFlags flags = state_->lab.flags;
  if (state_->lab.has_answer_kernel()) flags.array = ArrayTask::kNone;
  if (const Exercise* const exercise = state_->lab.exercise_in_force()) {
    flags.array = exercise->array;
  }
  const KernelText source{wanted_, fs::path(state_->results.lab.file).parent_path(), editions_,
                          flags};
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
      state_->results.lab.diagnostics = diagnostics;
      if (made && made->build.ok()) take_build(*made, edition);
    };
  };
}

void Workbench::take_build(const UserKernel& made, u64 edition) {
  ui::LabResults& reported = state_->results.lab;
  // A block that the file names is taken up once, and can then be changed.
  if (const auto block = made.build.flags.block;
      block && (!kernel_ || kernel_->build.flags.block != block)) {
    state_->document.settings.block = *block;
  }
  kernel_ = std::make_shared<const UserKernel>(made);
  reported.build = made.build;
  reported.built_text = made.source.text;
  reported.edition = edition;
}

}  // namespace gridlens

#include "app/lab/lab_checker.hpp"

#include "app/backends.hpp"
#include "app/lab/diagnosis/diagnosis.hpp"
#include "app/lab/result_file.hpp"
#include "app/lab/tracer.hpp"
#include "app/lab/trials.hpp"
#include "gpu/backends/cpu/cpu.hpp"
#include "gpu/core/teaching.hpp"

namespace gridlens {
namespace {

using ui::LabView;

std::shared_ptr<const Pyramid> pyramid_of(std::shared_ptr<const Image> image) {
  const auto pyramid = std::make_shared<Pyramid>();
  pyramid->lent = std::move(image);
  halve(*pyramid, false);
  return pyramid;
}

struct Findings {
  std::optional<Verdict> verdict;
  std::shared_ptr<const Pyramid> stand_in, marks;
};

Findings find(const Submission& submission, bool judged, LabView view, const Unwritten& unwritten,
              const std::stop_token& stop) {
  Findings found;
  if (judged) found.verdict = diagnose(submission, stop);
  if (found.verdict && view == LabView::kRight) {
    found.stand_in = pyramid_of(found.verdict->right);
    return found;
  }
  if (submission.from_file) found.stand_in = pyramid_of(submission.result);
  if (found.verdict && found.verdict->distance && view == LabView::kDifference) {
    found.marks =
        pyramid_of(std::make_shared<const Image>(difference_map(submission, *found.verdict)));
  } else if (unwritten.written) {
    found.marks = pyramid_of(std::make_shared<const Image>(unwritten.marked(*submission.result)));
  }
  return found;
}

void take_answer(AnswerKernel* answer, Submission& submission, const std::stop_token& stop) {
  if (answer == nullptr) return;
  submission.right = answer->result(submission.source, submission.settings, stop);
}

std::shared_ptr<AnswerKernel> answer_of(const Homework* homework, const ui::State& state) {
  if (homework == nullptr) return nullptr;
  const bool gpu = state.view.backend == BackendChoice::kCuda;
  return std::make_shared<AnswerKernel>(KernelText{homework->answer, {}, 0, {}},
                                        gpu ? BackendChoice::kAuto : BackendChoice::kSim,
                                        state.lab.time_limit);
}

}  // namespace

LabChecker::Subject LabChecker::wanted() {
  const ui::State& state = *state_;
  const ui::Lab& lab = state.lab;
  const bool in_sight = state.shows(Tab::kLab);
  const std::string file = in_sight ? lab.result_file : "";
  if (file != subject_.file) watcher_.watch(file, stamp_of(file));
  if (watcher_.take_change()) ++file_changes_;
  if (!state.results.shown.own && file.empty()) return {};
  const auto answered =
      lab.has_answer_kernel() && !state.results.lab.unagreed ? lab.homework : nullptr;
  const bool has_answer =
      lab.has_answer_kernel()
          ? answered != nullptr
          : state.results.shown.filters() || (file.empty() && state.results.lab.makes_array());
  const bool judged = in_sight && (!file.empty() || (!state_->results.lab.fault && has_answer));
  const Exercise* const exercise = lab.exercise_in_force();
  const bool set = exercise != nullptr && exercise->is_set_by(state.results.shown);
  return {state.results.revision,
          state.results.shown.own,
          judged,
          file,
          file_changes_,
          lab.tolerance,
          lab.view,
          set ? exercise : nullptr,
          in_sight,
          answered};
}

void LabChecker::forget() {
  state_->results.lab.verdict.reset();
  state_->results.lab.result_problem.clear();
  state_->results.lab.outcome = {};
  state_->results.lab.study.reset();
  state_->results.lab.trials.reset();
  state_->results.lab.rivals.reset();
}

void LabChecker::turn_to(const Subject& subject) {
  if (!subject.judged || subject.file != subject_.file) forget();
  if (subject.revision != subject_.revision) {
    images_->marks.show(nullptr, false);
    images_->stand_in.show(nullptr, false);
  }
  if (subject.answered != subject_.answered) answer_ = answer_of(subject.answered.get(), *state_);
  subject_ = subject;
  step_ = subject.revision > 0 ? Step::kVerdict : Step::kDone;
}

void LabChecker::advance(const std::shared_ptr<const Image>& source,
                         const std::shared_ptr<const UserKernel>& kernel) {
  ViewerState& state = *state_;
  const Subject subject = wanted();
  const bool changed = subject != subject_;
  if (changed) turn_to(subject);
  // What the user waits for goes first.
  const bool in_the_way =
      !state.results.up_to_date || state.results.lab.building || state.results.device_taken;
  if (changed) latest_.forget();
  if (step_ != Step::kVerdict && !kernel) step_ = Step::kDone;
  const Step step = step_;
  const auto next_work = [&] {
    if (step == Step::kVerdict) return judge(source);
    if (step == Step::kStudy) return study(source, *kernel);
    return step == Step::kTrials ? try_sizes(*kernel) : time_ours(source);
  };
  try {
    latest_.follow(step == Step::kVerdict || (step != Step::kDone && !in_the_way), {subject, step},
                   next_work, std::chrono::milliseconds(step == Step::kVerdict ? 4 : 0));
  } catch (...) {
    step_ = Step::kDone;
    throw;
  }
  state.results.lab.checking = latest_.busy() || (step_ != step && step_ != Step::kDone);
}

Background::Work LabChecker::judge(const std::shared_ptr<const Image>& source) {
  const ui::State& state = *state_;
  const RunNotes none{};
  const RunNotes& notes = subject_.kernel ? state.results.lab.notes : none;
  const Unwritten& unwritten = notes.unwritten;
  Submission submission{source, state.results.shown, {}, subject_.tolerance, unwritten.written};
  submission.array = notes.array;
  if (const auto& shown = images_->result.pyramid()) submission.result = {shown, &shown->level(0)};
  return [this, submission, unwritten, answer = subject_.judged ? answer_ : nullptr,
          subject = subject_](const std::stop_token& stop) mutable -> Background::Finish {
    Findings found;
    std::string problem;
    try {
      if (!subject.file.empty()) load_result(subject.file, submission);
      take_answer(answer.get(), submission, stop);
      if (submission.result && !stop.stop_requested()) {
        found = find(submission, subject.judged, subject.view, unwritten, stop);
      }
    } catch (const Error& error) {
      problem = error.what();
    }
    return [this, found, problem] {
      state_->results.lab.verdict = found.verdict;
      state_->results.lab.result_problem = problem;
      images_->stand_in.show(found.stand_in, false);
      images_->marks.show(found.marks, false);
      ui::LabResults& lab = state_->results.lab;
      lab.outcome = found.verdict
                        ? judged({}, *found.verdict, subject_.kernel ? lab.notes : RunNotes{})
                        : TrialResult{};
      if (!lab.outcome.passed()) lab.trials.reset();
      step_ = subject_.kernel && subject_.in_sight && !lab.fault ? Step::kStudy : Step::kDone;
    };
  };
}

Background::Work LabChecker::study(const std::shared_ptr<const Image>& source,
                                   const UserKernel& kernel) {
  return [this, source, kernel,
          settings = state_->results.shown](const std::stop_token& stop) -> Background::Finish {
    UserBackend backend(kernel);
    backend.load(source);
    try {
      return
          [this, found = backend.study(backend.plan(settings), {}, stop).value_or(KernelStudy{})] {
            ui::LabResults& lab = state_->results.lab;
            lab.study = found;
            add_warnings(lab.notes.warnings, found.warnings);
            if (lab.verdict) lab.outcome = judged({}, *lab.verdict, lab.notes);
            if (!lab.outcome.passed()) lab.trials.reset();
            step_ = lab.verdict && lab.outcome.passed() ? Step::kTrials : Step::kRivals;
          };
    } catch (const KernelFault& fault) {
      return [this, fault] {
        state_->results.lab.outcome = faulted({}, fault);
        state_->results.lab.trials.reset();
        step_ = Step::kDone;
      };
    }
  };
}

Background::Work LabChecker::try_sizes(const UserKernel& kernel) {
  return [this, kernel = kernel.within(state_->lab.time_limit), settings = state_->results.shown,
          criteria = Criteria{subject_.exercise, subject_.tolerance, answer_}](
             const std::stop_token& stop) {
    const Trials trials = try_kernel(kernel, settings, criteria, stop);
    return [this, trials] {
      state_->results.lab.trials = trials;
      add_warnings(state_->results.lab.notes.warnings, trials.warnings());
      step_ = Step::kRivals;
    };
  };
}

Background::Work LabChecker::time_ours(const std::shared_ptr<const Image>& source) {
  return [this, source, settings = state_->results.shown,
          gpu = state_->results.device.gpu.has_value()](const std::stop_token& stop) {
    // The simulator's times say little, so without a GPU it is the counts that are compared.
    ui::Rivals rivals =
        gpu && settings.filters() ? time_rivals(source, settings, true, stop) : ui::Rivals{};
    const Plan naive = plan_for_gpu(settings.tuned().untuned(), {source->size()}, kH100);
    rivals.naive_traffic = Tracer{naive, 0, settings.steps, source}.whole_plan(stop);
    return [this, rivals] {
      state_->results.lab.rivals = rivals;
      step_ = Step::kDone;
    };
  };
}

}  // namespace gridlens

#include "app/lab/trials.hpp"

#include "app/lab/diagnosis/diagnosis.hpp"
#include "app/lab/technique.hpp"
#include "gpu/core/teaching.hpp"

namespace gridlens {
namespace {

/// Nothing if it is cancelled.
std::optional<TrialResult> run_trial(UserBackend& backend, const Trial& trial,
                                     const Criteria& criteria, const std::stop_token& stop) {
  Image picture = trial.picture();
  // A kernel that is given no alpha cannot keep it.
  if (backend.kernel().build.binding.in_layout().channels() < 4) picture(0, 0).a = 255;
  const auto source = std::make_shared<const Image>(std::move(picture));
  const auto result = std::make_shared<Image>();
  backend.load(source);
  try {
    if (!backend.run_checked(backend.plan(trial.settings), stop, *result)) return std::nullopt;
    Submission submission{source, for_user_kernel(trial.settings), result, criteria.tolerance,
                          backend.notes().unwritten.written};
    submission.array = backend.notes().array;
    if (criteria.answer) submission.right = criteria.answer->result(source, trial.settings, stop);
    if (stop.stop_requested()) return std::nullopt;
    return judged(trial, diagnose(submission), backend.notes());
  } catch (const KernelFault& fault) {
    return faulted(trial, fault);
  }
}

void blame_block(TrialResult& result, Size usual) {
  // A kernel's launch bounds may rule a block out.
  if (std::exchange(result.fault, {}) == Fault::kLaunch) return;
  result.cause = Cause::kBlockShape;
  result.sentence += fmt::format(
      ". Take the block's sides from blockDim.x and blockDim.y, or tie the kernel to its "
      "block with the line // gridlens: --block {}x{}",
      usual.width, usual.height);
}

}  // namespace

TrialResult faulted(const Trial& trial, const KernelFault& fault) {
  return {trial, {}, fault.kind, fault.line, fault.what()};
}

TrialResult judged(const Trial& trial, const Verdict& verdict, const RunNotes& notes) {
  const bool vague = verdict.cause == Cause::kUnknown || verdict.cause == Cause::kWrongBorder ||
                     verdict.cause == Cause::kWrongHalo || verdict.arrays;
  if (const Diagnostic* const race = find_fault(notes.warnings, Fault::kRace);
      race != nullptr && (verdict.match() || vague)) {
    return {trial, Cause::kRace, {}, race->line, race->text};
  }
  const bool by_index =
      verdict.cause == Cause::kSwappedAxes || verdict.cause == Cause::kFlooredGrid;
  if (const Diagnostic* const read = find_fault(notes.warnings, Fault::kUninitialised);
      read != nullptr && !verdict.match() && !by_index) {
    return {trial, Cause::kUninitialised, {}, read->line, read->text};
  }
  TrialResult result{trial, verdict.cause, {}, 0, verdict.sentence, notes.warnings};
  if (verdict.cause == Cause::kUnknown && notes.unwritten.written) {
    result.sentence += "; " + notes.unwritten.sentence();
    if (8 * notes.unwritten.wholly >= notes.unwritten.written->size().area() &&
        !trial.other_block) {
      result.sentence += ". A kernel that is made for one size of tile needs --block or --covers";
    }
  }
  return result;
}

Trials try_kernel(const UserKernel& kernel, const Settings& settings, const Criteria& criteria,
                  const std::stop_token& stop) {
  const Exercise* const exercise = criteria.exercise;
  UserBackend backend(kernel);
  // A kernel with a radius of its own is held to the one that it is right for.
  const Binding& binding = kernel.build.binding;
  const auto takes_means = [](const Step& step) { return step.traits().user_radius.has_value(); };
  std::vector<Trial> planned = awkward_trials(
      settings, exercise != nullptr &&
                    (binding.takes_radius() || settings.steps.find_if(takes_means) == nullptr));
  // A grid that is given outright need not cover a larger picture than the user's.
  if (kernel.build.flags.grid) {
    std::erase_if(planned, [](const Trial& trial) { return trial.size.area() > 64; });
  }
  if (!kernel.build.fixes_block()) {
    std::ranges::copy(block_trials(settings, binding.grid.linear), std::back_inserter(planned));
  }

  Trials trials;
  for (const Trial& trial : planned) {
    std::optional<TrialResult> result = run_trial(backend, trial, criteria, stop);
    if (!result) return trials;
    if (trial.other_block && !result->passed()) blame_block(*result, settings.block);
    trials.results.push_back(*result);
    if (!result->passed()) return trials;
  }
  if (exercise != nullptr) trials.technique = judge_technique(kernel, *exercise, settings, stop);
  return trials;
}

}  // namespace gridlens

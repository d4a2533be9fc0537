// The Lab tab's part of the state.
#pragma once

#include "app/documents/scene.hpp"
#include "gpu/analysis/exercises.hpp"
#include "gpu/analysis/program.hpp"
#include "gpu/analysis/study.hpp"
#include "ui/lab/draft.hpp"
#include "ui/state/findings.hpp"

namespace gridlens::ui {

/// What stands on the canvas while the Lab tab has a verdict.
enum class LabView : u8 { kYours, kRight, kDifference };

/// What the simulator runs in well under a second.
inline constexpr Size kLabSize{640, 426};

/// Seconds for a whole program, beside its compiling.
inline constexpr float kUsualProgramLimit = 30;

/// A whole program's run, as far as it has come.
struct ProgramResults {
  /// The list keeps the first so many.
  static constexpr std::size_t kMostLaunches = 1000;

  bool built = false;
  std::vector<std::shared_ptr<const ProgramLaunch>> launches;
  i64 launch_count = 0;
  std::vector<Diagnostic> diagnostics;  ///< Those in the Lab's own file name none.
  std::string output;                   ///< Its end, if it is long.
  std::string ending;                   ///< Empty while it runs.
  bool succeeded = false;
};

/// What the program reports of the kernel and its file.
struct LabResults {
  /// Of the last run.
  [[nodiscard]] bool makes_array() const { return notes.array.task != ArrayTask::kNone; }

  std::string file;
  std::string file_problem;
  bool editable = true;  ///< Whether the editor could hold the text without changing it.
  bool unsaved = false;
  bool unrun = false;     ///< The text is not what was last compiled.
  bool unagreed = false;  ///< A scene has named the file, and the user has not yet run it.
  bool building = false;
  std::vector<Diagnostic> diagnostics;  ///< Of the last build.
  std::optional<KernelBuild> build;     ///< Of the last that had no errors.
  u64 edition = 0;                      ///< Of the last build that had no errors.
  std::string built_text;               ///< The source of that build.
  std::vector<std::string> kernels;     ///< The file's.
  bool has_main = false;
  std::optional<ProgramResults> program;  ///< Set while the file is run as a whole program.
  u64 swept_edition = 0;
  std::optional<KernelFault> fault;
  RunNotes notes;

  bool checking = false;
  std::optional<Verdict> verdict;
  std::string result_problem;
  TrialResult outcome;  ///< The verdict, with the races and their like that the run has shown.
  std::optional<KernelStudy> study;
  std::optional<Trials> trials;
  std::optional<Rivals> rivals;
};

struct Lab {
  [[nodiscard]] bool watches_result() const { return !result_file.empty(); }
  [[nodiscard]] bool has_answer_kernel() const { return homework && !homework->answer.empty(); }
  /// The chosen one, or the homework's; null if there is none.
  [[nodiscard]] const Exercise* exercise_in_force() const {
    return homework ? homework->exercise : exercise;
  }
  /// Empty with neither an exercise nor homework.
  [[nodiscard]] std::string_view starter() const {
    if (homework) return homework->starter;
    return exercise != nullptr ? exercise->starter() : "";
  }
  /// The size to ask for, while the picture still has that of a failed trial.
  [[nodiscard]] std::optional<Size> way_back(Size picture) const {
    return picture == trial_size ? std::optional(size_before_trial) : std::nullopt;
  }

  // Chosen by the user.
  std::string text;
  const Exercise* exercise = nullptr;
  std::shared_ptr<const Homework> homework;  ///< From a scene, in place of an exercise.
  KernelFlags flags;
  bool as_program = false;  ///< If the file has a main.
  std::string arguments;    ///< For that.
  float program_limit = kUsualProgramLimit;
  float time_limit = kUsualTimeLimit;
  int tolerance = kTolerance;
  LabView view = LabView::kYours;
  std::string result_file;  ///< Another program's, which is checked in place of the kernel's.
  Size trial_size, size_before_trial;  ///< The latter is empty for the picture's own.

  // The editor's own.
  bool replaced = false;  ///< From outside the editor, which is yet to take the text up.
  bool editing = false;
  std::size_t cursor = 0, anchor = 0;
  DraftHistory history;
  int undos_owed = 0;  ///< Negative for redos.
  int wanted_line = 0;
};

}  // namespace gridlens::ui

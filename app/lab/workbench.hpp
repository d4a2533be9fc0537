#pragma once

#include "app/commands/commands.hpp"
#include "app/io/kernel_file.hpp"
#include "app/lab/program_job.hpp"
#include "app/lab/user_kernel.hpp"
#include "app/viewer/background.hpp"
#include "app/viewer/opening/watcher.hpp"
#include "app/viewer/viewer_state.hpp"

namespace gridlens {

/// Keeps the Lab's editor and its file alike, and compiles what is to run. No text is ever dropped:
/// where it cannot go into its own file, it goes into another.
class Workbench {
 public:
  explicit Workbench(ViewerState& state) : state_(&state), program_(state.results.lab.program) {}

  /// What the command line names.
  void open_first(const Job& job, const ViewOptions& options);
  /// Serves its commands, and follows changes of the file. Throws what failed.
  void advance();
  /// Saves what has been typed. Throws if it cannot be saved anywhere.
  void save();

  [[nodiscard]] bool busy() const { return building() || typed_ || program_.busy(); }
  /// The last that compiled; null if the open file has had none.
  [[nodiscard]] const std::shared_ptr<const UserKernel>& kernel() const { return kernel_; }

 private:
  void serve_commands();
  enum class As : u8 { kKernel, kUnagreedKernel, kProgramIfWhole };
  void open(const std::string& path, As as, const KernelFlags& flags = {});
  void open_exercise(const Exercise& exercise);
  void open_homework(const command::OpenHomework& wanted);
  void open_rung();
  void take_build(const UserKernel& made, u64 edition);
  void start_over();
  void take(const std::string& path, KernelFile file);
  void reload();
  void run();
  [[nodiscard]] Background::Work build();
  [[nodiscard]] bool building() const { return builds_.busy() || owes_build_; }
  [[nodiscard]] KernelFile typed() const { return {state_->lab.text, saved_.crlf, {}}; }

  ViewerState* state_;
  KernelFile saved_;
  std::string seen_;                ///< The editor's text in the last frame.
  std::optional<Stopwatch> typed_;  ///< Since the first change that is still to be saved.
  std::string wanted_;              ///< The text that is to run.
  bool holds_typing_ = false;       ///< Which another editor may not have seen.
  bool owes_build_ = false;
  u64 editions_ = 0;  ///< Counts the builds that have been asked for.
  BackendChoice choice_ = BackendChoice::kAuto;
  std::shared_ptr<KernelProcess> process_;
  std::shared_ptr<const UserKernel> kernel_;
  std::vector<std::string> other_files_;  ///< Of a program, as the command line names them.
  ProgramJob program_;
  Watcher watcher_{std::chrono::milliseconds(50)};
  Latest<u64> builds_{0};  ///< By the edition.
};

}  // namespace gridlens

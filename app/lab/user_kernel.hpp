// A user's kernel that has compiled, and the back end that runs it.
#pragma once

#include <stop_token>
#include "app/lab/kernel_process.hpp"
#include "gpu/analysis/exercises.hpp"
#include "ui/state/findings.hpp"

namespace gridlens {

struct UserKernel {
  /// Nothing if it is cancelled. It can be run only if its build has no errors.
  static std::optional<UserKernel> compile(std::shared_ptr<KernelProcess> process,
                                           KernelText source, const std::stop_token& stop);

  [[nodiscard]] UserKernel within(float seconds) const {
    UserKernel limited = *this;
    limited.time_limit = seconds;
    return limited;
  }

  /// The settings for running it, with the block that its file or a flag sets.
  [[nodiscard]] Settings running(Settings settings) const {
    settings.own = true;
    settings.block = build.flags.block.value_or(settings.block);
    return settings;
  }

  std::shared_ptr<KernelProcess> process;
  KernelText source;
  KernelBuild build;
  Device device;
  std::string why;  ///< Why that is the simulator, if it is.
  float time_limit = kUsualTimeLimit;
};

/// Its plans have one pass. A run throws a KernelFault if the kernel fails.
class UserBackend final : public Backend {
 public:
  explicit UserBackend(UserKernel kernel) : kernel_(std::move(kernel)) {}

  [[nodiscard]] const Device& device() const override { return kernel_.device; }
  void load(std::shared_ptr<const Image> source) override {
    source_ = std::move(source);
    described_.reset();
    greyed_.reset();
  }
  [[nodiscard]] Plan plan(const Settings& settings) const override;
  /// It only times the kernel: `result` runs it again.
  std::optional<Report> run(const Plan& plan, const std::stop_token& stop) override;
  const Image& result() override;
  std::optional<Report> run_into(const Plan& plan, const std::stop_token& stop,
                                 Image& result) override;
  Product produce(const Plan& plan) override;
  float time_copy(Format format) override;
  std::vector<float> measure(const Plan& plan) override;
  std::vector<float> measure_copy(Format format) override { return {time_copy(format)}; }
  [[nodiscard]] std::size_t memory_bytes() const override { return result_.capacity(); }

  /// Of the picture that is loaded, which saves looking at its pixels.
  void take_description(const ImageInfo& info) { described_ = info; }
  /// For a file: as `produce`, and then to BC1 if the settings say so.
  Product produce(const Settings& settings);
  /// By the simulator: a sample of the blocks, or one warp's. Nothing if it is cancelled.
  std::optional<KernelStudy> study(const Plan& plan, std::optional<WarpId> warp,
                                   const std::stop_token& stop);
  /// As `run_into`. On a GPU, the notes also get what the simulator finds in a sample.
  bool run_checked(const Plan& plan, const std::stop_token& stop, Image& result);
  /// Of the last run that had a result.
  [[nodiscard]] const RunNotes& notes() const { return notes_; }
  [[nodiscard]] const UserKernel& kernel() const { return kernel_; }

 private:
  std::optional<KernelProcess::Answer> ask(const Plan& plan, KernelProcess::Request request,
                                           const std::stop_token& stop);
  std::optional<Report> launch(const Plan& plan, const std::stop_token& stop, Image* result);

  UserKernel kernel_;
  std::shared_ptr<const Image> source_;
  mutable std::optional<ImageInfo> described_;  ///< Once a plan has needed it.
  /// What a kernel with one channel gets, if the right answer is grey before its own filter.
  mutable std::optional<Settings> greying_;
  std::shared_ptr<const Image> greyed_;
  Plan last_plan_;
  Image result_;
  RunNotes notes_;
};

/// Adds the warnings of lines that have none yet.
void add_warnings(std::vector<Diagnostic>& warnings, const std::vector<Diagnostic>& more);

/// On the GPU or, without one, the naive kernels in the simulator and the tuned ones on the CPU.
ui::Rivals time_rivals(const std::shared_ptr<const Image>& picture, const Settings& settings,
                       bool gpu, const std::stop_token& stop);

}  // namespace gridlens

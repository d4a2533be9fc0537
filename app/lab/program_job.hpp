#pragma once

#include <mutex>

#include "app/lab/channel.hpp"
#include "app/viewer/background.hpp"
#include "ui/lab/lab.hpp"

namespace gridlens {

/// Runs a whole program in a worker process, and keeps the Lab's results up with it.
class ProgramJob {
 public:
  explicit ProgramJob(std::optional<ui::ProgramResults>& results) : results_(&results) {}

  /// It stops any that runs. `others` are more of the program's files. Throws for arguments that
  /// cannot be read.
  void start(const std::filesystem::path& file, const std::vector<std::string>& others,
             const std::string& arguments, float seconds);
  void stop();
  /// Stops it, and takes its results away.
  void forget();
  /// Call it in every frame.
  void advance();
  [[nodiscard]] bool busy() const { return background_.busy(); }

 private:
  void follow(const ProgramOrder& order, float seconds, const std::stop_token& stop);

  std::optional<ui::ProgramResults>* results_;
  std::mutex mutex_;
  std::optional<ui::ProgramResults> latest_;  ///< Until the window has taken it.
  Background background_;
};

}  // namespace gridlens

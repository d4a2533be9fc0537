#pragma once

#include "app/lab/answer_kernel.hpp"
#include "app/viewer/background.hpp"
#include "app/viewer/opening/watcher.hpp"
#include "app/viewer/viewer_state.hpp"
#include "ui/canvas/canvas_image.hpp"

namespace gridlens {

/// The Lab's live check, of the kernel's result or of a watched file: first the verdict and its
/// pictures, then the simulator's study, then the trials, then the built-in kernels' figures.
class LabChecker {
 public:
  LabChecker(ViewerState& state, ui::CanvasImages& images) : state_(&state), images_(&images) {}

  void advance(const std::shared_ptr<const Image>& source,
               const std::shared_ptr<const UserKernel>& kernel);
  [[nodiscard]] bool busy() const { return step_ != Step::kDone || latest_.busy(); }

 private:
  enum class Step : u8 { kVerdict, kStudy, kTrials, kRivals, kDone };

  /// All that the findings depend on.
  struct Subject {
    u64 revision = 0;
    bool kernel = false;  ///< Whether the result on the screen is the kernel's.
    bool judged = false;  ///< Whether a verdict is wanted; marks on unwritten pixels always are.
    std::string file;
    int file_changes = 0;
    int tolerance = 0;
    ui::LabView view = ui::LabView::kYours;
    const Exercise* exercise = nullptr;
    bool in_sight = false;
    std::shared_ptr<const Homework> answered{};  ///< Set if its kernel gives the right answer.
    bool operator==(const Subject&) const = default;
  };

  [[nodiscard]] Subject wanted();
  [[nodiscard]] Background::Work judge(const std::shared_ptr<const Image>& source);
  [[nodiscard]] Background::Work study(const std::shared_ptr<const Image>& source,
                                       const UserKernel& kernel);
  [[nodiscard]] Background::Work try_sizes(const UserKernel& kernel);
  [[nodiscard]] Background::Work time_ours(const std::shared_ptr<const Image>& source);
  void turn_to(const Subject& subject);
  void forget();

  ViewerState* state_;
  ui::CanvasImages* images_;
  Subject subject_;
  std::shared_ptr<AnswerKernel> answer_;
  Step step_ = Step::kDone;
  int file_changes_ = 0;
  Watcher watcher_{std::chrono::milliseconds(100)};
  Latest<std::pair<Subject, Step>> latest_{0};
};

}  // namespace gridlens

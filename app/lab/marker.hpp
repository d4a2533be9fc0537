#pragma once

#include "app/background.hpp"
#include "app/lab/own_kernel.hpp"
#include "app/watcher.hpp"
#include "ui/sheet.hpp"
#include "ui/state.hpp"

namespace gridlens {

/// The Lab's live check, of the kernel's result or of a watched file: first the verdict and its
/// pictures, then the awkward sizes, then the built-in kernels' times.
class Marker {
 public:
  Marker(ui::State& state, ui::Sheets& sheets) : state_(&state), sheets_(&sheets) {}
  Marker(const Marker&) = delete;
  Marker& operator=(const Marker&) = delete;
  ~Marker() { cancel_ = true; }

  void advance(const std::shared_ptr<const Image>& source,
               const std::shared_ptr<const OwnKernel>& kernel);
  [[nodiscard]] bool busy() const { return step_ != Step::kDone || background_.busy(); }

 private:
  enum class Step : u8 { kVerdict, kTrials, kRivals, kDone };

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
    bool operator==(const Subject&) const = default;
  };

  [[nodiscard]] Subject wanted();
  [[nodiscard]] Background::Work judge(const std::shared_ptr<const Image>& source);
  [[nodiscard]] Background::Work try_sizes(const OwnKernel& kernel);
  [[nodiscard]] Background::Work time_ours(const std::shared_ptr<const Image>& source);
  void forget();

  ui::State* state_;
  ui::Sheets* sheets_;
  Subject subject_;
  Step step_ = Step::kDone;
  int file_changes_ = 0;
  Watcher watcher_{std::chrono::milliseconds(100)};
  std::atomic<bool> cancel_ = false;
  Background background_;
};

}  // namespace gridlens

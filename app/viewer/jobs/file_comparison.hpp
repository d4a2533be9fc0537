#pragma once

#include <memory>
#include <string>
#include <tuple>
#include "app/viewer/session.hpp"

namespace gridlens {

/// Loads the file that the result is compared with, and measures how the two differ.
class FileComparison {
 public:
  FileComparison(ViewerState& state, ui::CanvasImages& images) : state_(&state), images_(&images) {}

  /// Throws what failed, which ends the comparison.
  void advance(const Session& session);
  [[nodiscard]] bool busy() const { return loading_.busy() || measuring_.busy(); }

 private:
  void load();
  void measure(const Session& session);

  ViewerState* state_;
  ui::CanvasImages* images_;
  Picture other_;
  Latest<std::string> loading_{0};
  /// By the other picture, the result's revision, and whether a map is wanted.
  Latest<std::tuple<const Image*, u64, bool>> measuring_;
};

}  // namespace gridlens

#pragma once

#include "app/viewer/background.hpp"
#include "app/viewer/opening/preloader.hpp"
#include "app/viewer/opening/watcher.hpp"
#include "app/viewer/viewer_state.hpp"

namespace gridlens {

/// Keeps the list of pictures that the arrow keys go through: the open picture's folder, or the
/// files that were opened together.
class Gallery {
 public:
  explicit Gallery(ViewerState& state) : state_(&state) {}

  /// With a folder, the list follows what is in it.
  void choose(std::vector<std::string> paths, const std::filesystem::path& folder);
  /// The picture that is open now.
  void follow(const Picture& picture);

  /// Neighbours are loaded only while the window is `idle`.
  void advance(bool idle);
  [[nodiscard]] bool busy() const { return listing_.busy(); }

  /// On any thread.
  Picture load(const std::string& name, Progress& progress) {
    return preloader_.load(name, progress);
  }

 private:
  void relist();
  void preload();

  ViewerState* state_;
  Picture open_;
  std::filesystem::path folder_;
  std::vector<std::string> given_;  ///< With no folder, the list in the order in which it came.
  bool by_date_ = false;
  bool list_is_stale_ = false;
  bool neighbours_are_stale_ = false;
  Watcher watcher_;
  Preloader preloader_;
  Background listing_;
};

}  // namespace gridlens

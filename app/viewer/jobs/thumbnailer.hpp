#pragma once

#include "app/io/files.hpp"
#include "app/io/progress.hpp"
#include "app/viewer/background.hpp"
#include "ui/platform/thumbnails.hpp"

namespace gridlens {

/// Makes the thumbnails that the last frame lacked, in the background.
class Thumbnailer {
 public:
  explicit Thumbnailer(ui::Thumbnails& thumbnails);

  /// It starts on more only while the window is `idle`.
  void advance(bool idle);
  [[nodiscard]] bool busy() const { return background_.busy(); }

 private:
  struct Made {
    std::string path;
    std::optional<Stamp> stamp;
    std::shared_ptr<const Image> image;  ///< Null if there can be none.
  };

  Made make(const std::string& path);
  void take(const Made& made);
  void forget_stale();

  ui::Thumbnails* thumbnails_;
  std::map<std::string, std::optional<Stamp>> stamps_;
  std::vector<std::string> checked_;
  std::string first_in_hand_;
  Progress progress_;
  Background background_;
};

}  // namespace gridlens

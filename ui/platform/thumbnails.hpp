#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ui/canvas/transform.hpp"
#include "ui/platform/texture.hpp"

namespace gridlens::ui {

/// Small copies of files' pictures. The interface asks for one by drawing it.
struct Thumbnails {
  /// Fits it into a place of the current window, or else marks the place.
  void draw(const std::string& path, const Rect& place);

  std::vector<std::string> wanted;                     ///< In this frame.
  std::map<std::string, std::optional<Texture>> made;  ///< With no texture, there can be none.
  bool recheck = false;                                ///< Some of the files may have changed.
};

}  // namespace gridlens::ui

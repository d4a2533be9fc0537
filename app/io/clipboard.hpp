// The desktop's clipboard, through xclip: GLFW has only text, and loses that when the window
// closes. These wait for other programs, so they are not for the window's thread.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gridlens {

void copy_png(std::string_view bytes);
void copy_text(std::string_view text);

/// One of the two is set.
struct Pasted {
  std::string picture;             ///< The bytes of a file.
  std::vector<std::string> files;  ///< As a file manager copies them, or as paths in a text.
};

/// Throws an Error if the clipboard holds neither.
Pasted paste();

}  // namespace gridlens

// Texts that GLib allocates.
#pragma once

#include <glib.h>

#include <memory>
#include <string>

namespace gridlens {

struct GlibFree {
  void operator()(char* text) const { g_free(text); }
};
using GlibText = std::unique_ptr<char, GlibFree>;

/// The path that a file: URI names. Any other text stays as it is.
inline std::string without_uri(const std::string& text) {
  const GlibText path(g_filename_from_uri(text.c_str(), nullptr, nullptr));
  return path ? path.get() : text;
}

}  // namespace gridlens

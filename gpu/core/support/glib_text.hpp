// Texts that GLib allocates.
#pragma once

#include <glib.h>

#include <string>

#include "gpu/core/support/owned.hpp"

namespace gridlens {

using GlibText = Owned<char, g_free>;

/// The path that a file: URI names. Any other text stays as it is.
inline std::string without_uri(const std::string& text) {
  const GlibText path(g_filename_from_uri(text.c_str(), nullptr, nullptr));
  return path ? path.get() : text;
}

}  // namespace gridlens

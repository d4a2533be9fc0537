#include "app/io/clipboard.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <array>

#include "app/io/files.hpp"
#include "gpu/core/support/glib_text.hpp"
#include "gpu/core/support/parse.hpp"

namespace gridlens {
namespace {

/// Returns what it printed, or nothing if it failed. A copy leaves it running, to serve the bytes.
std::optional<std::string> xclip(const char* direction, const std::string& target,
                                 std::string_view input = {}) {
  constexpr int kNotFound = 127;
  const Descriptor in = Descriptor::holding(input);
  const Descriptor out = Descriptor::holding({});
  // The program that owns the clipboard may never answer.
  const std::array<const char*, 10> words{"timeout",      "--foreground", "10",        "xclip",
                                          direction,      "-selection",   "clipboard", "-target",
                                          target.c_str(), nullptr};
  GPid child = 0;
  int status = 0;
  constexpr int kFlags =
      G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL;
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): they are bits.
  const auto flags = static_cast<GSpawnFlags>(kFlags);
  if (g_spawn_async_with_fds("/", const_cast<char**>(words.data()), nullptr, flags, nullptr,
                             nullptr, &child, in.get(), out.get(), -1, nullptr) == 0 ||
      waitpid(child, &status, 0) != child || WEXITSTATUS(status) == kNotFound) {
    throw Error("the clipboard needs the program xclip, which is not installed");
  }
  if (status != 0) return std::nullopt;
  return out.empty() ? "" : InputFile(out).all();
}

void copy(const char* target, std::string_view bytes) {
  if (!xclip("-in", target, bytes)) throw Error("the clipboard did not take it");
}

/// Of each line that is a file's path or its file: URI.
std::vector<std::string> files_in(std::string_view text) {
  std::vector<std::string> files;
  for (const std::string& line : split(text, "\n")) {
    const std::string path = without_uri(line);
    if (path.starts_with('/') && stamp_of(path)) files.push_back(path);
  }
  return files;
}

}  // namespace

void copy_png(std::string_view bytes) { copy("image/png", bytes); }
void copy_text(std::string_view text) { copy("UTF8_STRING", text); }

Pasted paste() {
  const std::vector<std::string> offered = split(xclip("-out", "TARGETS").value_or(""), "\n");
  for (const char* const target : {"image/png", "image/tiff", "image/bmp", "image/webp",
                                   "image/jpeg", "image/gif", "text/uri-list", "UTF8_STRING"}) {
    if (std::ranges::count(offered, target) == 0) continue;
    std::string bytes = xclip("-out", target).value_or("");
    if (bytes.empty()) continue;
    if (std::string_view(target).starts_with("image/")) return {std::move(bytes), {}};
    if (auto files = files_in(bytes); !files.empty()) return {{}, std::move(files)};
  }
  throw Error("cannot paste: the clipboard holds no picture, and no file's name");
}

}  // namespace gridlens

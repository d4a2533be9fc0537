#include "app/commands/progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "app/standard_error.hpp"

namespace gridlens {

ProgressBar::ProgressBar(std::size_t files)
    : files_(files), shown_(files > 1 && isatty(STDERR_FILENO) != 0) {
  draw();
}

void ProgressBar::count(bool failed) {
  const std::scoped_lock lock(mutex_);
  ++done_;
  failed_ += failed ? 1 : 0;
  draw();
}

void ProgressBar::say(std::string_view message) {
  const std::scoped_lock lock(mutex_);
  erase();
  tell(message);
  draw();
}

void ProgressBar::erase() const noexcept {
  if (shown_) write_to_stderr("\r\x1B[K");
}

void ProgressBar::draw() const {
  if (!shown_) return;
  constexpr std::size_t kWidth = 30;
  std::string line = fmt::format("\r[{:.<{}}] {} of {}", std::string(kWidth * done_ / files_, '#'),
                                 kWidth, done_, files_);
  if (failed_ > 0) line += fmt::format(", {} failed", failed_);
  if (done_ > 0) {
    const float each = since_start_.milliseconds() / 1000 / static_cast<float>(done_);
    line += fmt::format(", about {:.0f} s left", each * static_cast<float>(files_ - done_));
  }
  write_to_stderr(line + "\x1B[K");
}

}  // namespace gridlens

#include "app/standard_error.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

namespace gridlens {

// A pipe whose reader has gone would end the program, so its signal is held back and dropped.
void write_to_stderr(std::string_view text) noexcept {
  sigset_t broken_pipe;
  sigset_t before;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
  if (std::fwrite(text.data(), 1, text.size(), stderr) < text.size()) {
    constexpr timespec kAtOnce{};
    sigtimedwait(&broken_pipe, nullptr, &kAtOnce);
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void tell(std::string_view message) { write_to_stderr(fmt::format("gridlens: {}\n", message)); }

// They are opened for reading, so that writing to them still fails.
void reserve_standard_streams() {
  int number = 0;
  while ((number = open("/dev/null", O_RDONLY)) >= 0 && number <= STDERR_FILENO) continue;
  close(number);
}

}  // namespace gridlens

#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "tests/support/support.hpp"

namespace gridlens {

using Words = std::vector<std::string>;

/// The gridlens that lies beside the tests.
std::string program();

/// A child process that is ended with the object. `env` sets its variables and its folder.
class Process {
 public:
  explicit Process(Words command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// The exit status, or 128 + a signal.
  int wait();
  void send(int signal) const;
  [[nodiscard]] i64 resident_kib() const;
  [[nodiscard]] std::string out() const { return read_text(logs_ / "out"); }
  [[nodiscard]] std::string err() const { return read_text(logs_ / "err"); }

 private:
  ScratchFolder logs_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

struct Finished {
  int status;
  std::string out;
  std::string err;
};

Finished run(Words command);

Words operator+(Words first, const Words& second);

}  // namespace gridlens

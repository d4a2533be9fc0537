// Ctrl+C, SIGTERM and SIGHUP. They still end the program, but leave no temporary files.
#pragma once

namespace gridlens {

void catch_interrupts();

/// While this lives, an interrupt calls `wake` from another thread, and waits a few seconds for
/// its owner to save what it must.
class InterruptGrace {
 public:
  explicit InterruptGrace(void (*wake)());
  InterruptGrace(const InterruptGrace&) = delete;
  InterruptGrace& operator=(const InterruptGrace&) = delete;
  ~InterruptGrace();

  [[nodiscard]] static bool interrupted();
  /// Ends the program by the signal that came.
  [[noreturn]] static void end();
};

}  // namespace gridlens

#pragma once

#include <sys/types.h>

#include <memory>

#include "app/io/files.hpp"

namespace gridlens {

/// `gridlens lab-worker ARGUMENT`, with a socket to it and a file in memory that both have.
class WorkerProcess {
 public:
  /// For a worker to do what it is told, before it is killed.
  static constexpr int kGraceMs = 250;

  explicit WorkerProcess(const char* argument);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess() { end(); }

  [[nodiscard]] int socket() const { return socket_->get(); }
  [[nodiscard]] const Descriptor& memory() const { return *memory_; }
  /// Waits so long for a message, or for the worker's end.
  [[nodiscard]] bool has_news(int milliseconds) const;
  /// Returns how it has ended: "Killed", or "by itself".
  std::string end();

 private:
  pid_t id_ = 0;
  std::unique_ptr<Descriptor> socket_, memory_;
};

}  // namespace gridlens

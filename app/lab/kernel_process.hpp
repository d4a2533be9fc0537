#pragma once

#include <sys/types.h>

#include <mutex>

#include <stop_token>
#include "app/documents/choices.hpp"
#include "app/lab/channel.hpp"

namespace gridlens {

/// Keeps a worker process for a user's kernel, and starts another whenever that has failed. Any
/// thread may use it, and waits for its turn.
class KernelProcess {
 public:
  explicit KernelProcess(BackendChoice choice);
  KernelProcess(const KernelProcess&) = delete;
  KernelProcess& operator=(const KernelProcess&) = delete;
  ~KernelProcess() { end(); }

  struct Request {
    KernelText source;
    std::optional<UserLaunch> launch;
    std::shared_ptr<const Image> picture;
    float time_limit = kUsualTimeLimit;
    Image* result = nullptr;  ///< Where set, the launch is examined and not only timed.
  };
  struct Answer {
    Reply reply;
    Unwritten unwritten;
  };

  /// Nothing if it is cancelled. Throws a KernelFault, or an Error if the kernel is not to blame.
  std::optional<Answer> ask(const Request& request, const std::stop_token& stop);

 private:
  void start();
  /// Returns the worker's status.
  int end();
  void lay_out(const std::shared_ptr<const Image>& picture, const Exchange& exchange);
  /// Whether a reply has come, or the worker has gone. False if it is cancelled.
  bool await(const Request& request, Pulse& pulse, const std::stop_token& stop);

  BackendChoice choice_;
  std::timed_mutex turn_;
  pid_t id_ = 0;
  std::unique_ptr<Descriptor> socket_, memory_;
  std::weak_ptr<const Image> laid_out_;
  u64 pictures_ = 0;
};

}  // namespace gridlens

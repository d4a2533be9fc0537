#pragma once

#include <mutex>

#include <stop_token>
#include "app/documents/choices.hpp"
#include "app/lab/channel.hpp"
#include "app/lab/worker_process.hpp"

namespace gridlens {

/// Keeps a worker process for a user's kernel, and starts another whenever that has failed. Any
/// thread may use it, and waits for its turn.
class KernelProcess {
 public:
  explicit KernelProcess(BackendChoice choice);

  struct Request {
    KernelText source{};
    std::optional<UserLaunch> launch{};
    std::shared_ptr<const Image> picture{};
    float time_limit = kUsualTimeLimit;
    Order::Wish wish = Order::Wish::kTime;
    Image* result = nullptr;
    std::optional<WarpId> warp{};
  };
  struct Answer {
    Reply reply;
    Unwritten unwritten;
  };

  /// Nothing if it is cancelled. Throws a KernelFault, or an Error if the kernel is not to blame.
  std::optional<Answer> ask(const Request& request, const std::stop_token& stop);

 private:
  void start();
  void lay_out(const std::shared_ptr<const Image>& picture, const Exchange& exchange);
  /// Whether a reply has come, or the worker has gone. False if it is cancelled.
  bool await(const Request& request, Pulse& pulse, const std::stop_token& stop);

  BackendChoice choice_;
  std::timed_mutex turn_;
  std::unique_ptr<WorkerProcess> worker_;
  std::weak_ptr<const Image> laid_out_;
  u64 pictures_ = 0;
};

}  // namespace gridlens

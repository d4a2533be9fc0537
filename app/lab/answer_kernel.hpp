#pragma once

#include <deque>
#include <mutex>

#include "app/lab/user_kernel.hpp"

namespace gridlens {

/// It is the instructor's kernel that has failed, and so no student is to blame.
struct AnswerError : Error {
  using Error::Error;
};

/// An instructor's kernel, whose result is the right answer. Any thread may use it.
class AnswerKernel {
 public:
  AnswerKernel(KernelText source, BackendChoice backend, float time_limit)
      : source_(std::move(source)), backend_(backend), time_limit_(time_limit) {}

  /// The settings give its radius, and the result's size. Null if it is cancelled. It is compiled
  /// when it is first asked. Throws an AnswerError.
  std::shared_ptr<const Image> result(const std::shared_ptr<const Image>& picture,
                                      const Settings& settings, const std::stop_token& stop = {});

 private:
  struct Known {
    std::shared_ptr<const Image> picture;
    Steps steps;
    std::shared_ptr<const Image> result;
  };

  std::shared_ptr<const Image> run(const std::shared_ptr<const Image>& picture, const Steps& steps,
                                   const std::stop_token& stop);

  KernelText source_;
  BackendChoice backend_;
  float time_limit_;
  std::mutex mutex_;
  std::optional<UserKernel> kernel_;
  std::deque<Known> known_;  ///< A class's kernels all meet the same pictures.
};

}  // namespace gridlens

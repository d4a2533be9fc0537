#pragma once

#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "gpu/core/backend.hpp"
#include "gpu/core/pixels/pyramid.hpp"

namespace gridlens {

/// Runs one plan at a time off the window's thread.
class Worker {
 public:
  struct Outcome {
    std::optional<Report> report;  ///< Nothing if it was cancelled.
    float display_ms = 0;          ///< For filling the pyramid, without the passes.
  };

  Worker();
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  /// The back end is the worker's until `finish` has given an outcome, or `abandon` returns.
  /// So is the pyramid, which gets the result; with none, that stays with the back end. One that
  /// has a picture lent to it is only halved.
  void start(Backend& backend, const Plan& plan, Pyramid* pyramid);
  [[nodiscard]] bool busy() const { return busy_; }
  void stop() { stop_run_.request_stop(); }

  /// Waits at most `patience` for the outcome, and throws what the run threw.
  std::optional<Outcome> finish(std::chrono::milliseconds patience);

  /// Cancels any run, waits for it and forgets it.
  void abandon();

 private:
  void serve(const std::stop_token& quit);
  Outcome run();

  bool busy_ = false;  ///< The caller's own view: started, and not yet collected.
  std::stop_source stop_run_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  Backend* backend_ = nullptr;  ///< Set while there is a run to do.
  Plan plan_;
  Pyramid* pyramid_ = nullptr;
  Outcome outcome_;
  std::exception_ptr failure_;

  std::jthread thread_;
};

}  // namespace gridlens

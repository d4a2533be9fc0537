#include "app/viewer/worker.hpp"

#include <utility>

#include "app/backends.hpp"
#include "gpu/backends/cpu/cpu.hpp"
#include "gpu/core/support/stopwatch.hpp"

namespace gridlens {

Worker::Worker() : thread_([this](const std::stop_token& quit) { serve(quit); }) {}

Worker::~Worker() { stop(); }

void Worker::start(Backend& backend, const Plan& plan, Pyramid* pyramid) {
  const std::scoped_lock lock(mutex_);
  busy_ = true;
  if (stop_run_.stop_requested()) stop_run_ = {};  // A new one is an allocation.
  backend_ = &backend;
  plan_ = plan;
  pyramid_ = pyramid;
  changed_.notify_all();
}

std::optional<Worker::Outcome> Worker::finish(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  if (!changed_.wait_for(lock, patience, [&] { return backend_ == nullptr; })) return std::nullopt;
  busy_ = false;
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  return outcome_;
}

void Worker::abandon() {
  stop();
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return backend_ == nullptr; });
  busy_ = false;
  failure_ = nullptr;
}

Worker::Outcome Worker::run() {
  if (pyramid_ == nullptr) return {backend_->run(plan_, stop_run_.get_token())};
  const Stopwatch watch;
  const std::optional<Report> report =
      pyramid_->lent ? Report{} : backend_->run_into(plan_, stop_run_.get_token(), pyramid_->own);
  if (!report) return {};
  halve(*pyramid_, plan_.source().opaque && !plan_.passes().front().runs_user_kernel());
  return {report, watch.milliseconds() - report->total_ms};
}

void Worker::serve(const std::stop_token& quit) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, quit, [&] { return backend_ != nullptr; })) {
    lock.unlock();
    outcome_ = {};
    try {
      outcome_ = run();
    } catch (...) {
      failure_ = std::current_exception();
    }
    lock.lock();
    backend_ = nullptr;
    changed_.notify_all();
  }
}

}  // namespace gridlens

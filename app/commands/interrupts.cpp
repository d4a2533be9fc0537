#include "app/commands/interrupts.hpp"

#include <semaphore.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "gpu/core/support/temporary.hpp"

namespace gridlens {
namespace {

constexpr std::chrono::seconds kGrace{3};

std::atomic<int> caught = 0;
std::atomic<void (*)()> wake_owner = nullptr;
sem_t news;

void on_signal(int number) {
  caught = number;
  sem_post(&news);
}

}  // namespace

void catch_interrupts() {
  sem_init(&news, 0, 0);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    // One that is ignored, as under nohup, stays so.
    if (std::signal(number, on_signal) == SIG_IGN) std::signal(number, SIG_IGN);
  }
  std::thread([] {
    while (sem_wait(&news) != 0) continue;
    if (const auto wake = wake_owner.load()) {
      wake();
      std::this_thread::sleep_for(kGrace);
    }
    InterruptGrace::end();
  }).detach();
}

InterruptGrace::InterruptGrace(void (*wake)()) { wake_owner = wake; }
InterruptGrace::~InterruptGrace() { wake_owner = nullptr; }

bool InterruptGrace::interrupted() { return caught != 0; }

void InterruptGrace::end() {
  Temporary::remove_all();
  std::signal(caught, SIG_DFL);
  std::raise(caught);
  std::_Exit(128 + caught);  // The first process of a container cannot signal itself.
}

}  // namespace gridlens

#include "app/lab/worker_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "app/lab/channel.hpp"

namespace gridlens {

WorkerProcess::WorkerProcess(const char* argument) {
  std::array<int, 2> ends{-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  socket_ = std::make_unique<Descriptor>(ends[0]);
  const Descriptor far_end(ends[1]);
  memory_ = std::make_unique<Descriptor>(memfd_create("gridlens-lab", MFD_CLOEXEC));
  // These are above the numbers that the worker is to find them at.
  const Descriptor socket_copy(fcntl(far_end.get(), F_DUPFD_CLOEXEC, kWorkerMemory + 1));
  const Descriptor memory_copy(fcntl(memory_->get(), F_DUPFD_CLOEXEC, kWorkerMemory + 1));

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, socket_copy.get(), kWorkerSocket);
  posix_spawn_file_actions_adddup2(&files, memory_copy.get(), kWorkerMemory);
  posix_spawn_file_actions_addclosefrom_np(&files, kWorkerMemory + 1);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const std::array<const char*, 4> words{"gridlens", kWorkerCommand, argument, nullptr};
  const int failure = posix_spawn(&id_, "/proc/self/exe", &files, &attributes,
                                  const_cast<char**>(words.data()), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (failure == 0) return;
  throw Error(fmt::format("cannot start a process for the kernel: {}", std::strerror(failure)));
}

bool WorkerProcess::has_news(int milliseconds) const {
  pollfd news{socket(), POLLIN, 0};
  return poll(&news, 1, milliseconds) > 0;
}

std::string WorkerProcess::end() {
  if (id_ == 0) return {};
  // Told so, a worker removes its files and ends. One that is stuck is killed.
  shutdown(socket(), SHUT_WR);
  pollfd gone{socket(), POLLRDHUP, 0};
  poll(&gone, 1, kGraceMs);
  kill(-id_, SIGKILL);
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "by itself";
}

}  // namespace gridlens

#include "tests/support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "gpu/core/support/error.hpp"

namespace gridlens {

std::string program() {
  return std::filesystem::canonical("/proc/self/exe").replace_filename("gridlens");
}

Process::Process(Words command) {
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, (logs_ / "out").c_str(),
                                   O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, (logs_ / "err").c_str(),
                                   O_WRONLY | O_CREAT, 0600);
  const int failure =
      posix_spawnp(&id_, command.at(0).c_str(), &files, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (failure != 0) throw Error("cannot start " + command[0]);
}

Process::~Process() {
  if (!status_) kill(id_, SIGTERM);
  wait();
}

int Process::wait() {
  if (status_) return *status_;
  int status = 0;
  waitpid(id_, &status, 0);
  return status_.emplace(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

void Process::send(int signal) const { kill(id_, signal); }

i64 Process::resident_kib() const {
  const std::string status = read_text("/proc/" + std::to_string(id_) + "/status");
  return std::stoll(status.substr(status.find("VmRSS:") + 6));
}

Finished run(Words command) {
  Process process(std::move(command));
  return {process.wait(), process.out(), process.err()};
}

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace gridlens

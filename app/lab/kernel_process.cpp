#include "app/lab/kernel_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "gpu/core/support/stopwatch.hpp"
#include "ui/widgets/text.hpp"

namespace gridlens {
namespace {

constexpr int kPollMs = 10;
/// For a cancelled run to end by itself, which saves starting a worker.
constexpr float kGraceMs = 250;
/// For all but a launch: starting CUDA, compiling and copying.
constexpr float kPatienceMs = 60'000;

std::string too_slow(const KernelProcess::Request& request, i64 blocks_done) {
  const std::string limit =
      fmt::format("the kernel was stopped at the time limit of {:g} s", request.time_limit);
  const i64 blocks = request.launch.value_or(UserLaunch{}).grid.area();
  if (blocks_done == 0) return limit + ": does each of its loops end?";
  return fmt::format(
      "{}, when the simulator had run {} of its {} blocks: unless one of them has an endless loop, "
      "it needs a smaller picture or a longer limit",
      limit, ui::grouped(blocks_done), ui::grouped(blocks));
}

[[noreturn]] void fail(const Reply& reply) {
  if (!reply.fault) throw Error(reply.failure);
  KernelFault fault(*reply.fault, reply.failure, reply.line);
  fault.printed = reply.printed;
  throw std::move(fault);
}

}  // namespace

KernelProcess::KernelProcess(BackendChoice choice) : choice_(choice) { start(); }

void KernelProcess::start() {
  end();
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
  const std::array<const char*, 4> words{"gridlens", kWorkerCommand,
                                         name_of(choice_, kBackendNames), nullptr};
  const int failure = posix_spawn(&id_, "/proc/self/exe", &files, &attributes,
                                  const_cast<char**>(words.data()), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (failure == 0) return;
  id_ = 0;
  throw Error(fmt::format("cannot start a process for the kernel: {}", std::strerror(failure)));
}

int KernelProcess::end() {
  int status = 0;
  if (id_ != 0) {
    // Told so, a worker removes its files and ends. One that is stuck is killed.
    shutdown(socket_->get(), SHUT_WR);
    pollfd gone{socket_->get(), POLLRDHUP, 0};
    poll(&gone, 1, static_cast<int>(kGraceMs));
    kill(-id_, SIGKILL);
    waitpid(id_, &status, 0);
  }
  id_ = 0;
  laid_out_.reset();
  return status;
}

void KernelProcess::lay_out(const std::shared_ptr<const Image>& picture, const Exchange& exchange) {
  if (laid_out_.lock() == picture) return;
  auto next = exchange.in().begin();
  for (int y = 0; y < picture->height(); ++y) next = std::ranges::copy(picture->row(y), next).out;
  laid_out_ = picture;
  ++pictures_;
}

bool KernelProcess::await(const Request& request, Pulse& pulse, const std::stop_token& stop) {
  Stopwatch since_launch;
  std::optional<Stopwatch> since_cancel;
  for (pollfd socket{socket_->get(), POLLIN, 0}; poll(&socket, 1, kPollMs) <= 0;) {
    if (stop.stop_requested() && !since_cancel) since_cancel.emplace();
    pulse.cancel = since_cancel.has_value();
    if (since_cancel && since_cancel->milliseconds() > kGraceMs) return false;
    const i64 launched = pulse.launched;
    if (launched != 0) since_launch = {};
    if (launched != 0 && static_cast<float>(Pulse::now() - launched) > 1e9F * request.time_limit) {
      throw KernelFault(Fault::kTimeLimit, too_slow(request, pulse.blocks_done));
    }
    if (since_launch.milliseconds() > kPatienceMs) {
      throw KernelFault(Fault::kCompile, "the compiler has not finished within a minute");
    }
  }
  return true;
}

std::optional<KernelProcess::Answer> KernelProcess::ask(const Request& request,
                                                        const std::stop_token& stop) {
  std::unique_lock turn(turn_, std::defer_lock);
  while (!stop.stop_requested() && !turn.try_lock_for(std::chrono::milliseconds(kPollMs))) continue;
  if (stop.stop_requested()) return std::nullopt;
  // One that has gone while it had nothing to do is no fault of this kernel's.
  if (pollfd idle{socket_->get(), POLLIN, 0}; id_ == 0 || poll(&idle, 1, 0) != 0) start();

  const UserLaunch launch = request.launch.value_or(UserLaunch{});
  const Exchange exchange(memory_->get(), launch);
  Pulse& pulse = *std::construct_at(&exchange.pulse());
  if (request.launch) lay_out(request.picture, exchange);
  Answer answer;
  try {
    const int socket = socket_->get();
    send(socket, Order{request.source, request.launch, pictures_, request.result != nullptr});
    if (!await(request, pulse, stop)) {
      start();
      return std::nullopt;
    }
    std::optional<Reply> reply = receive_reply(socket);
    if (!reply) {
      const int status = end();
      throw KernelFault(Fault::kCrash, fmt::format("the kernel's process has ended ({})",
                                                   WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                                                       : "by itself"));
    }
    if (!reply->failure.empty()) fail(*reply);
    answer.reply = *std::move(reply);
  } catch (const Error&) {
    start();  // It is ready by the time that the mistake is mended.
    throw;
  }
  if (pulse.cancel) return std::nullopt;
  if (request.result == nullptr) return answer;

  request.result->reshape(launch.out);
  for (int y = 0; y < launch.out.height; ++y) {
    std::copy_n(exchange.out().begin() + (i64{y} * launch.out.width), launch.out.width,
                request.result->row(y).begin());
  }
  answer.unwritten =
      answer.reply.run.unwritten(answer.reply.device, exchange.written(), launch.out);
  return answer;
}

}  // namespace gridlens

// The process in which a user's kernel or program is compiled and run. It ends at the first fault.
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <thread>

#include "app/commands/commands.hpp"
#include "app/lab/kernel_runner.hpp"
#include "gpu/backends/sim/program/program.hpp"
#include "gpu/core/support/parse.hpp"
#include "gpu/core/support/temporary.hpp"

namespace gridlens {
namespace {

/// However gridlens ends, its kernel and any compiler end with it, and leave no files.
void follow_parent() {
  std::thread([] {
    pollfd socket{kWorkerSocket, POLLRDHUP, 0};
    while (poll(&socket, 1, -1) <= 0) continue;
    std::signal(SIGTERM, SIG_IGN);
    kill(-getpid(), SIGTERM);  // The compiler stops before its folder goes.
    Temporary::remove_all();
    kill(-getpid(), SIGKILL);
  }).detach();
}

/// Takes the place of the standard output, to which a kernel's printf goes.
class Printed {
 public:
  Printed() {
    dup2(file_.get(), STDOUT_FILENO);
    dup2(file_.get(), STDERR_FILENO);
  }

  std::string take() {
    std::fflush(stdout);
    std::string text = file_.empty() ? "" : InputFile(file_).first(kMostPrinted + 1);
    if (text.size() > kMostPrinted) {
      text.resize(std::min(text.rfind('\n', kMostPrinted - 1), kMostPrinted));
      text += "\n(the rest is left out)\n";
    }
    if (ftruncate(file_.get(), 0) == 0) lseek(file_.get(), 0, SEEK_SET);
    return text;
  }

 private:
  Descriptor file_ = Descriptor::holding({});
};

Reply serve(KernelRunner& runner, const Order& order) {
  Reply reply;
  try {
    runner.serve(order, reply);
  } catch (const KernelFault& fault) {
    reply.failure = fault.what();
    reply.fault = fault.kind;
    reply.line = fault.line;
  } catch (const std::bad_alloc&) {
    reply.failure = "there is not enough memory";
  } catch (const std::exception& error) {
    reply.failure = error.what();
  }
  return reply;
}

void serve_kernels(BackendChoice choice) {
  setenv("CUDA_CACHE_DISABLE", "1", 1);  // NVRTC would start the driver for it, and keep no log.
  Printed printed;
  KernelRunner& runner = *new KernelRunner(choice);  // A GPU that has failed cannot be tidied up.
  while (const std::optional<Order> order = receive<Order>(kWorkerSocket)) {
    Reply reply = serve(runner, *order);
    reply.printed = printed.take();
    if (!send(kWorkerSocket, reply) || !reply.failure.empty()) break;
  }
}

void become_program(const ProgramOrder& order) {
  constexpr i64 kBytesToKeep = 256 << 20;
  const auto tell_window = [](ProgramNews news) { send(kWorkerSocket, std::move(news)); };
  dup2(kWorkerMemory, STDOUT_FILENO);
  dup2(kWorkerMemory, STDERR_FILENO);
  dup2(Descriptor::holding({}).get(), STDIN_FILENO);
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  sim::Compiled compiled;
  try {
    std::filesystem::current_path(order.folder);
    compiled = sim::compile_program({.files = order.files, .include_folders = {"."}});
  } catch (const std::exception& error) {
    compiled.diagnostics = {{0, true, error.what()}};
  }
  const bool built = !compiled.library.empty();
  tell_window({.diagnostics = compiled.diagnostics,
               .built = built,
               .status = built ? std::nullopt : std::optional(1)});
  if (!built) return;
  sim::run_program(
      compiled,
      {.arguments = order.arguments,
       .traces = true,
       .bytes_to_keep = kBytesToKeep,
       .on_launch = [&](ProgramLaunch launch) { tell_window({.launches = {std::move(launch)}}); },
       .on_finding = [&](const Diagnostic& found) { tell_window({.diagnostics = {found}}); },
       .on_end = [&](int status) { tell_window({.status = status}); }});
}

}  // namespace

void lab_worker(std::string_view argument) {
  follow_parent();
  if (argument != kProgramWorker) {
    serve_kernels(static_cast<BackendChoice>(parse_choice(argument, kBackendNames)));
  } else if (const auto order = receive<ProgramOrder>(kWorkerSocket)) {
    become_program(*order);
  }
  _exit(0);
}

}  // namespace gridlens

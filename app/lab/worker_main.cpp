// The process in which a user's kernel is compiled and run. It ends at the first fault.
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <future>
#include <thread>

#include "app/commands/commands.hpp"
#include "app/lab/channel.hpp"
#include "gpu/backends/cuda/cuda.hpp"
#include "gpu/backends/sim/sim.hpp"
#include "gpu/core/support/temporary.hpp"
#include "gpu/core/user_kernel/source.hpp"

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

class Server {
 public:
  explicit Server(BackendChoice choice) : choice_(choice) {}

  /// CUDA takes a while to start, so it starts before there is an order.
  void start() {
    if (choice_ == BackendChoice::kAuto || choice_ == BackendChoice::kCuda) {
      try {
        host_ = make_cuda_host();
        return;
      } catch (const GpuError& error) {
        why_ = error.what();
        if (choice_ == BackendChoice::kCuda) return;
      }
    }
    host_ = make_sim_host();
  }

  Reply serve(const Order& order) {
    Reply reply;
    try {
      if (!host_) throw Error("CUDA cannot run: " + why_);
      reply.device = host_->device();
      reply.why = why_;
      reply.build = build(order.source);
      if (order.launch && reply.build.ok()) reply.run = run(order, *order.launch);
    } catch (const KernelFault& fault) {
      reply.failure = fault.what();
      reply.fault = fault.kind;
      reply.line = fault.line;
    } catch (const std::bad_alloc&) {
      reply.failure = "there is not enough memory";
    } catch (const std::exception& error) {
      reply.failure = error.what();
    }
    reply.printed = printed_.take();
    return reply;
  }

 private:
  KernelBuild build(const KernelText& source) {
    if (source == source_) return build_;
    KernelBuild made{refusals(source.text)};
    if (!made.ok()) return made;
    made = host_->device().gpu ? host_->build(source) : build_for_both(source);
    if (made.ok()) {
      std::tie(source_, build_) = std::tie(source, made);
      return made;
    }
    const KernelBuild plainer{screen_source(source.text)};
    return plainer.ok() ? made : plainer;
  }

  /// NVRTC knows the registers, and what a GPU would refuse of what the simulator takes.
  KernelBuild build_for_both(const KernelText& source) {
    auto second = std::async(std::launch::async, [&] { return try_nvrtc(source, kH100); });
    KernelBuild made = host_->build(source);
    const std::optional<KernelBuild> for_gpu = second.get();
    if (!for_gpu || !made.ok()) return made;
    source_.reset();  // The simulator has this one now, whatever NVRTC says.
    made.registers = for_gpu->registers;
    return for_gpu->ok() ? made : *for_gpu;
  }

  UserRun run(const Order& order, const UserLaunch& launch) {
    const Exchange& memory = exchange_.emplace(kWorkerMemory, launch);
    return host_->run(launch,
                      {memory.in(), memory.out(), memory.written(), order.picture, &memory.pulse()},
                      order.examine);
  }

  BackendChoice choice_;
  std::string why_ = "it was asked for";
  Printed printed_;
  std::unique_ptr<KernelHost> host_;
  std::optional<KernelText> source_;
  KernelBuild build_;
  std::optional<Exchange> exchange_;  ///< After a fault, the simulator's threads still use it.
};

}  // namespace

void lab_worker(BackendChoice choice) {
  setenv("LC_ALL", "C", 1);              // The compiler's messages are read.
  setenv("CUDA_CACHE_DISABLE", "1", 1);  // NVRTC would start the driver for it, and keep no log.
  follow_parent();
  Server server(choice);
  server.start();
  while (const std::optional<Order> order = receive_order(kWorkerSocket)) {
    const Reply reply = server.serve(*order);
    if (!send(kWorkerSocket, reply) || !reply.failure.empty()) break;
  }
  _exit(0);
}

}  // namespace gridlens

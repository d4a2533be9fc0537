#include "app/lab/kernel_process.hpp"

#include "gpu/core/support/stopwatch.hpp"
#include "ui/widgets/text.hpp"

namespace gridlens {
namespace {

constexpr int kPollMs = 10;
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
  worker_.reset();
  laid_out_.reset();
  worker_ = std::make_unique<WorkerProcess>(name_of(choice_, kBackendNames));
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
  while (!worker_->has_news(kPollMs)) {
    if (stop.stop_requested() && !since_cancel) since_cancel.emplace();
    pulse.cancel = since_cancel.has_value();
    // A cancelled run that ends by itself saves starting a worker.
    if (since_cancel && since_cancel->milliseconds() > WorkerProcess::kGraceMs) return false;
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
  if (!worker_ || worker_->has_news(0)) start();

  const UserLaunch launch = request.launch.value_or(UserLaunch{});
  const Exchange exchange(worker_->memory().get(), launch);
  Pulse& pulse = *std::construct_at(&exchange.pulse());
  if (request.launch) lay_out(request.picture, exchange);
  Answer answer;
  try {
    const int socket = worker_->socket();
    send(socket, Order{request.source, request.launch, pictures_, request.wish, request.warp});
    if (!await(request, pulse, stop)) {
      start();
      return std::nullopt;
    }
    std::optional<Reply> reply = receive<Reply>(socket);
    if (!reply) {
      throw KernelFault(Fault::kCrash,
                        fmt::format("the kernel's process has ended ({})", worker_->end()));
    }
    if (!reply->failure.empty()) fail(*reply);
    answer.reply = *std::move(reply);
  } catch (const Error&) {
    start();  // It is ready by the time that the mistake is mended.
    throw;
  }
  if (pulse.cancel) return std::nullopt;
  if (request.wish != Order::Wish::kResult) return answer;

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

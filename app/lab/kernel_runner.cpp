#include "app/lab/kernel_runner.hpp"

#include <future>

#include "gpu/backends/cuda/cuda.hpp"
#include "gpu/core/user_kernel/inference.hpp"
#include "gpu/core/user_kernel/source.hpp"

namespace gridlens {
namespace {

constexpr int kColours = 3;

std::span<u8> bytes_of(std::span<Rgba> pixels) {
  return {reinterpret_cast<u8*>(pixels.data()), pixels.size_bytes()};
}

std::string first_error(const KernelBuild& build) {
  return build.ok() ? "" : std::ranges::find_if(build.diagnostics, &Diagnostic::error)->text;
}

/// What a layout without alpha leaves of the result.
void keep_alpha(const Exchange& memory) {
  const bool same_pixels = memory.in().size() == memory.out().size();
  for (std::size_t i = 0; i < memory.out().size(); ++i) {
    Rgba& written = memory.written()[i];
    written.a = written.r | written.g | written.b;
    memory.out()[i].a = static_cast<u8>(written.a * (same_pixels ? memory.in()[i].a : 255));
  }
}

}  // namespace

KernelRunner::KernelRunner(BackendChoice choice) : choice_(choice) {
  if (choice != BackendChoice::kAuto && choice != BackendChoice::kCuda) return;
  try {
    gpu_ = make_cuda_host();
  } catch (const GpuError& error) {
    why_ = error.what();
  }
}

void KernelRunner::serve(const Order& order, Reply& reply) {
  if (!gpu_ && choice_ == BackendChoice::kCuda) throw Error("CUDA cannot run: " + why_);
  reply.device = host().device();
  reply.why = why_;
  if (order.source != source_) {
    source_.reset();
    rehearsed_.clear();
    laid_out_.reset();
    build_ = build(order.source);
    if (build_.ok()) source_ = order.source;
  }
  reply.build = build_;
  if (!order.launch || !build_.ok()) return;
  exchange_.emplace(kWorkerMemory, *order.launch);
  const KernelLaunch launch = build_.binding.launch(*order.launch);
  if (launch.in_place() && launch.in.bytes != launch.out.bytes) {
    throw KernelFault(Fault::kLaunch, "the kernel works in place, and the result has another size",
                      build_.line);
  }
  if (order.wish != Order::Wish::kStudy) {
    reply.run = build_.makes_array() ? run_on_array(order, launch) : run(order, launch);
  } else if (not_simulated_.empty()) {
    reply.study = simulator_.study(launch, lay_out(order, launch, 0), order.warp);
    reply.study.traffic.repeats = runs_by_colour() ? kColours : 1;
  } else {
    reply.study.problem = not_simulated_;
  }
}

KernelBuild KernelRunner::build(const KernelText& source) {
  KernelBuild made;
  try {
    const KernelFlags flags = source.flags.over(KernelFlags::in(source.text));
    const DeviceCode code = device_code(source.text, source.folder, flags.entry);
    made = gpu_ ? build_for_gpu(code) : build_for_simulator(code);
    std::ranges::copy(code.warnings, std::back_inserter(made.diagnostics));
    made.entry = code.entry;
    made.line = code.line;
    made.flags = flags;
    const Probe probe = [&](const KernelLaunch& launch) { return simulator_.probe(launch); };
    if (made.ok()) {
      made.binding =
          infer_binding(code, made.signature, flags, not_simulated_.empty() ? probe : nullptr);
    }
  } catch (const KernelFault& fault) {
    made.diagnostics.push_back({fault.line, true, fault.what()});
  }
  const std::vector<Diagnostic> plainer =
      made.ok() ? std::vector<Diagnostic>() : slips_in(source.text);
  if (!plainer.empty()) made.diagnostics = plainer;
  return made;
}

KernelBuild KernelRunner::build_for_gpu(const DeviceCode& code) {
  auto beside = std::async(std::launch::async, [&] { return simulator_.build(code); });
  KernelBuild made = gpu_->build(code);
  try {
    not_simulated_ = first_error(beside.get());
  } catch (const Error& error) {
    not_simulated_ = error.what();
  }
  return made;
}

/// NVRTC knows the registers, and what a GPU would refuse of what the simulator takes.
KernelBuild KernelRunner::build_for_simulator(const DeviceCode& code) {
  auto beside = std::async(std::launch::async, [&] { return try_nvrtc(code, kH100); });
  KernelBuild made = simulator_.build(code);
  const std::optional<KernelBuild> for_gpu = beside.get();
  if (!for_gpu || !made.ok()) return made;
  made.registers = for_gpu->registers;
  return for_gpu->ok() ? made : *for_gpu;
}

KernelMemory KernelRunner::lay_out(const Order& order, const KernelLaunch& launch, int colour) {
  const Exchange& exchange = this->exchange();
  KernelMemory memory{bytes_of(exchange.in()), bytes_of(exchange.out()),
                      bytes_of(exchange.written()),
                      (order.picture * kColours) + static_cast<u64>(colour), &exchange.pulse()};
  if (build_.makes_array()) {
    if (std::exchange(laid_out_, {{memory.picture, {}}}) !=
        std::pair(memory.picture, PixelLayout{})) {
      const Size size = order.launch.value_or(UserLaunch{}).in;
      in_ = to_elements(array_input(build_.binding.grid.array, exchange.in(), size),
                        build_.binding.input().type);
    }
    memory.in = in_;
  } else if (const PixelLayout layout = build_.binding.in_layout(); layout != PixelLayout{}) {
    if (std::exchange(laid_out_, {{memory.picture, layout}}) != std::pair(memory.picture, layout)) {
      in_.resize(static_cast<std::size_t>(launch.in.bytes));
      layout.pack(exchange.in(), colour, in_);
    }
    memory.in = in_;
  }
  if (build_.makes_array() || build_.binding.out_layout() != PixelLayout{}) {
    out_.resize(static_cast<std::size_t>(launch.out.bytes));
    written_.resize(out_.size());
    memory.out = out_;
    memory.written = written_;
  }
  return memory;
}

/// A fault that reaches a GPU can hang every window on it.
void KernelRunner::rehearse(const KernelLaunch& launch, const KernelMemory& memory) {
  const std::pair key(memory.picture, launch);
  if (!gpu_ || !build_.unguarded || build_.flags.unguarded ||
      std::ranges::count(rehearsed_, key) > 0) {
    return;
  }
  if (!not_simulated_.empty()) {
    throw KernelFault(
        Fault::kLaunch,
        fmt::format(
            "not every access of the kernel can be given a bounds check, and the simulator "
            "cannot try it first ({}). --unguarded runs it anyway, at the risk of hanging the GPU",
            not_simulated_));
  }
  simulator_.run(launch, memory, false);
  if (!memory.pulse->cancel) rehearsed_.push_back(key);
}

const Exchange& KernelRunner::exchange() const {
  return exchange_.value();  // NOLINT(bugprone-unchecked-optional-access): `serve` has made it.
}

bool KernelRunner::runs_by_colour() const {
  return build_.binding.in_layout().channels() == 1 &&
         build_.binding.out_layout().channels() == 1 && !build_.makes_array() &&
         std::ranges::any_of(exchange().in(), [](Rgba p) { return p.r != p.g || p.g != p.b; });
}

UserRun KernelRunner::run_on_array(const Order& order, const KernelLaunch& launch) {
  const KernelMemory memory = lay_out(order, launch, 0);
  rehearse(launch, memory);
  if (memory.pulse->cancel) return {};
  const bool examine = order.wish == Order::Wish::kResult;
  UserRun made = host().run(launch, memory, examine);
  if (!examine) return made;
  const BoundParameter& output = build_.binding.output();
  made.array = {build_.binding.grid.array, output.name,
                from_elements(memory.out, memory.written, output.type), output.type,
                static_cast<int>(launch.block.count())};
  std::ranges::transform(exchange().in(), exchange().out().begin(), [](Rgba pixel) {
    const u8 grey = task_grey(pixel);
    return Rgba{grey, grey, grey, 255};
  });
  std::ranges::fill(exchange().written(), Rgba{1, 1, 1, 1});
  return made;
}

UserRun KernelRunner::run(const Order& order, const KernelLaunch& launch) {
  const Exchange& exchange = this->exchange();
  const PixelLayout layout = build_.binding.out_layout();
  const bool by_colour = runs_by_colour();
  const bool examine = order.wish == Order::Wish::kResult;
  UserRun all;
  for (int colour = 0; colour < (by_colour ? kColours : 1); ++colour) {
    const KernelMemory memory = lay_out(order, launch, colour);
    rehearse(launch, memory);
    if (memory.pulse->cancel) break;
    const UserRun one = host().run(launch, memory, examine);
    all.ms += one.ms;
    if (all.warnings.empty()) all.warnings = one.warnings;
    if (!examine || layout == PixelLayout{}) continue;
    const int end = by_colour ? colour + 1 : kColours;
    layout.unpack(memory.out, colour, end, exchange.out());
    layout.unpack_marks(memory.written, colour, end, exchange.written());
  }
  if (examine && layout.channels() < 4) keep_alpha(exchange);
  return all;
}

}  // namespace gridlens

// Runs a user's kernel on the GPU.
//
// Each new launch is first made with bounds checks, and only then as it was written. That is done
// twice, with other bytes in `out`, which shows what has been written.
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <utility>

#include "gpu/backends/cuda/cuda_backend.hpp"
#include "gpu/backends/cuda/handles.hpp"
#include "gpu/backends/cuda/user_kernel/loaded_kernel.hpp"
#include "gpu/backends/cuda/user_kernel/nvrtc.hpp"
#include "gpu/core/user_kernel/source.hpp"

namespace gridlens {
namespace {

constexpr const char* kAskSimulator = "The simulator (--backend sim) names the thread and the line";

[[noreturn]] void throw_fault(cudaError_t status) {
  const std::string said =
      fmt::format("CUDA error {}, {}", static_cast<int>(status), cudaGetErrorString(status));
  if (status == cudaErrorLaunchTimeout) {
    throw KernelFault(Fault::kTimeLimit,
                      fmt::format("the display's watchdog has stopped the kernel ({})", said));
  }
  const bool bounds = status == cudaErrorIllegalAddress || status == cudaErrorInvalidAddressSpace;
  throw KernelFault(
      bounds ? Fault::kOutOfBounds : Fault::kCrash,
      fmt::format("the kernel {} ({}). {}", bounds ? "reaches out of bounds" : "has crashed", said,
                  kAskSimulator));
}

/// While this lives, what the kernel prints goes nowhere: it has been printed once.
class QuietOutput {
 public:
  QuietOutput() {
    std::fflush(stdout);
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere < 0) return;
    dup2(nowhere, STDOUT_FILENO);
    close(nowhere);
  }
  QuietOutput(const QuietOutput&) = delete;
  QuietOutput& operator=(const QuietOutput&) = delete;
  ~QuietOutput() {
    std::fflush(stdout);
    dup2(kept_, STDOUT_FILENO);
    close(kept_);
  }

 private:
  int kept_ = dup(STDOUT_FILENO);
};

class CudaHost final : public KernelHost {
 public:
  explicit CudaHost(const CudaDevice& device)
      : device_{"cuda", device.name, device.model,
                static_cast<std::size_t>(device.model.l2_bytes)} {}

  [[nodiscard]] Device device() const override { return device_; }

  KernelBuild build(const DeviceCode& code) override {
    CompiledKernel compiled = compile_with_nvrtc(code, device_.model(), true);
    if (!compiled.build.ok()) return compiled.build;
    plain_ = std::make_unique<LoadedKernel>(compiled.cubin, compiled.symbol);
    guarded_.reset();
    if (!compiled.guarded_cubin.empty()) {
      guarded_ = std::make_unique<LoadedKernel>(compiled.guarded_cubin, compiled.symbol);
    }
    sites_ = std::move(compiled.sites);
    in_bounds_ = false;
    picture_ = 0;  // The next kernel may have another layout.
    most_threads_ = plain_->attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    compiled.build.registers = plain_->attribute(CU_FUNC_ATTRIBUTE_NUM_REGS);
    compiled.build.shared_bytes = plain_->attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    shared_bytes_ = compiled.build.shared_bytes;
    copy(&compiled.build.signature, plain_->variable(kSignatureSymbol), sizeof(GridlensSignature));
    return compiled.build;
  }

  UserRun run(const KernelLaunch& launch, const KernelMemory& memory, bool examine) override {
    if (launch.block.count() > most_threads_) {
      throw KernelFault(Fault::kLaunch,
                        fmt::format("with its {} registers and its launch bounds, the kernel can "
                                    "have at most {} threads in a block",
                                    plain_->attribute(CU_FUNC_ATTRIBUTE_NUM_REGS), most_threads_));
    }
    if (const int most = device_.model().shared_per_block;
        shared_bytes_ + launch.shared_bytes > most) {
      throw KernelFault(
          Fault::kLaunch,
          fmt::format("a block of this GPU has at most {} bytes of shared memory", most));
    }
    memory_ = memory;
    in_.reserve(memory.in.size_bytes() + (2 * kStrayReach), stream_.get());
    out_.reserve(memory.out.size_bytes() + (2 * kStrayReach), stream_.get());
    if (std::exchange(launch_, launch) != launch) in_bounds_ = false;
    if (std::exchange(picture_, memory.picture) != memory.picture) {
      copy(pixels(in_), memory.in.data(), memory.in.size_bytes());
      in_bounds_ = false;
    }
    if (guarded_ && (examine || !in_bounds_)) require_bounds(*guarded_);
    in_bounds_ = true;

    std::optional<QuietOutput> quiet;
    if (guarded_) quiet.emplace();
    // Floats that are added in another order give another sum, so two runs would show no race.
    if (examine && launch.accumulates) {
      std::ranges::copy(run_over(0), memory.out.begin());
      std::ranges::fill(memory.written, 1);
      return {last_ms_, {}};
    }
    if (examine) return compare_two_runs();
    if (launch.in_place() || launch.writes_input) fill_out(0);
    return {launch_plain(), {}};
  }

 private:
  using Bytes = std::vector<u8>;

  static u8* pixels(const DeviceBuffer& buffer) {
    return static_cast<u8*>(buffer.data()) + kStrayReach;
  }

  void copy(void* to, const void* from, std::size_t bytes) const {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_.get()),
          "copying the picture");
    check(cudaStreamSynchronize(stream_.get()), "copying the picture");
  }

  /// And puts back an input that the last run may have written.
  void fill_out(u8 value) const {
    if (launch_.writes_input) copy(pixels(in_), memory_.in.data(), memory_.in.size_bytes());
    if (launch_.in_place()) {
      copy(pixels(out_), pixels(in_), std::min(memory_.in.size(), memory_.out.size()));
      return;
    }
    check(cudaMemsetAsync(pixels(out_), value, memory_.out.size_bytes(), stream_.get()),
          "clearing memory");
  }

  float launch_once(const LoadedKernel& kernel) {
    std::vector<u64> values = launch_.values;
    values.at(launch_.in_index) = reinterpret_cast<u64>(pixels(in_));
    values.at(launch_.out_index) = reinterpret_cast<u64>(pixels(out_));
    std::vector<void*> arguments(values.size());
    std::ranges::transform(values, arguments.begin(), [](u64& value) { return &value; });
    memory_.pulse->launched = Pulse::now();
    record(start_, stream_.get());
    cudaError_t status = kernel.launch(launch_, arguments.data(), stream_.get());
    if (status == cudaSuccess) status = cudaEventRecord(end_.get(), stream_.get());
    if (status == cudaSuccess) status = cudaStreamSynchronize(stream_.get());
    memory_.pulse->launched = 0;
    if (status != cudaSuccess) throw_fault(status);
    return milliseconds_between(start_, end_);
  }

  float launch_plain() { return launch_once(*plain_); }

  /// This is the run whose printf is shown.
  void require_bounds(const LoadedKernel& guarded) {
    const Bounds bounds{
        reinterpret_cast<u64>(pixels(in_)),  memory_.in.size_bytes(),
        reinterpret_cast<u64>(pixels(out_)), memory_.out.size_bytes(),
        reinterpret_cast<u64>(pixels(in_)),  launch_.writes_input ? memory_.in.size_bytes() : 0};
    Stray stray;
    void* const on_device = guarded.variable(kStraySymbol);
    copy(guarded.variable(kBoundsSymbol), &bounds, sizeof bounds);
    copy(on_device, &stray, sizeof stray);
    const auto run = [&] {
      fill_out(0);
      launch_once(guarded);
      copy(&stray, on_device, sizeof stray);
    };
    run();
    if (stray.thread == Stray::kNone) return;
    const QuietOutput quiet;
    run();
    throw fault_of(stray, sites_, bounds, launch_);
  }

  Bytes run_over(u8 filling) {
    fill_out(filling);
    last_ms_ = launch_plain();
    Bytes out(memory_.out.size_bytes());
    copy(out.data(), pixels(out_), out.size());
    return out;
  }

  UserRun compare_two_runs() {
    const Bytes first = run_over(0x00);
    const QuietOutput quiet;
    const Bytes second = run_over(0xFF);
    std::memcpy(memory_.out.data(), first.data(), first.size());
    const std::span<u8> written = memory_.written;
    unsigned differences = 0;
    for (std::size_t i = 0; i < first.size(); ++i) {
      written[i] = launch_.in_place() || first[i] != 0x00 || second[i] != 0xFF ? 1 : 0;
      differences |= first[i] != second[i] ? written[i] : 0U;
    }
    if (differences == 0) return {last_ms_, {}};
    if (run_over(0x00) == first && run_over(0xFF) == second) {
      return {last_ms_,
              {{0, false, "the kernel reads out before anything has written it",
                Fault::kUninitialised}}};
    }
    return {last_ms_,
            {{0, false,
              fmt::format("the result differs from run to run: there is a race, as when a "
                          "__syncthreads() is missing. {}",
                          kAskSimulator),
              Fault::kRace}}};
  }

  Device device_;
  Stream stream_ = make_stream();
  Event start_ = make_event();
  Event end_ = make_event();
  std::unique_ptr<LoadedKernel> plain_, guarded_;
  std::vector<AccessSite> sites_;
  int most_threads_ = 0;  ///< In a block.
  int shared_bytes_ = 0;
  DeviceBuffer in_, out_;
  u64 picture_ = 0;
  KernelLaunch launch_;
  bool in_bounds_ = false;  ///< Whether this kernel has been checked, on this launch and picture.
  KernelMemory memory_;
  float last_ms_ = 0;
};

}  // namespace

std::unique_ptr<KernelHost> make_cuda_host() {
  const CudaDevice device = first_cuda_device();
  require_nvrtc(device.model);
  return std::make_unique<CudaHost>(device);
}

}  // namespace gridlens

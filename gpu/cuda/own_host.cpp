// Runs a user's kernel on the GPU.
//
// A GPU faults only far outside an allocation, and does not tell what was written. So both pictures
// lie between margins, and the kernel runs twice, with other bytes in the margins and in `out`.
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <utility>

#include "gpu/cuda/cuda_backend.hpp"
#include "gpu/cuda/handles.hpp"
#include "gpu/cuda/nvrtc.hpp"

namespace gridlens {
namespace {

constexpr std::size_t kMargin = 1 << 20;
constexpr const char* kAskSimulator = "The simulator (--backend sim) names the thread and the line";

using Bytes = std::vector<u8>;

struct Filling {
  u8 around_in;
  u8 out;
};
constexpr Filling kFirst{0x33, 0x00};
constexpr Filling kSecond{0xCC, 0xFF};

std::span<const u8> inside(const Bytes& whole) {
  return std::span(whole).subspan(kMargin, whole.size() - (2 * kMargin));
}

void require_margins(const Bytes& whole, u8 filling, const char* name, Size size) {
  const auto changed = [&](u8 byte) { return byte != filling; };
  const auto start = whole.begin() + kMargin;
  auto found = std::find_if(whole.begin(), start, changed);
  if (found == start) found = std::find_if(whole.end() - kMargin, whole.end(), changed);
  if (found == whole.end()) return;
  throw KernelFault(
      Fault::kOutOfBounds,
      fmt::format("the kernel {}. {}", out_of_bounds("writes", name, (found - start) >> 2, size),
                  kAskSimulator));
}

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

class CudaHost final : public KernelHost {
 public:
  explicit CudaHost(const CudaDevice& device)
      : device_{"cuda", device.name, device.model,
                static_cast<std::size_t>(device.model.l2_bytes)} {}

  [[nodiscard]] Device device() const override { return device_; }

  KernelBuild build(const KernelText& source) override {
    constexpr const char* kDoing = "loading the kernel";
    CompiledKernel compiled = compile_with_nvrtc(source, device_.model());
    if (!compiled.build.ok()) return compiled.build;
    cudaLibrary_t library = nullptr;
    check(cudaLibraryLoadData(&library, compiled.cubin.data(), nullptr, nullptr, 0, nullptr,
                              nullptr, 0),
          kDoing);
    library_.reset(library);
    check(cudaLibraryGetKernel(&kernel_, library, compiled.symbol.c_str()), kDoing);
    check(cudaFuncGetAttributes(&attributes_, kernel_), kDoing);
    compiled.build.registers = attributes_.numRegs;
    compiled.build.shared_bytes = static_cast<int>(attributes_.sharedSizeBytes);
    return compiled.build;
  }

  OwnRun run(const OwnLaunch& launch, const OwnMemory& memory, bool examine) override {
    if (launch.block.area() > attributes_.maxThreadsPerBlock) {
      throw KernelFault(Fault::kLaunch,
                        fmt::format("with its {} registers and its launch bounds, the kernel can "
                                    "have at most {} threads in a block",
                                    attributes_.numRegs, attributes_.maxThreadsPerBlock));
    }
    launch_ = launch;
    memory_ = memory;
    in_.reserve(memory.in.size_bytes() + (2 * kMargin), stream_.get());
    out_.reserve(memory.out.size_bytes() + (2 * kMargin), stream_.get());
    if (std::exchange(picture_, memory.picture) != memory.picture) {
      copy(static_cast<u8*>(in_.data()) + kMargin, memory.in.data(), memory.in.size_bytes());
    }
    OwnRun done;
    if (examine) done.warnings = compare_two_runs();
    done.ms = examine ? last_ms_ : launch_once();
    return done;
  }

 private:
  void copy(void* to, const void* from, std::size_t bytes) const {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_.get()),
          "copying the picture");
    check(cudaStreamSynchronize(stream_.get()), "copying the picture");
  }

  [[nodiscard]] Bytes fetch(const DeviceBuffer& buffer, std::size_t picture_bytes) const {
    Bytes whole(picture_bytes + (2 * kMargin));
    copy(whole.data(), buffer.data(), whole.size());
    return whole;
  }

  void fill(const DeviceBuffer& buffer, std::size_t offset, std::size_t bytes, u8 value) const {
    check(cudaMemsetAsync(static_cast<u8*>(buffer.data()) + offset, value, bytes, stream_.get()),
          "clearing memory");
  }

  float launch_once() {
    void* in = static_cast<u8*>(in_.data()) + kMargin;
    void* out = static_cast<u8*>(out_.data()) + kMargin;
    std::array<void*, 5> arguments{static_cast<void*>(&in), static_cast<void*>(&out),
                                   &launch_.in.width, &launch_.in.height, &launch_.radius};
    const auto shape = [](Size size) {
      return dim3(static_cast<u32>(size.width), static_cast<u32>(size.height));
    };
    memory_.pulse->launched = Pulse::now();
    record(start_, stream_.get());
    cudaError_t status = cudaLaunchKernel(kernel_, shape(launch_.grid), shape(launch_.block),
                                          arguments.data(), 0, stream_.get());
    if (status == cudaSuccess) status = cudaEventRecord(end_.get(), stream_.get());
    if (status == cudaSuccess) status = cudaStreamSynchronize(stream_.get());
    memory_.pulse->launched = 0;
    if (status != cudaSuccess) throw_fault(status);
    return milliseconds_between(start_, end_);
  }

  /// Returns `out` with its margins.
  Bytes run_with(Filling filling) {
    const std::size_t in_bytes = memory_.in.size_bytes();
    fill(in_, 0, kMargin, filling.around_in);
    fill(in_, kMargin + in_bytes, kMargin, filling.around_in);
    fill(out_, 0, memory_.out.size_bytes() + (2 * kMargin), filling.out);
    last_ms_ = launch_once();
    Bytes out = fetch(out_, memory_.out.size_bytes());
    require_margins(out, filling.out, "out", launch_.out);
    return out;
  }

  void require_untouched_input(u8 filling) const {
    const Bytes in = fetch(in_, memory_.in.size_bytes());
    require_margins(in, filling, "in", launch_.in);
    if (std::memcmp(inside(in).data(), memory_.in.data(), memory_.in.size_bytes()) != 0) {
      throw KernelFault(Fault::kOutOfBounds, "the kernel writes in, and in is only to be read");
    }
  }

  std::vector<Diagnostic> compare_two_runs() {
    const Bytes first = run_with(kFirst);
    const QuietOutput quiet;
    const Bytes second = run_with(kSecond);
    require_untouched_input(kSecond.around_in);
    const std::span<const u8> a = inside(first);
    const std::span<const u8> b = inside(second);
    std::memcpy(memory_.out.data(), a.data(), a.size());
    auto* const written = reinterpret_cast<u8*>(memory_.written.data());
    unsigned differences = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
      written[i] = a[i] != kFirst.out || b[i] != kSecond.out ? 1 : 0;
      differences |= a[i] != b[i] ? written[i] : 0U;
    }
    if (differences == 0) return {};

    const Filling mixed{kSecond.around_in, kFirst.out};
    const Bytes third = run_with(mixed);
    if (run_with(kFirst) != first || run_with(mixed) != third || run_with(kSecond) != second) {
      return {{0, false,
               fmt::format("the result differs from run to run: there is a race, as when a "
                           "__syncthreads() is missing. {}",
                           kAskSimulator)}};
    }
    if (third == first) return {{0, false, "the kernel reads out before anything has written it"}};
    throw KernelFault(Fault::kOutOfBounds,
                      fmt::format("the kernel reads outside in: its result changes with what lies "
                                  "around the picture. {}",
                                  kAskSimulator));
  }

  /// While this lives, what the kernel prints goes nowhere: it has been printed once.
  class QuietOutput {
   public:
    QuietOutput() {
      std::fflush(stdout);
      const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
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

  Device device_;
  Stream stream_ = make_stream();
  Event start_ = make_event();
  Event end_ = make_event();
  std::unique_ptr<CUlib_st, Releaser<cudaLibraryUnload>> library_;
  cudaKernel_t kernel_ = nullptr;
  cudaFuncAttributes attributes_{};
  DeviceBuffer in_, out_;
  u64 picture_ = 0;
  OwnLaunch launch_;
  OwnMemory memory_;
  float last_ms_ = 0;
};

}  // namespace

std::unique_ptr<KernelHost> make_cuda_host() {
  const CudaDevice device = first_cuda_device();
  require_nvrtc();
  return std::make_unique<CudaHost>(device);
}

}  // namespace gridlens

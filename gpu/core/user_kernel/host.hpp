// The user's own kernel, and the two things that can run it: CUDA and the simulator.
#pragma once

#include <atomic>
#include <chrono>
#include <span>
#include <string>
#include <vector>

#include "gpu/core/backend.hpp"
#include "gpu/core/user_kernel/binding.hpp"
#include "gpu/core/user_kernel/device_code.hpp"
#include "gpu/core/user_kernel/unwritten.hpp"

namespace gridlens {

/// In seconds, for one launch.
inline constexpr float kUsualTimeLimit = 5;
inline constexpr float kLeastTimeLimit = 0.1F;
inline constexpr float kMostTimeLimit = 3600;

/// What is kept of a kernel's printf.
inline constexpr std::size_t kMostPrinted = 8 << 10;

inline bool has_errors(std::span<const Diagnostic> diagnostics) {
  return std::ranges::any_of(diagnostics, &Diagnostic::error);
}

/// The first that tells of such a fault; null if there is none.
inline const Diagnostic* find_fault(std::span<const Diagnostic> diagnostics, Fault fault) {
  const auto found = std::ranges::find(diagnostics, fault, &Diagnostic::fault);
  return found == diagnostics.end() ? nullptr : &*found;
}

struct KernelBuild {
  [[nodiscard]] bool ok() const { return !has_errors(diagnostics); }
  /// Whether a tile in shared memory, a scan, the file or a flag ties the kernel to its block.
  [[nodiscard]] bool fixes_block() const {
    return flags.block || flags.covers || flags.grid || all_shared_bytes() > 0 ||
           binding.grid.array == ArrayTask::kScan;
  }
  [[nodiscard]] bool makes_array() const { return binding.grid.array != ArrayTask::kNone; }
  [[nodiscard]] int all_shared_bytes() const { return shared_bytes + binding.grid.shared_bytes; }

  std::vector<Diagnostic> diagnostics;
  int registers = 0;     ///< For each thread; 0 if NVRTC could not be asked.
  int shared_bytes = 0;  ///< Of its arrays of fixed size.
  GridlensSignature signature{};
  /// On a GPU: whether it has an access that no bounds check can be put before.
  bool unguarded = false;

  std::string entry{};
  int line = 0;  ///< Of the kernel.
  Binding binding{};
  KernelFlags flags{};  ///< Those that were given, and the file's.
};

/// How a run is getting on, in memory that another process watches.
struct Pulse {
  static i64 now() { return std::chrono::steady_clock::now().time_since_epoch().count(); }

  std::atomic<i64> launched = 0;     ///< When the kernel that is running began; else 0.
  std::atomic<i64> blocks_done = 0;  ///< Only the simulator counts them.
  std::atomic<bool> cancel = false;
};

struct KernelMemory {
  std::span<const u8> in;
  std::span<u8> out;      ///< What is not written becomes 0.
  std::span<u8> written;  ///< 1 for each byte of `out` that is written, else 0.
  u64 picture = 0;        ///< It changes when `in` does.
  Pulse* pulse = nullptr;
};

struct UserRun {
  float ms = 0;
  std::vector<Diagnostic> warnings;
  ArrayResult array{};

  /// A GPU finds what is written by comparing two runs, which a race makes meaningless.
  [[nodiscard]] Unwritten unwritten(const Device& device, std::span<const Rgba> written,
                                    Size size) const {
    const bool raced = find_fault(warnings, Fault::kRace) != nullptr;
    return raced && device.gpu ? Unwritten{} : Unwritten::in(written, size);
  }
};

/// What a run has shown beside its result.
struct RunNotes {
  std::vector<Diagnostic> warnings;
  std::string printed;
  Unwritten unwritten;
  ArrayResult array{};
};

/// It lives in a process of its own, which must end after any KernelFault.
class KernelHost {
 public:
  KernelHost() = default;
  KernelHost(const KernelHost&) = delete;
  KernelHost& operator=(const KernelHost&) = delete;
  virtual ~KernelHost() = default;

  [[nodiscard]] virtual Device device() const = 0;
  /// It fills in the first half of the build.
  virtual KernelBuild build(const DeviceCode& code) = 0;
  /// With `examine` it fills in the memory. Without, only the time counts.
  virtual UserRun run(const KernelLaunch& launch, const KernelMemory& memory, bool examine) = 0;
};

}  // namespace gridlens

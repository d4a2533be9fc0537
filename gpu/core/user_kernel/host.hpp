// The user's own kernel, and the two things that can run it: CUDA and the simulator.
#pragma once

#include <atomic>
#include <chrono>
#include <span>
#include <string>
#include <vector>

#include "gpu/core/backend.hpp"
#include "gpu/core/support/error.hpp"
#include "gpu/core/user_kernel/unwritten.hpp"

namespace gridlens {

inline constexpr const char* kSignature =
    "__global__ void filter(const uchar4* in, uchar4* out, int width, int height, int radius)";

/// In seconds, for one launch.
inline constexpr float kUsualTimeLimit = 5;
inline constexpr float kLeastTimeLimit = 0.1F;
inline constexpr float kMostTimeLimit = 3600;

/// What is kept of a kernel's printf.
inline constexpr std::size_t kMostPrinted = 8 << 10;

/// Each byte of the simulator's shared memory, at the start of a block.
inline constexpr u8 kUnsetShared = 0xCD;

struct KernelText {
  std::string text;
  std::string folder;  ///< Where its own headers are.
  u64 edition = 0;     ///< Another one is compiled anew, as its headers may have changed.
  bool operator==(const KernelText&) const = default;
};

struct Diagnostic {
  int line = 0;  ///< From 1; 0 if it has none.
  bool error = true;
  std::string text;
  bool operator==(const Diagnostic&) const = default;
};

struct KernelBuild {
  std::vector<Diagnostic> diagnostics;
  int registers = 0;  ///< For each thread; 0 if NVRTC could not be asked.
  int shared_bytes = 0;

  [[nodiscard]] bool ok() const {
    return std::ranges::none_of(diagnostics, [](const Diagnostic& d) { return d.error; });
  }
};

enum class Fault : u8 {
  kCompile,
  kOutOfBounds,
  kBarrier,
  kCrash,
  kTimeLimit,
  kLaunch,
  kUnreadable
};
inline constexpr std::array kFaultNames{"compile",    "out_of_bounds", "barrier",   "crash",
                                        "time_limit", "launch",        "unreadable"};

struct KernelFault : KernelError {
  KernelFault(Fault what_kind, const std::string& text, int at_line = 0)
      : KernelError(text), kind(what_kind), line(at_line) {}

  Fault kind;
  int line;
  std::string printed;
};

struct UserLaunch {
  Size in, out, grid, block;
  int radius = 0;
  bool operator==(const UserLaunch&) const = default;
};

/// How a run is getting on, in memory that another process watches.
struct Pulse {
  static i64 now() { return std::chrono::steady_clock::now().time_since_epoch().count(); }

  std::atomic<i64> launched = 0;     ///< When the kernel that is running began; else 0.
  std::atomic<i64> blocks_done = 0;  ///< Only the simulator counts them.
  std::atomic<bool> cancel = false;
};

/// Pixels with no padding.
struct UserMemory {
  std::span<const Rgba> in;
  std::span<Rgba> out;      ///< What is not written becomes 0.
  std::span<Rgba> written;  ///< 1 for each byte of `out` that is written, else 0.
  u64 picture = 0;          ///< It changes when `in` does.
  Pulse* pulse = nullptr;
};

struct UserRun {
  float ms = 0;
  std::vector<Diagnostic> warnings;
  bool raced = false;  ///< A warning says so too.

  /// A GPU finds what is written by comparing two runs, which a race makes meaningless.
  [[nodiscard]] Unwritten unwritten(const Device& device, std::span<const Rgba> written,
                                    Size size) const {
    return raced && device.gpu ? Unwritten{} : Unwritten::in(written, size);
  }
};

/// What a run has shown beside its result.
struct RunNotes {
  std::vector<Diagnostic> warnings;
  std::string printed;
  Unwritten unwritten;
  bool raced = false;
};

/// It lives in a process of its own, which must end, without unwinding, after any KernelFault.
class KernelHost {
 public:
  KernelHost() = default;
  KernelHost(const KernelHost&) = delete;
  KernelHost& operator=(const KernelHost&) = delete;
  virtual ~KernelHost() = default;

  [[nodiscard]] virtual Device device() const = 0;
  /// If there are errors, the last kernel stays.
  virtual KernelBuild build(const KernelText& source) = 0;
  /// With `examine` it fills in the memory. Without, only the time counts.
  virtual UserRun run(const UserLaunch& launch, const UserMemory& memory, bool examine) = 0;
};

/// "reads in[-1], before its start: in has 12 pixels (4 × 3)"
std::string out_of_bounds(const char* verb, const char* array, i64 index, Size size);
std::string writes_input(i64 index);
/// Of an address that is near neither picture.
std::string strays(const char* verb);

}  // namespace gridlens

// What can be wrong with a user's CUDA, and the words for it.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "gpu/core/pixels/view.hpp"
#include "gpu/core/support/error.hpp"

namespace gridlens {

enum class Fault : u8 {
  kCompile,
  kOutOfBounds,
  kBarrier,
  kCrash,
  kTimeLimit,
  kLaunch,
  kUnreadable,
  kRace,
  kUninitialised,
  kHostPointer,
  kDevicePointer,
  kBadCopy,
};
inline constexpr std::array kFaultNames{
    "compile",    "out_of_bounds", "barrier",       "crash",        "time_limit",     "launch",
    "unreadable", "race",          "uninitialised", "host_pointer", "device_pointer", "bad_copy"};

struct Diagnostic {
  /// "blur.cu:12: error: …", as editors read it. `usual_file` serves if it has none of its own.
  [[nodiscard]] std::string located(const std::string& usual_file) const;

  int line = 0;  ///< From 1; 0 if it has none.
  bool error = true;
  std::string text;
  std::optional<Fault> fault{};  ///< Of one that a run has found.
  std::string file{};            ///< In a whole program.
  bool operator==(const Diagnostic&) const = default;
};

struct KernelFault : KernelError {
  KernelFault(Fault what_kind, const std::string& text, int at_line = 0)
      : KernelError(text), kind(what_kind), line(at_line) {}

  Fault kind;
  int line;
  std::string printed;
};

/// CUDA's dim3.
struct Dim3 {
  [[nodiscard]] constexpr i64 count() const { return i64{x} * y * z; }
  /// The thread or block with that number, which counts along x first.
  [[nodiscard]] constexpr Dim3 at(i64 number) const {
    return {static_cast<u32>(number % x), static_cast<u32>(number / x % y),
            static_cast<u32>(number / x / y)};
  }
  /// "16 × 16", without the sides of 1 at its end.
  [[nodiscard]] std::string text() const;

  u32 x = 1, y = 1, z = 1;
  bool operator==(const Dim3&) const = default;
};

/// "thread (1, 3) of block (2, 0)"
std::string thread_name(Dim3 grid, Dim3 block, i64 block_number, i64 thread_number);

/// How messages speak of an array.
struct ArrayLabel {
  /// "in[12]", for an offset in bytes. An index that was negative, in an unsigned, is so again.
  [[nodiscard]] std::string element(i64 offset) const;
  /// "reads in[-1], before its start: in has 12 pixels (4 × 3)"
  [[nodiscard]] std::string out_of_bounds(const char* verb, i64 offset) const;
  [[nodiscard]] std::string written_though_input(i64 offset) const;

  std::string name;
  i64 bytes = 0;
  int element_bytes = 1;
  Size pixels{};  ///< If it is a picture.
  bool operator==(const ArrayLabel&) const = default;
};

/// Of an address that is near neither picture.
std::string strays(const char* verb);
std::string misaligned(const char* verb, std::size_t bytes);
/// Ends the message of a fault in a __shared__ array.
std::string tile_hint(Dim3 block);

}  // namespace gridlens

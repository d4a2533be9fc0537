// The properties of a GPU that launch shapes and occupancy depend on.
#pragma once

#include <array>

#include "gpu/core/pixels/view.hpp"

namespace gridlens {

constexpr int kWarpSize = 32;
constexpr int kMaxBlockThreads = 1024;
constexpr int kRegistersPerSm = 65536;
constexpr int kMaxRegisters = 255;
constexpr int kMaxBlocksPerSm = 32;

/// The memories that a kernel loads from and stores to.
enum class Space : u8 { kGlobal, kShared };

struct GpuModel {
  int major = 0;  ///< Of the compute capability.
  int minor = 0;
  int sms = 0;
  int threads_per_sm = 0;
  int blocks_per_sm = 0;
  int shared_per_sm = 0;     ///< Bytes.
  int shared_per_block = 0;  ///< Bytes, with opt-in.
  int l2_bytes = 0;

  /// What the driver adds to each block's shared memory, and the unit in which the sum is given.
  [[nodiscard]] constexpr int shared_reserved() const { return major < 8 ? 0 : 1024; }
  [[nodiscard]] constexpr int shared_unit() const { return major < 8 ? 256 : 128; }
  /// The shared memory that a block must ask for so that an SM holds no more than so many.
  [[nodiscard]] constexpr int shared_bytes_to_cap(int blocks) const {
    return (shared_per_sm / blocks / shared_unit() * shared_unit()) - shared_reserved();
  }
  bool operator==(const GpuModel&) const = default;
};

inline constexpr GpuModel kT4{7, 5, 40, 1024, 16, 64 << 10, 64 << 10, 4 << 20};
inline constexpr GpuModel kH100{9, 0, 132, 2048, 32, 228 << 10, 227 << 10, 50 << 20};

// The named GPUs, in one order.
inline constexpr std::array kGpuNames{"t4", "a100", "rtx3060", "rtx4090", "h100", "rtx5090"};
inline constexpr std::array kGpuTitles{"T4", "A100", "RTX 3060", "RTX 4090", "H100", "RTX 5090"};
inline constexpr std::array kGpus{
    kT4,
    GpuModel{8, 0, 108, 2048, 32, 164 << 10, 163 << 10, 40 << 20},
    GpuModel{8, 6, 28, 1536, 16, 100 << 10, 99 << 10, 2304 << 10},
    GpuModel{8, 9, 128, 1536, 24, 100 << 10, 99 << 10, 72 << 20},
    kH100,
    GpuModel{12, 0, 170, 1536, 24, 100 << 10, 99 << 10, 96 << 20},
};

}  // namespace gridlens

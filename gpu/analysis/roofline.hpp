// The roofline: a kernel computes no faster than its GPU can, nor than its memory can feed it.
#pragma once

#include <algorithm>

#include "gpu/analysis/trace.hpp"

namespace gridlens {

/// A GPU's peaks.
struct Roof {
  /// From what the CUDA runtime says of a device. A multiply-add counts as two operations.
  static constexpr Roof of(const GpuModel& gpu, int kilohertz, int memory_kilohertz, int bus_bits) {
    const int lanes_per_sm = (10 * gpu.major) + gpu.minor <= 80 ? 64 : 128;
    return {2e3 * gpu.sms * lanes_per_sm * kilohertz, 2e3 * memory_kilohertz * bus_bits / 8};
  }

  /// The operations for each byte from which on the memory is no longer the limit.
  [[nodiscard]] double ridge() const { return operations_per_second / bytes_per_second; }
  /// Operations per second, with so many for each byte.
  [[nodiscard]] double at(double intensity) const {
    return std::min(operations_per_second, intensity * bytes_per_second);
  }

  double operations_per_second = 0;  ///< In 32-bit floats.
  double bytes_per_second = 0;
  bool operator==(const Roof&) const = default;
};

/// The SXM5 model's.
inline constexpr Roof kH100Roof = Roof::of(kH100, 1'980'000, 2'619'000, 5120);

/// A launch's arithmetic, and the global memory that it needs for that.
struct Intensity {
  explicit Intensity(const Traffic& traffic)
      : operations(traffic.operations.value_or(0) * traffic.repeats),
        asked_bytes(traffic.bytes(Space::kGlobal) * traffic.repeats),
        least_bytes(std::min(traffic.array_bytes * traffic.repeats, asked_bytes)) {}

  /// Operations for each byte, as the textbook counts them.
  [[nodiscard]] double as_asked() const { return per(asked_bytes); }
  /// The same if the caches served every byte that is asked for again.
  [[nodiscard]] double at_best() const { return per(least_bytes); }

  i64 operations;
  i64 asked_bytes;
  i64 least_bytes;

 private:
  [[nodiscard]] double per(i64 bytes) const {
    return static_cast<double>(operations) / static_cast<double>(std::max<i64>(bytes, 1));
  }
};

}  // namespace gridlens

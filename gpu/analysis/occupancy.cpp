#include "gpu/analysis/occupancy.hpp"

#include <algorithm>

namespace gridlens {
namespace {

int how_many(int room, int each) { return each > 0 ? room / each : Occupancy::kUnlimited; }

/// `limits` are in the order of Resource.
Occupancy tightest(const decltype(Occupancy::limits)& limits, int threads, const GpuModel& gpu) {
  const auto* const least = std::ranges::min_element(limits);
  return {limits, *least, static_cast<Resource>(least - limits.begin()),
          100. * *least * threads / gpu.threads_per_sm};
}

}  // namespace

Occupancy hardware_occupancy(const GpuModel& gpu, const BlockNeeds& needs) {
  // An SM has four partitions. Each has its own registers, and gives them to warps in units.
  constexpr int kPartitions = 4;
  constexpr int kRegisterUnit = 256;
  const int threads = round_up(needs.threads, kWarpSize);
  const int warps_by_registers =
      kPartitions *
      (kRegistersPerSm / kPartitions / round_up(needs.registers * kWarpSize, kRegisterUnit));
  const int shared = round_up(needs.shared_bytes + gpu.shared_reserved(), gpu.shared_unit());
  return tightest({gpu.threads_per_sm / threads, gpu.blocks_per_sm,
                   warps_by_registers * kWarpSize / threads, how_many(gpu.shared_per_sm, shared)},
                  threads, gpu);
}

Occupancy textbook_occupancy(const GpuModel& gpu, const BlockNeeds& needs) {
  return tightest({gpu.threads_per_sm / needs.threads, gpu.blocks_per_sm,
                   kRegistersPerSm / (needs.registers * needs.threads),
                   how_many(gpu.shared_per_sm, needs.shared_bytes)},
                  needs.threads, gpu);
}

}  // namespace gridlens

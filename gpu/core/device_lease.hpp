#pragma once

namespace gridlens {

/// The right to use the GPU alone, so that no other thread's work spoils a measurement. Leases are
/// granted in the order in which they are asked for. A thread may hold only one.
class DeviceLease {
 public:
  /// Waits for its turn.
  DeviceLease();
  DeviceLease(const DeviceLease&) = delete;
  DeviceLease& operator=(const DeviceLease&) = delete;
  ~DeviceLease();

  /// How many are held or waited for.
  static int outstanding();
};

}  // namespace gridlens

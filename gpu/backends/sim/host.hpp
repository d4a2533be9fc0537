#pragma once

#include "gpu/analysis/study.hpp"
#include "gpu/analysis/warps.hpp"
#include "gpu/core/user_kernel/footprint.hpp"
#include "gpu/core/user_kernel/host.hpp"

namespace gridlens {

/// Builds a user's kernel with the host's C++ compiler, and checks its every access. It takes over
/// the process's signals.
class SimHost final : public KernelHost {
 public:
  SimHost();
  ~SimHost() override;

  [[nodiscard]] Device device() const override;
  KernelBuild build(const DeviceCode& code) override;
  UserRun run(const KernelLaunch& launch, const KernelMemory& memory, bool examine) override;

  /// Runs and traces a sample of the blocks, or one warp's block. It leaves the memory as it is.
  KernelStudy study(const KernelLaunch& launch, const KernelMemory& memory,
                    std::optional<WarpId> warp);
  /// See Probe.
  std::array<Footprint, 2> probe(const KernelLaunch& launch);

 private:
  struct Loaded;
  class Run;
  std::unique_ptr<Loaded> loaded_;
};

}  // namespace gridlens

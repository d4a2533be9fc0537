#pragma once

#include "app/documents/choices.hpp"
#include "app/lab/channel.hpp"
#include "gpu/backends/sim/host.hpp"

namespace gridlens {

/// The worker's side of KernelProcess: it builds a kernel, binds it, and runs it on pictures.
/// Beside a GPU, the simulator finds the binding, and what the GPU cannot.
class KernelRunner {
 public:
  /// CUDA takes a while to start, so it starts before there is an order.
  explicit KernelRunner(BackendChoice choice);

  /// Fills in the reply as far as it comes. Throws a KernelFault, or an Error.
  void serve(const Order& order, Reply& reply);

 private:
  KernelBuild build(const KernelText& source);
  KernelBuild build_for_gpu(const DeviceCode& code);
  KernelBuild build_for_simulator(const DeviceCode& code);
  /// The picture in the kernel's layout. One with a single channel gets that colour.
  KernelMemory lay_out(const Order& order, const KernelLaunch& launch, int colour);
  UserRun run(const Order& order, const KernelLaunch& launch);
  /// Its picture is the greys that the array is made of.
  UserRun run_on_array(const Order& order, const KernelLaunch& launch);
  [[nodiscard]] bool runs_by_colour() const;
  [[nodiscard]] const Exchange& exchange() const;
  void rehearse(const KernelLaunch& launch, const KernelMemory& memory);
  KernelHost& host() { return gpu_ ? *gpu_ : simulator_; }

  BackendChoice choice_;
  std::string why_ = "it was asked for";  ///< That the simulator runs.
  std::unique_ptr<KernelHost> gpu_;
  SimHost simulator_;
  std::string not_simulated_;  ///< Why the simulator has not got the kernel, if it has not.

  std::optional<KernelText> source_;
  KernelBuild build_;
  std::optional<Exchange> exchange_;
  std::vector<u8> in_, out_, written_;
  std::optional<std::pair<u64, PixelLayout>> laid_out_;
  std::vector<std::pair<u64, KernelLaunch>> rehearsed_;
};

}  // namespace gridlens

// What a pass's kernel takes from an SM, according to the runtime and to the compiler.
#include <algorithm>

#include "gpu/backends/cuda/cuda_backend.hpp"
#include "gpu/core/teaching.hpp"

namespace gridlens {
namespace {

struct Compiled {
  std::string_view symbol;  ///< Mangled, so that a name in it follows its length.
  int architecture;
  int registers;
};

constexpr std::array kCompiled{
#include "registers.inc"
};

}  // namespace

KernelUse kernel_use(const Pass& pass) {
  const CudaCall call = call_of(pass, {});
  allow_shared_memory(call, pass.launch);
  const void* const function = call.function();
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, function), "reading a kernel's attributes");
  KernelUse use{attributes.numRegs};
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
            &use.blocks_per_sm, function, pass.launch.block_threads(),
            static_cast<std::size_t>(pass.launch.shared_bytes)),
        "asking for a kernel's occupancy");
  return use;
}

std::optional<int> compiled_registers(const Pass& pass, const GpuModel& gpu) {
  const std::string_view function = pass.source.function;
  const std::string part = std::to_string(function.size()).append(function);
  const auto* const found = std::ranges::find_if(kCompiled, [&](const Compiled& entry) {
    return entry.symbol.find(part) != std::string_view::npos &&
           entry.architecture == (10 * gpu.major) + gpu.minor;
  });
  return found == kCompiled.end() ? std::nullopt : std::optional(found->registers);
}

}  // namespace gridlens

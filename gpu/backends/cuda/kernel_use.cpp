// What a pass's kernel takes from an SM, according to the runtime and to the compiler.
#include <algorithm>

#include "gpu/backends/cuda/cuda_backend.hpp"
#include "gpu/core/ladders.hpp"

namespace gridlens {
namespace {

struct Compiled {
  std::string_view function;
  int architecture;
  int registers;
};

constexpr std::array kCompiled{
#include "registers.inc"
};

/// The launchers choose the kernel, so its launch is captured, and never run, to learn which.
const void* function_of(const Pass& pass) {
  constexpr const char* kDoing = "looking up a kernel";
  const Stream stream = make_stream();
  check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeRelaxed), kDoing);
  launch_whole(pass, {}, stream.get());
  cudaGraph_t captured = nullptr;
  check(cudaStreamEndCapture(stream.get(), &captured), kDoing);
  const std::unique_ptr<CUgraph_st, Releaser<cudaGraphDestroy>> graph(captured);
  cudaGraphNode_t node = nullptr;
  std::size_t nodes = 1;
  check(cudaGraphGetNodes(graph.get(), &node, &nodes), kDoing);
  cudaKernelNodeParams parameters{};
  check(cudaGraphKernelNodeGetParams(node, &parameters), kDoing);
  return parameters.func;
}

}  // namespace

bool allow_all_shared_memory(const void* function) {
  int bytes = 0;
  cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
  return cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes) ==
         cudaSuccess;
}

KernelUse kernel_use(const Pass& pass) {
  const void* const function = function_of(pass);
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
  const auto* const found = std::ranges::find_if(kCompiled, [&](const Compiled& entry) {
    return entry.function == source_of(pass).function &&
           entry.architecture == (10 * gpu.major) + gpu.minor;
  });
  return found == kCompiled.end() ? std::nullopt : std::optional(found->registers);
}

}  // namespace gridlens

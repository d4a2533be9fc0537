// The occupancy rules against the toolkit's own calculator, which needs no GPU.
#include <cuda_occupancy.h>

#include "gpu/analysis/occupancy.hpp"
#include "tests/support/support.hpp"

namespace gridlens {
namespace {

int blocks_by_the_toolkit(const GpuModel& gpu, const BlockNeeds& needs) {
  cudaOccDeviceProp device;
  device.computeMajor = gpu.major;
  device.computeMinor = gpu.minor;
  device.maxThreadsPerBlock = kMaxBlockThreads;
  device.maxThreadsPerMultiprocessor = gpu.threads_per_sm;
  device.regsPerBlock = device.regsPerMultiprocessor = kRegistersPerSm;
  device.warpSize = kWarpSize;
  device.sharedMemPerBlock = 48 << 10;
  device.sharedMemPerMultiprocessor = static_cast<std::size_t>(gpu.shared_per_sm);
  device.numSms = gpu.sms;
  device.sharedMemPerBlockOptin = static_cast<std::size_t>(gpu.shared_per_block);
  device.reservedSharedMemPerBlock = static_cast<std::size_t>(gpu.shared_reserved());

  cudaOccFuncAttributes kernel;
  kernel.maxThreadsPerBlock = kMaxBlockThreads;
  kernel.numRegs = needs.registers;
  kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  kernel.maxDynamicSharedSizeBytes = device.sharedMemPerBlockOptin;

  const cudaOccDeviceState state;
  cudaOccResult result{};
  EXPECT_EQ(
      cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, needs.threads,
                                              static_cast<std::size_t>(needs.shared_bytes)),
      CUDA_OCC_SUCCESS);
  return result.activeBlocksPerMultiprocessor;
}

TEST(Occupancy, AgreesWithTheToolkitsCalculatorOnEveryNamedGpu) {
  for (const GpuModel& gpu : kGpus) {
    for (int threads = 1; threads <= kMaxBlockThreads; threads += 11) {
      for (int registers = 1; registers <= kMaxRegisters; registers += 3) {
        for (const int shared : {0, 1, 4224, 20'000, 49'153, gpu.shared_per_block}) {
          const BlockNeeds needs{threads, registers, shared};
          ASSERT_EQ(hardware_occupancy(gpu, needs).blocks, blocks_by_the_toolkit(gpu, needs))
              << gpu.sms << " SMs, " << threads << " threads, " << registers << " registers, "
              << shared << " bytes";
        }
      }
    }
  }
}

}  // namespace
}  // namespace gridlens

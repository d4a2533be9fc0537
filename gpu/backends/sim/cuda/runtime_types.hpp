// The CUDA runtime's errors, and what it says of the device.
#pragma once

#include <stddef.h>

inline namespace gridlens_sim {

// Each with its number, and with the words that CUDA has for it.
#define GRIDLENS_ERRORS(X)                                                    \
  X(cudaSuccess, 0, "no error")                                               \
  X(cudaErrorInvalidValue, 1, "invalid argument")                             \
  X(cudaErrorMemoryAllocation, 2, "out of memory")                            \
  X(cudaErrorInvalidConfiguration, 9, "invalid configuration argument")       \
  X(cudaErrorInvalidSymbol, 13, "invalid device symbol")                      \
  X(cudaErrorInvalidMemcpyDirection, 21, "invalid copy direction for memcpy") \
  X(cudaErrorInsufficientDriver, 35,                                          \
    "CUDA driver version is insufficient for CUDA runtime version")           \
  X(cudaErrorNoDevice, 100, "no CUDA-capable device is detected")             \
  X(cudaErrorInvalidDevice, 101, "invalid device ordinal")                    \
  X(cudaErrorNotReady, 600, "device not ready")                               \
  X(cudaErrorIllegalAddress, 700, "an illegal memory access was encountered") \
  X(cudaErrorLaunchFailure, 719, "unspecified launch failure")                \
  X(cudaErrorUnknown, 999, "unknown error")

#define GRIDLENS_ENUMERATOR(name, number, words) name = number,
enum cudaError { GRIDLENS_ERRORS(GRIDLENS_ENUMERATOR) };
using cudaError_t = cudaError;

enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault,
};

/// An H100's, but for its name and its memory.
struct cudaDeviceProp {
  char name[256] = "gridlens simulator";
  int major = 9, minor = 0;
  size_t totalGlobalMem = size_t{8} << 30, totalConstMem = 65536, memPitch = 2147483647;
  size_t sharedMemPerBlock = 49152, sharedMemPerBlockOptin = 232448;
  size_t sharedMemPerMultiprocessor = 233472, textureAlignment = 512;
  int multiProcessorCount = 132, warpSize = 32;
  int maxThreadsPerBlock = 1024, maxThreadsPerMultiProcessor = 2048,
      maxBlocksPerMultiProcessor = 32;
  int maxThreadsDim[3] = {1024, 1024, 64}, maxGridSize[3] = {2147483647, 65535, 65535};
  int regsPerBlock = 65536, regsPerMultiprocessor = 65536;
  int clockRate = 1980000, memoryClockRate = 2619000, memoryBusWidth = 5120, l2CacheSize = 52428800;
  int concurrentKernels = 1, deviceOverlap = 1, asyncEngineCount = 1, canMapHostMemory = 1;
  int unifiedAddressing = 1, managedMemory = 1, concurrentManagedAccess = 1;
  int cooperativeLaunch = 0, integrated = 0, kernelExecTimeoutEnabled = 0, computeMode = 0;
  int ECCEnabled = 0, pciBusID = 0, pciDeviceID = 0, pciDomainID = 0;
};

// Each with the member of cudaDeviceProp that holds it.
#define GRIDLENS_ATTRIBUTES(X)                                    \
  X(MaxThreadsPerBlock, maxThreadsPerBlock)                       \
  X(MaxBlockDimX, maxThreadsDim[0])                               \
  X(MaxBlockDimY, maxThreadsDim[1])                               \
  X(MaxBlockDimZ, maxThreadsDim[2])                               \
  X(MaxGridDimX, maxGridSize[0])                                  \
  X(MaxGridDimY, maxGridSize[1])                                  \
  X(MaxGridDimZ, maxGridSize[2])                                  \
  X(MaxSharedMemoryPerBlock, sharedMemPerBlock)                   \
  X(MaxSharedMemoryPerBlockOptin, sharedMemPerBlockOptin)         \
  X(MaxSharedMemoryPerMultiprocessor, sharedMemPerMultiprocessor) \
  X(TotalConstantMemory, totalConstMem)                           \
  X(WarpSize, warpSize)                                           \
  X(MaxRegistersPerBlock, regsPerBlock)                           \
  X(ClockRate, clockRate)                                         \
  X(MemoryClockRate, memoryClockRate)                             \
  X(GlobalMemoryBusWidth, memoryBusWidth)                         \
  X(L2CacheSize, l2CacheSize)                                     \
  X(MultiProcessorCount, multiProcessorCount)                     \
  X(MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor)     \
  X(ComputeCapabilityMajor, major)                                \
  X(ComputeCapabilityMinor, minor)                                \
  X(ConcurrentManagedAccess, concurrentManagedAccess)             \
  X(CooperativeLaunch, cooperativeLaunch)

#define GRIDLENS_ATTRIBUTE(name, member) cudaDevAttr##name,
enum cudaDeviceAttr { GRIDLENS_ATTRIBUTES(GRIDLENS_ATTRIBUTE) };

enum cudaFuncAttribute {
  cudaFuncAttributeMaxDynamicSharedMemorySize,
  cudaFuncAttributePreferredSharedMemoryCarveout,
};
enum cudaFuncCache {
  cudaFuncCachePreferNone,
  cudaFuncCachePreferShared,
  cudaFuncCachePreferL1,
  cudaFuncCachePreferEqual,
};

constexpr unsigned cudaHostAllocDefault = 0, cudaHostAllocPortable = 1, cudaHostAllocMapped = 2,
                   cudaHostAllocWriteCombined = 4, cudaHostRegisterDefault = 0,
                   cudaMemAttachGlobal = 1, cudaMemAttachHost = 2, cudaStreamDefault = 0,
                   cudaStreamNonBlocking = 1, cudaEventDefault = 0, cudaEventBlockingSync = 1,
                   cudaEventDisableTiming = 2, cudaDeviceMapHost = 8;
enum cudaMemoryAdvise {
  cudaMemAdviseSetReadMostly = 1,
  cudaMemAdviseSetPreferredLocation = 3,
  cudaMemAdviseSetAccessedBy = 5
};
constexpr int cudaCpuDeviceId = -1;

struct CUevent_st {
  long long nanoseconds = 0;
};
using cudaEvent_t = CUevent_st*;
/// All work is done at once and in order, which any stream allows.
using cudaStream_t = struct CUstream_st*;

}  // namespace gridlens_sim

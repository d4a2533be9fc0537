// The CUDA runtime's common calls. A user's source is compiled with this before it.
#pragma once

#include <assert.h>
#include <ctype.h>
#include <float.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include <cstdint>
#include <new>
#include <utility>

#include "gpu/backends/sim/cuda/device.hpp"
#include "gpu/backends/sim/cuda/runtime_types.hpp"

#define CUDART_VERSION 12000
#define CUDA_VERSION 12000
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__
#define __host__
#define CUDART_CB
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __maxnreg__(count)
#define __grid_constant__
#define __align__(bytes) __attribute__((aligned(bytes)))
// __global__, __device__, __shared__, __constant__ and <<<…>>> are left to compiler/translate.cpp.

#if __has_builtin(__builtin_dynamic_object_size)
#define GRIDLENS_ROOM_AT(address) __builtin_dynamic_object_size(address, 0)
#else
#define GRIDLENS_ROOM_AT(address) __builtin_object_size(address, 0)
#endif
#ifdef __clang__
using gridlens_compiled_by_clang = void;
#endif
extern __thread char gridlens_dynamic_shared[] GRIDLENS_DYNAMIC_SHARED;

/// A parameter keeps this qualifier inside its kernel, where the types are taken.
template <class T>
struct GridlensTypeOf<T* __restrict__, false> : GridlensTypeOf<T*> {};

inline namespace gridlens_sim {

/// CUDA gives each thread a copy of an argument's bytes, and calls no constructor or destructor.
template <class T, bool kPlain = __is_trivially_copyable(T)>
struct GridlensArgument {
  using Parameter = T;
  GRIDLENS_UNWATCHED explicit GridlensArgument(const T& given) : value(given) {}
  T value;
};
template <class T>
struct GridlensArgument<T, false> {
  using Parameter = T&;
  GRIDLENS_UNWATCHED explicit GridlensArgument(const T& given) {
    __builtin_memcpy(value.bytes, (const void*)&given, sizeof(T));
  }
  struct alignas(T) {
    GRIDLENS_UNWATCHED operator T&() { return *(T*)bytes; }
    char bytes[sizeof(T)];
  } value;
};
template <class T>
using GridlensParameter = typename GridlensArgument<T>::Parameter;

template <class Body, class... Arguments>
GRIDLENS_UNWATCHED auto gridlens_closure(Body body, Arguments... arguments) {
  return [=]() GRIDLENS_UNWATCHED {
    [&](Arguments... own) GRIDLENS_UNWATCHED { body(own.value...); }(arguments...);
  };
}

/// What a kernel becomes: `body` is its own, and the launch that follows the call runs that.
template <class Body, class... Arguments>
GRIDLENS_UNWATCHED void gridlens_prepare(const char* name, const char* file, const char* names,
                                         Body body, const Arguments&... arguments) {
  const auto closure = gridlens_closure(body, GridlensArgument<Arguments>(arguments)...);
  const hook::Argument all[] = {{GridlensTypeOf<Arguments>::kType, (const void*)&arguments}..., {}};
  hook::prepare({name, file, names, all, sizeof...(Arguments),
                 [](const void* copy)
                     GRIDLENS_UNWATCHED { (*static_cast<decltype(&closure)>(copy))(); },
                 &closure, sizeof closure});
}

template <class... Parameters, size_t... kIndices>
void gridlens_call(void (*kernel)(Parameters...), void** values, std::index_sequence<kIndices...>) {
  kernel(*static_cast<Parameters*>(values[kIndices])...);
}
template <class... Parameters>
void gridlens_call(void (*kernel)(Parameters...), void** values) {
  gridlens_call(kernel, values, std::index_sequence_for<Parameters...>{});
}

inline cudaError_t gridlens_status(int status) {
  if (status != cudaSuccess) hook::last_error() = status;
  return static_cast<cudaError_t>(status);
}

inline cudaError_t cudaPeekAtLastError() { return static_cast<cudaError_t>(hook::last_error()); }
inline cudaError_t cudaGetLastError() {
  return static_cast<cudaError_t>(std::exchange(hook::last_error(), 0));
}
inline const char* cudaGetErrorString(cudaError_t error) {
#define GRIDLENS_WORDS(name, number, words) \
  if (error == name) return words;
  GRIDLENS_ERRORS(GRIDLENS_WORDS)
  return "unrecognized error code";
}
inline const char* cudaGetErrorName(cudaError_t error) {
#define GRIDLENS_NAME(name, number, words) \
  if (error == name) return #name;
  GRIDLENS_ERRORS(GRIDLENS_NAME)
  return "unrecognized error code";
}

// Memory.
#define GRIDLENS_CALL GRIDLENS_AT_CALLER cudaError_t
#define GRIDLENS_ALLOCATOR(name, for_host_too, Extra)                             \
  template <class T>                                                              \
  GRIDLENS_CALL name(T** address, size_t bytes, Extra = {}) {                     \
    return gridlens_status(hook::allocate((void**)address, bytes, for_host_too)); \
  }
GRIDLENS_ALLOCATOR(cudaMalloc, false, decltype(nullptr))
GRIDLENS_ALLOCATOR(cudaMallocAsync, false, cudaStream_t)
GRIDLENS_ALLOCATOR(cudaMallocManaged, true, unsigned)
GRIDLENS_ALLOCATOR(cudaMallocHost, true, unsigned)
GRIDLENS_ALLOCATOR(cudaHostAlloc, true, unsigned)

template <class T>
GRIDLENS_CALL cudaMallocPitch(T** address, size_t* pitch, size_t row_bytes, size_t rows) {
  *pitch = (row_bytes + 511) / 512 * 512;
  return cudaMalloc(address, *pitch * rows);
}
template <class T>
GRIDLENS_CALL cudaHostGetDevicePointer(T** address, void* host, unsigned) {
  *address = static_cast<T*>(host);
  return cudaSuccess;
}
GRIDLENS_CALL cudaFree(void* address) { return gridlens_status(hook::release(address)); }
GRIDLENS_CALL cudaFreeHost(void* address) { return cudaFree(address); }
GRIDLENS_CALL cudaFreeAsync(void* address, cudaStream_t) { return cudaFree(address); }

GRIDLENS_CALL cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  const size_t room = min(GRIDLENS_ROOM_AT(to), GRIDLENS_ROOM_AT(from));
  return gridlens_status(hook::copy(to, from, bytes, kind, room));
}
GRIDLENS_CALL cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                              cudaStream_t = nullptr) {
  return cudaMemcpy(to, from, bytes, kind);
}
GRIDLENS_CALL cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                           size_t row_bytes, size_t rows, cudaMemcpyKind kind) {
  cudaError_t status = cudaSuccess;
  for (size_t row = 0; row < rows && status == cudaSuccess; ++row) {
    status = cudaMemcpy(static_cast<char*>(to) + (row * to_pitch),
                        static_cast<const char*>(from) + (row * from_pitch), row_bytes, kind);
  }
  return status;
}
GRIDLENS_CALL cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                                size_t row_bytes, size_t rows, cudaMemcpyKind kind,
                                cudaStream_t = nullptr) {
  return cudaMemcpy2D(to, to_pitch, from, from_pitch, row_bytes, rows, kind);
}
GRIDLENS_CALL cudaMemset(void* address, int value, size_t bytes) {
  return gridlens_status(hook::fill(address, value, bytes));
}
GRIDLENS_CALL cudaMemsetAsync(void* address, int value, size_t bytes, cudaStream_t = nullptr) {
  return cudaMemset(address, value, bytes);
}
GRIDLENS_CALL cudaMemset2D(void* address, size_t pitch, int value, size_t row_bytes, size_t rows) {
  cudaError_t status = cudaSuccess;
  for (size_t row = 0; row < rows && status == cudaSuccess; ++row) {
    status = cudaMemset(static_cast<char*>(address) + (row * pitch), value, row_bytes);
  }
  return status;
}

template <class T>
GRIDLENS_AT_CALLER char* gridlens_symbol(const T& symbol) {
  return static_cast<char*>(hook::symbol((const void*)&symbol));
}
template <>
GRIDLENS_AT_CALLER char* gridlens_symbol(const void* const& symbol) {
  return static_cast<char*>(hook::symbol(symbol));
}
template <class T>
GRIDLENS_CALL cudaMemcpyToSymbol(const T& symbol, const void* from, size_t bytes, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDefault) {
  char* const to = gridlens_symbol<T>(symbol);
  return to != nullptr ? cudaMemcpy(to + offset, from, bytes, kind)
                       : gridlens_status(cudaErrorInvalidSymbol);
}
template <class T>
GRIDLENS_CALL cudaMemcpyFromSymbol(void* to, const T& symbol, size_t bytes, size_t offset = 0,
                                   cudaMemcpyKind kind = cudaMemcpyDefault) {
  const char* const from = gridlens_symbol<T>(symbol);
  return from != nullptr ? cudaMemcpy(to, from + offset, bytes, kind)
                         : gridlens_status(cudaErrorInvalidSymbol);
}
template <class T>
GRIDLENS_CALL cudaMemcpyToSymbolAsync(const T& symbol, const void* from, size_t bytes,
                                      size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyDefault,
                                      cudaStream_t = nullptr) {
  return cudaMemcpyToSymbol(symbol, from, bytes, offset, kind);
}
template <class T>
GRIDLENS_CALL cudaGetSymbolAddress(void** address, const T& symbol) {
  *address = gridlens_symbol<T>(symbol);
  return gridlens_status(*address != nullptr ? cudaSuccess : cudaErrorInvalidSymbol);
}

// The device.
template <class T>
cudaError_t gridlens_give(T* place, T value) {
  *place = value;
  return cudaSuccess;
}
inline cudaError_t cudaGetDeviceCount(int* count) { return gridlens_give(count, 1); }
inline cudaError_t cudaGetDevice(int* device) { return gridlens_give(device, 0); }
inline cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp*) {
  return cudaGetDevice(device);
}
inline cudaError_t cudaDriverGetVersion(int* version) {
  return gridlens_give(version, CUDA_VERSION);
}
inline cudaError_t cudaRuntimeGetVersion(int* version) {
  return gridlens_give(version, CUDA_VERSION);
}
inline cudaError_t cudaSetDevice(int device) {
  return gridlens_status(device == 0 ? cudaSuccess : cudaErrorInvalidDevice);
}
inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  *properties = {};
  return cudaSetDevice(device);
}
inline cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
#define GRIDLENS_LOOK_UP(name, member) \
  if (attribute == cudaDevAttr##name) *value = static_cast<int>(cudaDeviceProp().member);
  GRIDLENS_ATTRIBUTES(GRIDLENS_LOOK_UP)
  return cudaSetDevice(device);
}
inline cudaError_t cudaMemGetInfo(size_t* unused, size_t* total) {
  return gridlens_give(unused, *total = cudaDeviceProp().totalGlobalMem);
}
template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel, cudaFuncAttribute attribute, int) {
  if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) hook::allow_more_shared_memory();
  return cudaSuccess;
}
/// By threads alone, as the kernel's registers are not known.
template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel, int threads,
                                                          size_t) {
  return gridlens_give(blocks, min(2048 / max(threads, 1), 32));
}
template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* blocks, int* threads, Kernel, size_t = 0,
                                               int most = 0) {
  *threads = most > 0 ? min(most, 1024) : 1024;
  return gridlens_give(blocks, 132 * min(2048 / *threads, 32));
}

template <class... Parameters>
GRIDLENS_CALL cudaLaunchKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block, void** values,
                               size_t shared_bytes = 0, cudaStream_t = nullptr) {
  gridlens_call(kernel, values);
  hook::launch(grid, block, shared_bytes);
  return cudaPeekAtLastError();
}

// Waiting, streams and events.
#define GRIDLENS_WAITS(name)                     \
  template <class... Arguments>                  \
  cudaError_t name(Arguments...) {               \
    return gridlens_status(hook::synchronise()); \
  }
GRIDLENS_WAITS(cudaDeviceSynchronize)
GRIDLENS_WAITS(cudaThreadSynchronize)
GRIDLENS_WAITS(cudaStreamSynchronize)
GRIDLENS_WAITS(cudaEventSynchronize)
GRIDLENS_WAITS(cudaDeviceReset)
GRIDLENS_WAITS(cudaThreadExit)
#define GRIDLENS_IDLE(name)        \
  template <class... Arguments>    \
  cudaError_t name(Arguments...) { \
    return cudaSuccess;            \
  }
GRIDLENS_IDLE(cudaStreamDestroy)
GRIDLENS_IDLE(cudaStreamQuery)
GRIDLENS_IDLE(cudaStreamWaitEvent)
GRIDLENS_IDLE(cudaEventQuery)
GRIDLENS_IDLE(cudaMemPrefetchAsync)
GRIDLENS_IDLE(cudaMemAdvise)
GRIDLENS_IDLE(cudaSetDeviceFlags)
GRIDLENS_IDLE(cudaHostRegister)
GRIDLENS_IDLE(cudaHostUnregister)
GRIDLENS_IDLE(cudaFuncSetCacheConfig)
GRIDLENS_IDLE(cudaDeviceSetCacheConfig)
GRIDLENS_IDLE(cudaProfilerStart)
GRIDLENS_IDLE(cudaProfilerStop)
GRIDLENS_IDLE(nvtxRangePush)
GRIDLENS_IDLE(nvtxRangePushA)
GRIDLENS_IDLE(nvtxRangePop)

inline cudaError_t cudaStreamCreate(cudaStream_t* stream) { return gridlens_give(stream, {}); }
inline cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
  return cudaStreamCreate(stream);
}
inline cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned, int) {
  return cudaStreamCreate(stream);
}
inline cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return gridlens_give(least, *greatest = 0);
}
inline cudaError_t cudaStreamAddCallback(cudaStream_t stream,
                                         void (*callback)(cudaStream_t, cudaError_t, void*),
                                         void* data, unsigned) {
  callback(stream, cudaSuccess, data);
  return cudaSuccess;
}
inline cudaError_t cudaLaunchHostFunc(cudaStream_t, void (*function)(void*), void* data) {
  function(data);
  return cudaSuccess;
}
inline cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned = 0) {
  return gridlens_give(event, new CUevent_st);
}
inline cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned) {
  return cudaEventCreate(event);
}
inline cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}
inline cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t = nullptr) {
  return gridlens_give(&event->nanoseconds, hook::nanoseconds());
}
inline cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  hook::label_times();
  return gridlens_give(milliseconds,
                       static_cast<float>(end->nanoseconds - start->nanoseconds) / 1e6F);
}

}  // namespace gridlens_sim

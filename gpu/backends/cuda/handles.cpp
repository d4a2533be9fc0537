#include "gpu/backends/cuda/handles.hpp"

#include <fmt/core.h>

#include "gpu/core/support/error.hpp"

namespace gridlens {

void check(cudaError_t status, std::string_view doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next launch would be blamed for it.
  throw GpuError(fmt::format("CUDA error {} while {}: {}", static_cast<int>(status), doing,
                             cudaGetErrorString(status)));
}

Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "starting the GPU");
  return Stream(stream);
}

Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "creating an event");
  return Event(event);
}

void record(const Event& event, cudaStream_t stream) {
  check(cudaEventRecord(event.get(), stream), "recording an event");
}

float milliseconds_between(const Event& start, const Event& end) {
  float milliseconds = 0;
  check(cudaEventSynchronize(end.get()), "running the filters");
  check(cudaEventElapsedTime(&milliseconds, start.get(), end.get()), "reading an event");
  return milliseconds;
}

void* DeviceBuffer::reserve(std::size_t bytes, cudaStream_t stream) {
  if (bytes <= capacity()) return data();
  memory_.reset();
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    throw GpuError("the picture is too large for the GPU's free memory");
  }
  check(status, "making room for the picture on the GPU");
  memory_.reset(memory);
  capacity_ = bytes;
  check(cudaMemsetAsync(memory, 0, bytes, stream), "clearing memory");
  return memory;
}

}  // namespace gridlens

// Owners of the CUDA runtime's objects. Releasing ignores errors: after a fault every call fails.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <string_view>
#include "gpu/core/support/owned.hpp"

namespace gridlens {

/// Throws a GpuError that says what was being done: "uploading the picture".
void check(cudaError_t status, std::string_view doing);

using Stream = Owned<CUstream_st, cudaStreamDestroy>;
using Event = Owned<CUevent_st, cudaEventDestroy>;

Stream make_stream();
Event make_event();
void record(const Event& event, cudaStream_t stream);
float milliseconds_between(const Event& start, const Event& end);

/// Device memory that only ever grows, so that a steady frame allocates nothing.
class DeviceBuffer {
 public:
  /// Makes room for `bytes`. Growing leaves it zeroed.
  void* reserve(std::size_t bytes, cudaStream_t stream);
  [[nodiscard]] void* data() const { return memory_.get(); }
  [[nodiscard]] std::size_t capacity() const { return memory_ ? capacity_ : 0; }

 private:
  Owned<void, cudaFree> memory_;
  std::size_t capacity_ = 0;
};

}  // namespace gridlens

#include "gpu/backends/sim/program/device_memory.hpp"

#include <fmt/core.h>

#include <cstring>

#include "gpu/backends/sim/cuda/runtime_types.hpp"

namespace gridlens::sim {
namespace {

constexpr std::array kKindNames{"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"};

void protect(const Array& array, int protection) {
  mprotect(array.data(), array.extent.bytes, protection);
}

[[noreturn]] void refuse(const std::string& text) { throw KernelFault(Fault::kBadCopy, text); }

/// Empty for an array that is not watched.
std::span<u8> marks_of(const Array* array, const void* address, std::size_t bytes) {
  if (array == nullptr || array->shadow == nullptr) return {};
  return array->shadow->written().subspan(Extent::of(address, 0).first - array->extent.first,
                                          bytes);
}

}  // namespace

void* DeviceMemory::allocate(std::size_t bytes, bool for_host_too) {
  if (bytes > cudaDeviceProp().totalGlobalMem - allocated_) return nullptr;
  Array& array = memory_.allocate({"device memory", static_cast<i64>(bytes), 0});
  allocated_ += bytes;
  array.shadow = std::make_unique<Shadow>(bytes);
  if (for_host_too) {
    for_host_too_.insert(&array);
    std::ranges::fill(array.shadow->written(), 1);  // What the host writes is not seen.
  } else {
    protect(array, PROT_NONE);
  }
  return array.data();
}

bool DeviceMemory::release(void* address) {
  constexpr std::size_t kMostFreed = 64;
  Array* const array = memory_.near(Extent::of(address, 0).first);
  if (array == nullptr || array->data() != address || array->freed ||
      array->pages.extent().bytes == 0) {
    return false;
  }
  array->freed = true;
  array->shadow.reset();
  allocated_ -= array->extent.bytes;
  for_host_too_.erase(array);
  madvise(address, array->extent.bytes, MADV_DONTNEED);
  protect(*array, PROT_NONE);
  freed_.push_back(array);
  if (freed_.size() > kMostFreed) {
    memory_.remove(*freed_.front());
    freed_.pop_front();
  }
  return true;
}

void DeviceMemory::open(const Array& array) {
  if (array.pages.extent().bytes == 0 || for_host_too_.contains(&array)) return;
  protect(array, PROT_READ | PROT_WRITE);
  open_.push_back(&array);
}

void DeviceMemory::close_all() {
  for (const Array* const array : std::exchange(open_, {})) protect(*array, PROT_NONE);
}

Array* DeviceMemory::opened(const void* address, std::size_t bytes, const char* side) {
  if (address == nullptr) refuse(fmt::format("the {} is a null pointer", side));
  const std::uintptr_t first = Extent::of(address, 0).first;
  Array* const array = memory_.near(first);
  if (array == nullptr) return nullptr;
  if (array->freed) refuse(fmt::format("the {} has been freed", side));
  if (!array->extent.holds(first, bytes)) {
    const i64 offset = array->offset_of(first);
    refuse(fmt::format("{} bytes{} do not fit the {}, which has {}", bytes,
                       offset != 0 ? fmt::format(" from byte {} on", offset) : "", side,
                       array->extent.bytes));
  }
  open(*array);
  return array;
}

void DeviceMemory::require_side(const Array* array, bool on_device, const char* side,
                                const char* kind) const {
  if ((array != nullptr) == on_device || for_host_too_.contains(array)) return;
  refuse(fmt::format("this is {}, and the {} is {}'s memory", kind, side,
                     on_device ? "the host" : "the device"));
}

void DeviceMemory::copy(void* to, const void* from, std::size_t bytes, int kind, std::size_t room) {
  const Array* const target = opened(to, bytes, "destination");
  const Array* const source = opened(from, bytes, "source");
  if (kind >= 0 && kind < cudaMemcpyDefault) {
    const char* const name = kKindNames.at(static_cast<std::size_t>(kind));
    require_side(target, kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice,
                 "destination", name);
    require_side(source, kind >= cudaMemcpyDeviceToHost, "source", name);
  }
  if (bytes > room) {
    refuse(fmt::format("{} bytes do not fit the host's array, which has {}", bytes, room));
  }
  std::memmove(to, from, bytes);
  const std::span<u8> marks = marks_of(target, to, bytes);
  const std::span<u8> copied = marks_of(source, from, bytes);
  if (copied.empty() || for_host_too_.contains(target)) {
    std::ranges::fill(marks, 1);
  } else if (!marks.empty()) {
    std::memmove(marks.data(), copied.data(), bytes);
  }
}

void DeviceMemory::fill(void* address, int value, std::size_t bytes) {
  const Array* const target = opened(address, bytes, "destination");
  require_side(target, true, "destination", "cudaMemset");
  std::memset(address, value, bytes);
  std::ranges::fill(marks_of(target, address, bytes), 1);
}

}  // namespace gridlens::sim

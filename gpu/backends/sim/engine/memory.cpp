#include "gpu/backends/sim/engine/memory.hpp"

#include <sys/mman.h>

namespace gridlens::sim {
namespace {

u8 unset_byte(std::size_t offset) { return offset % 4 == 3 ? 0x7F : 0xCD; }

Extent reach_of(const Array& array) {
  return array.pages.extent().bytes > 0 ? array.pages.extent() : array.extent;
}

}  // namespace

void Array::describe(const std::string& name, const GridlensType& type) {
  label.name = name;
  label.element_bytes = type.bytes;
  const bool vector =
      type.kind == GridlensType::kStruct && type.alignment == type.bytes && type.bytes <= 16;
  vector_bytes = vector ? type.bytes : 0;
}

bool Array::is_blank(std::size_t offset, std::size_t count) const {
  return std::ranges::all_of(bytes().subspan(offset, count), [&](const u8& byte) {
    return byte == 0 || byte == unset_byte(static_cast<std::size_t>(&byte - data()));
  });
}

Array& Memory::allocate(ArrayLabel label) {
  // A negative int reaches 8 GiB back, and as an unsigned it reaches 16 GiB on. A process has the
  // addresses for that only so many times.
  constexpr std::size_t kMostWithWideMargins = 512;
  const std::size_t before = by_end_.size() < kMostWithWideMargins ? 8ULL << 30 : 1 << 20;
  const auto bytes = static_cast<std::size_t>(label.bytes);
  Pages pages((3 * before) + bytes, PROT_NONE);
  auto array = std::make_unique<Array>(Array{.extent = {pages.extent().first + before, bytes},
                                             .label = std::move(label),
                                             .pages = std::move(pages)});
  if (mprotect(array->data(), bytes, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  const std::uintptr_t end = reach_of(*array).end();
  return *(by_end_[end] = std::move(array));
}

Array& Memory::adopt(Extent extent, ArrayLabel label, Array::Kind kind) {
  return *(by_end_[extent.end()] = std::make_unique<Array>(
               Array{extent, std::move(label), kind, kind == Array::Kind::kConstant}));
}

void Memory::remove(const Array& array) { by_end_.erase(reach_of(array).end()); }

Array* Memory::near(std::uintptr_t address) const {
  const auto found = by_end_.upper_bound(address);
  const bool has = found != by_end_.end() && reach_of(*found->second).holds(address, 1);
  return has ? found->second.get() : nullptr;
}

void fill_with_unset(std::span<u8> bytes) {
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = unset_byte(i);
}

}  // namespace gridlens::sim

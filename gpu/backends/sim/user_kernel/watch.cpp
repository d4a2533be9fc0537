#include "gpu/backends/sim/user_kernel/watch.hpp"

#include <sys/mman.h>

#include <utility>

namespace gridlens::sim {
namespace {

// A negative int reaches 8 GiB back, and as an unsigned it reaches 16 GiB on.
constexpr std::size_t kBefore = 8ULL << 30;
constexpr std::size_t kReserved = kBefore + (16ULL << 30);

}  // namespace

LoneArray::LoneArray(Size size)
    : size_(size),
      reserved_(
          mmap(nullptr, kReserved, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) {
  if (reserved_ == MAP_FAILED) {
    throw Error("the simulator needs 48 GiB of addresses (see ulimit -v)");
  }
  void* const start = static_cast<char*>(reserved_) + kBefore;
  extent_ = Extent::of(start, static_cast<std::size_t>(size.area()) * sizeof(Rgba));
  data_ = static_cast<Rgba*>(start);
  if (mprotect(start, extent_.bytes, PROT_READ | PROT_WRITE) != 0) {
    munmap(reserved_, kReserved);
    throw std::bad_alloc();
  }
}

LoneArray::~LoneArray() { munmap(reserved_, kReserved); }

std::optional<std::string> LoneArray::blame(const char* verb, const char* name,
                                            std::uintptr_t address) const {
  if (!Extent::of(reserved_, kReserved).holds(address, 1)) return std::nullopt;
  const i64 index = static_cast<i32>(static_cast<i64>(address - extent_.first) >> 2);
  // A wide access may begin inside and end outside.
  return out_of_bounds(verb, name, index < 0 ? index : std::max(index, size_.area()), size_);
}

std::optional<RaceWatch::Rival> RaceWatch::read(std::size_t offset, std::size_t bytes, int thread) {
  for (Use& use : std::span(uses_).subspan(offset, bytes)) {
    if (use.written_in == epoch_ && use.writer != thread) return Rival{use.writer, true};
    if (std::exchange(use.read_in, epoch_) != epoch_) use.reader = thread;
  }
  return std::nullopt;
}

std::optional<RaceWatch::Rival> RaceWatch::write(std::size_t offset, std::span<const u8> old,
                                                 int thread) {
  for (const u8 value : old) {
    Use& use = uses_[offset++];
    if (use.read_in == epoch_ && use.reader != thread) return Rival{use.reader, false};
    if (std::exchange(use.written_in, epoch_) != epoch_) {
      use.rivals_value.reset();
    } else if (use.writer != thread) {
      if (use.rivals_value.value_or(value) != value) return Rival{use.writer, true};
      use.rivals_value = value;
    }
    use.writer = thread;
  }
  return std::nullopt;
}

}  // namespace gridlens::sim

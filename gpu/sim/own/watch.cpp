#include "gpu/sim/own/watch.hpp"

#include <sys/mman.h>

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
  if (reserved_ == MAP_FAILED)
    throw Error("the simulator needs 48 GiB of addresses (see ulimit -v)");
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

int RaceWatch::read(std::size_t offset, std::size_t bytes, int thread) {
  for (Use& use : std::span(uses_).subspan(offset, bytes)) {
    if (use.written_in == epoch_) {
      if (use.writer != thread) return use.writer;
    } else if (use.read_in != epoch_) {
      use.read_in = epoch_;
      use.reader = thread;
    }
  }
  return kNobody;
}

int RaceWatch::write(std::size_t offset, std::size_t bytes, int thread) {
  for (Use& use : std::span(uses_).subspan(offset, bytes)) {
    if (use.read_in == epoch_ && use.reader != thread) return use.reader;
    use.written_in = epoch_;
    use.writer = thread;
  }
  return kNobody;
}

}  // namespace gridlens::sim

// What a compiled kernel calls.
//
// It is compiled for ThreadSanitizer, for coverage and for some of UndefinedBehaviorSanitizer's
// checks, but not linked with them. The compiler thus puts a call before each load, store, basic
// block, index and division, and the functions here have those names. The host's part of a program
// calls them too, and for it they do nothing.
#include <fmt/core.h>

#include <cassert>
#include <cstdarg>
#include <cstdio>
#include <cstring>

#include "gpu/backends/sim/engine/core.hpp"

using gridlens::Fault;
using gridlens::u16;
using gridlens::u32;
using gridlens::u64;
using gridlens::u8;
using gridlens::sim::Core;
using hook::Use;

#define CALLER (Core::Caller{__builtin_return_address(0), __builtin_dwarf_cfa()})

namespace {

template <std::size_t kBytes>
inline void touch(const void* address, Use use, Core::Caller caller, bool is_volatile = false) {
  Core* const core = Core::running;
  if (core == nullptr) return;
  const auto at = reinterpret_cast<std::uintptr_t>(address);
  // Two doubles in a struct are moved as 16 bytes here, and not on a GPU.
  if (at % std::min<std::size_t>(kBytes, 8) != 0) {
    [[unlikely]] core->stop_misaligned(use, kBytes, caller.code);
  }
  core->touch(at, kBytes, use, caller, is_volatile);
}

void touch_range(const void* address, std::size_t bytes, Use use, Core::Caller caller) {
  if (Core::running == nullptr) return;
  Core::running->touch_range(reinterpret_cast<std::uintptr_t>(address), bytes, use, caller);
}

void* move_bytes(void* to, const void* from, std::size_t bytes, Core::Caller caller) {
  touch_range(from, bytes, Use::kRead, caller);
  touch_range(to, bytes, Use::kWrite, caller);
  return std::memmove(to, from, bytes);
}

void* set_bytes(void* to, int value, std::size_t bytes, Core::Caller caller) {
  touch_range(to, bytes, Use::kWrite, caller);
  return std::memset(to, value, bytes);
}

void stop_any_kernel(const std::string& deed, Core::Caller caller) {
  if (Core::running != nullptr) Core::running->stop(Fault::kCrash, deed, caller.code);
}

/// The core of a function that only a kernel may call.
Core& core() {
  if (Core::running == nullptr) std::abort();
  return *Core::running;
}

u32 lanes_that_offer(u32 lanes, u64 value) {
  u32 same = 0;
  for (u32 lane = 0; lane < gridlens::kWarpSize; ++lane) {
    if ((lanes >> lane & 1U) != 0 && core().offered(lane) == value) same |= 1U << lane;
  }
  return same;
}

/// As the compiler lays it out for an index that is checked.
struct IndexCheck {
  struct Type {
    u16 kind;
    u16 width_and_sign;
    char name;  ///< Its first letter.
  };
  const char* file;
  unsigned line, column;
  const Type* array;
  const Type* index;
};

}  // namespace

int hook::barrier(bool vote, int line) { return core().wait_for_block(vote, line, CALLER); }

hook::Bits hook::shuffle(unsigned mask, Bits value, unsigned source_lane) {
  const u32 lanes = core().wait_for_warp(mask, value, CALLER);
  if ((lanes >> source_lane & 1U) != 0) return core().offered(source_lane);
  if ((mask >> source_lane & 1U) != 0) core().note_absent_lane(source_lane, CALLER.code);
  return 0;
}

unsigned hook::match(unsigned mask, Bits value) {
  return lanes_that_offer(core().wait_for_warp(mask, value, CALLER), value);
}

unsigned hook::ballot(unsigned mask, bool vote) {
  return lanes_that_offer(core().wait_for_warp(mask, vote ? 1 : 0, CALLER), 1);
}

unsigned hook::active_lanes() { return core().converge(CALLER); }

void hook::fence() {
  core().fence();
  std::atomic_thread_fence(std::memory_order_seq_cst);
}

void hook::atomic(const void* address, Size bytes, Use use) {
  if (core().sees_accesses()) {
    core().touch(reinterpret_cast<std::uintptr_t>(address), bytes, use, CALLER);
  }
}

void hook::fail(const char* deed) { core().stop(Fault::kCrash, deed, CALLER.code); }

long long hook::nanoseconds() { return gridlens::Pulse::now(); }

// The names and shapes are the sanitizers' and the linker's.
// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,modernize-avoid-variadic-*,misc-use-internal-linkage,readability-non-const-parameter)
extern "C" {

void __sanitizer_cov_trace_pc() {
  if (Core::running != nullptr) Core::running->enter_basic_block(CALLER);
}

#define ACCESSES(bytes)                                                                        \
  void __tsan_read##bytes(void* at) { touch<bytes>(at, Use::kRead, CALLER); }                  \
  void __tsan_write##bytes(void* at) { touch<bytes>(at, Use::kWrite, CALLER); }                \
  void __tsan_volatile_read##bytes(void* at) { touch<bytes>(at, Use::kRead, CALLER, true); }   \
  void __tsan_volatile_write##bytes(void* at) { touch<bytes>(at, Use::kWrite, CALLER, true); } \
  void __tsan_unaligned_read##bytes(void* at) { touch_range(at, bytes, Use::kRead, CALLER); }  \
  void __tsan_unaligned_write##bytes(void* at) { touch_range(at, bytes, Use::kWrite, CALLER); }
ACCESSES(1)
ACCESSES(2)
ACCESSES(4)
ACCESSES(8)
ACCESSES(16)
void __tsan_read_range(void* at, std::size_t bytes) { touch_range(at, bytes, Use::kRead, CALLER); }
void __tsan_write_range(void* at, std::size_t bytes) {
  touch_range(at, bytes, Use::kWrite, CALLER);
}
void __tsan_init() {}
void __tsan_vptr_update(void** /*at*/, void* /*table*/) {}
void __tsan_vptr_read(void** /*at*/) {}

// The C++ library's own atomics, in the host's code.
#define UPDATE(bits, name, builtin)                                                 \
  u##bits __tsan_atomic##bits##_##name(u##bits* at, u##bits value, int /*order*/) { \
    return __atomic_##builtin(at, value, __ATOMIC_SEQ_CST);                         \
  }
#define COMPARE(bits, strength)                                                                    \
  bool __tsan_atomic##bits##_compare_exchange_##strength(u##bits* at, u##bits* old, u##bits value, \
                                                         int /*order*/, int /*failed*/) {          \
    return __atomic_compare_exchange_n(at, old, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); \
  }
#define ATOMICS(bits)                                                    \
  u##bits __tsan_atomic##bits##_load(const u##bits* at, int /*order*/) { \
    return __atomic_load_n(at, __ATOMIC_SEQ_CST);                        \
  }                                                                      \
  UPDATE(bits, store, exchange_n)                                        \
  UPDATE(bits, exchange, exchange_n)                                     \
  UPDATE(bits, fetch_add, fetch_add)                                     \
  UPDATE(bits, fetch_sub, fetch_sub)                                     \
  UPDATE(bits, fetch_and, fetch_and)                                     \
  UPDATE(bits, fetch_or, fetch_or)                                       \
  COMPARE(bits, strong)                                                  \
  COMPARE(bits, weak)
ATOMICS(8)
ATOMICS(16)
ATOMICS(32)
ATOMICS(64)
void __tsan_atomic_thread_fence(int /*order*/) {
  std::atomic_thread_fence(std::memory_order_seq_cst);
}

void __ubsan_handle_out_of_bounds(void* check, void* index) {
  if (Core::running == nullptr) return;
  Core::running->stop_at_index(static_cast<int>(reinterpret_cast<long>(index)),
                               &static_cast<IndexCheck*>(check)->array->name, CALLER.code);
}
void __ubsan_handle_float_cast_overflow(void* /*check*/, void* /*value*/) {
  if (Core::running != nullptr) Core::running->note_wild_cast(CALLER.code);
}

void __ubsan_handle_divrem_overflow(void* /*check*/, void* /*a*/, void* /*b*/) {
  stop_any_kernel("divides an integer by zero", CALLER);
}

// The linker turns a module's calls of the C library into these.
void* __wrap_memcpy(void* to, const void* from, std::size_t bytes) {
  return move_bytes(to, from, bytes, CALLER);
}
void* __tsan_memcpy(void* to, const void* from, std::size_t bytes) {
  return move_bytes(to, from, bytes, CALLER);
}
void* __tsan_memmove(void* to, const void* from, std::size_t bytes) {
  return move_bytes(to, from, bytes, CALLER);
}
void* __wrap_memset(void* to, int value, std::size_t bytes) {
  return set_bytes(to, value, bytes, CALLER);
}
void* __tsan_memset(void* to, int value, std::size_t bytes) {
  return set_bytes(to, value, bytes, CALLER);
}

void* __wrap_malloc(std::size_t bytes) {
  if (Core::running != nullptr) {
    stop_any_kernel("calls malloc, which the simulator lacks in a kernel", CALLER);
  }
  return std::malloc(bytes);
}

void __wrap___assert_fail(const char* truth, const char* file, unsigned line,
                          const char* function) {
  stop_any_kernel(fmt::format("fails assert({})", truth), CALLER);
  fmt::print(stderr, "{}:{}: {}: Assertion `{}' failed.\n", file, line, function, truth);
  std::abort();
}

int __wrap_printf(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = 0;
  if (Core::running == nullptr) {
    length = std::vprintf(format, arguments);
  } else {
    std::array<char, gridlens::kMostPrinted> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    Core::running->print(text.data());
  }
  va_end(arguments);
  return length;
}
}
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,modernize-avoid-variadic-*,misc-use-internal-linkage,readability-non-const-parameter)

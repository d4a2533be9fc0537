// What goes before a user's kernel in the simulator.
//
// The kernel is compiled for ThreadSanitizer and for some of UndefinedBehaviorSanitizer's checks,
// but not linked with them. The compiler thus puts a call before each load, store, index and
// division, and the functions here, which have the sanitizers' names, hand those to the simulator.
#pragma once

#include "cuda_words.hpp"
#include "hooks.hpp"

// The names and shapes are CUDA's and the sanitizers', and one file alone includes this.
// NOLINTBEGIN(bugprone-reserved-identifier,misc-definitions-in-headers,modernize-avoid-variadic-*)
#ifdef __clang__
#define GRIDLENS_UNWATCHED __attribute__((disable_sanitizer_instrumentation, noinline))
#else
#define GRIDLENS_UNWATCHED __attribute__((no_sanitize("thread"), noinline))
#endif
#define GRIDLENS_HOOK extern "C" GRIDLENS_UNWATCHED __attribute__((used))
#define GRIDLENS_CALLER __builtin_return_address(0)

inline GridlensHooks gridlens_hooks;

/// Within one thread it is a constant.
GRIDLENS_UNWATCHED __attribute__((const)) inline uint3 gridlens_index(
    GridlensTriple GridlensPlace::* which) {
  const GridlensTriple found = gridlens_hooks.place()->*which;
  return {found.x, found.y, found.z};
}
#define threadIdx gridlens_index(&GridlensPlace::thread)
#define blockIdx gridlens_index(&GridlensPlace::block)
#define blockDim gridlens_index(&GridlensPlace::block_size)
#define gridDim gridlens_index(&GridlensPlace::grid_size)

GRIDLENS_UNWATCHED inline int __syncthreads_count(int vote, int line = __builtin_LINE()) {
  return gridlens_hooks.barrier(vote != 0, line);
}
inline void __syncthreads(int line = __builtin_LINE()) { __syncthreads_count(0, line); }
inline int __syncthreads_or(int vote, int line = __builtin_LINE()) {
  return __syncthreads_count(vote, line) > 0 ? 1 : 0;
}
inline int __syncthreads_and(int vote, int line = __builtin_LINE()) {
  return 1 - __syncthreads_or(vote == 0 ? 1 : 0, line);
}
GRIDLENS_UNWATCHED inline void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence_block() {}

GRIDLENS_UNWATCHED inline long long clock64() { return gridlens_hooks.clock(); }

GRIDLENS_UNWATCHED __attribute__((format(printf, 1, 2))) inline int gridlens_printf(
    const char* format, ...) {
  __builtin_va_list arguments;
  __builtin_va_start(arguments, format);
  gridlens_hooks.print(format, arguments);
  __builtin_va_end(arguments);
  return 0;
}
#define printf gridlens_printf

GRIDLENS_UNWATCHED inline void gridlens_fail(const char* deed) {
  gridlens_hooks.fail(deed, GRIDLENS_CALLER);
}
#define assert(truth) ((truth) ? void() : gridlens_fail("fails assert(" #truth ")"))
#define __trap() gridlens_fail("calls __trap()")

template <class T, class Change>
GRIDLENS_UNWATCHED T gridlens_atomic(T* address, Change change) {
  gridlens_hooks.touch(address, sizeof(T), GridlensUse::kAtomic, GRIDLENS_CALLER);
  T old = *address;
  for (T now = change(old); !__atomic_compare_exchange(address, &old, &now, false, __ATOMIC_SEQ_CST,
                                                       __ATOMIC_SEQ_CST);) {
    now = change(old);
  }
  return old;
}
#define GRIDLENS_ATOMIC(name, result)                                                     \
  template <class T>                                                                      \
  T atomic##name(T* address, decltype(T{}) value) {                                       \
    return gridlens_atomic(address, [=]([[maybe_unused]] T old) -> T { return result; }); \
  }
GRIDLENS_ATOMIC(Add, old + value)
GRIDLENS_ATOMIC(Sub, old - value)
GRIDLENS_ATOMIC(Exch, value)
GRIDLENS_ATOMIC(Min, min(old, value))
GRIDLENS_ATOMIC(Max, max(old, value))
GRIDLENS_ATOMIC(And, old& value)
GRIDLENS_ATOMIC(Or, old | value)
GRIDLENS_ATOMIC(Xor, old ^ value)
GRIDLENS_ATOMIC(Inc, old >= value ? 0 : old + 1)
template <class T>
T atomicCAS(T* address, decltype(T{}) expected, decltype(T{}) value) {
  return gridlens_atomic(address, [=](T old) { return old == expected ? value : old; });
}

#define GRIDLENS_READ(address, bytes)                                                  \
  if (const size_t offset = static_cast<const char*>(address) - gridlens_hooks.in;     \
      offset >= gridlens_hooks.in_bytes || (bytes) > gridlens_hooks.in_bytes - offset) \
  gridlens_hooks.touch(address, bytes, GridlensUse::kRead, GRIDLENS_CALLER)
#define GRIDLENS_WRITE(address, bytes) \
  gridlens_hooks.touch(address, bytes, GridlensUse::kWrite, GRIDLENS_CALLER)
#define GRIDLENS_ACCESSES(kind, bytes)                                                  \
  GRIDLENS_HOOK void __tsan_##kind##read##bytes(void* at) { GRIDLENS_READ(at, bytes); } \
  GRIDLENS_HOOK void __tsan_##kind##write##bytes(void* at) { GRIDLENS_WRITE(at, bytes); }
GRIDLENS_ACCESSES(, 1)
GRIDLENS_ACCESSES(, 2)
GRIDLENS_ACCESSES(, 4)
GRIDLENS_ACCESSES(, 8)
GRIDLENS_ACCESSES(, 16)
GRIDLENS_ACCESSES(unaligned_, 2)
GRIDLENS_ACCESSES(unaligned_, 4)
GRIDLENS_ACCESSES(unaligned_, 8)
GRIDLENS_ACCESSES(unaligned_, 16)
GRIDLENS_HOOK void __tsan_read_range(void* at, long bytes) { GRIDLENS_READ(at, size_t(bytes)); }
GRIDLENS_HOOK void __tsan_write_range(void* at, long bytes) { GRIDLENS_WRITE(at, size_t(bytes)); }
GRIDLENS_HOOK void __tsan_init() {}
GRIDLENS_HOOK void __tsan_func_entry(void* /*code*/) {}
GRIDLENS_HOOK void __tsan_func_exit(void* /*code*/) {}

GRIDLENS_HOOK void* __tsan_memcpy(void* to, const void* from, size_t bytes) {
  GRIDLENS_READ(from, bytes);
  GRIDLENS_WRITE(to, bytes);
  return __builtin_memmove(to, from, bytes);
}
GRIDLENS_HOOK void* __tsan_memset(void* to, int value, size_t bytes) {
  GRIDLENS_WRITE(to, bytes);
  return __builtin_memset(to, value, bytes);
}
#define memcpy __tsan_memcpy
#define memset __tsan_memset

/// As the compiler lays it out for an index that is checked.
struct GridlensIndexCheck {
  struct Type {
    unsigned short kind;
    unsigned short width_and_sign;
    char name[1];
  };
  const char* file;
  unsigned line, column;
  const Type* array;
  const Type* index;
};
GRIDLENS_HOOK void __ubsan_handle_out_of_bounds(void* check, void* index) {
  gridlens_hooks.bad_index(static_cast<int>(reinterpret_cast<long>(index)),
                           static_cast<GridlensIndexCheck*>(check)->array->name, GRIDLENS_CALLER);
}
GRIDLENS_HOOK void __ubsan_handle_divrem_overflow(void* /*check*/, void* /*a*/, void* /*b*/) {
  gridlens_hooks.fail("divides an integer by zero", GRIDLENS_CALLER);
}
GRIDLENS_HOOK void __ubsan_handle_missing_return(void* /*check*/) {
  gridlens_hooks.fail("reaches the end of a function that must return a value", GRIDLENS_CALLER);
}

template <auto Kernel>
void gridlens_run(const void* in, void* out, int width, int height, int radius) {
  auto* const from = static_cast<uchar4*>(const_cast<void*>(in));
  auto* const to = static_cast<uchar4*>(out);
  // A wrong signature has an error of its own.
  if constexpr (requires { Kernel(from, to, width, height, radius); }) {
    Kernel(from, to, width, height, radius);
  }
}
// NOLINTEND(bugprone-reserved-identifier,misc-definitions-in-headers,modernize-avoid-variadic-*)

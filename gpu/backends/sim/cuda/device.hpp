// What CUDA gives a kernel: its indices, barriers, warp functions and atomics.
#pragma once

#include "gpu/backends/sim/cuda/hooks.hpp"
#include "gpu/backends/sim/cuda/maths.hpp"

/// Its accesses and its faults then have the caller's line.
#define GRIDLENS_AT_CALLER __attribute__((always_inline)) inline
#ifdef __clang__
#define GRIDLENS_UNWATCHED \
  __attribute__((disable_sanitizer_instrumentation, no_sanitize("coverage")))
#else
#define GRIDLENS_UNWATCHED __attribute__((no_sanitize("thread"), no_sanitize_coverage))
#endif

// The simulator sets these whenever it turns to another thread, so to each they are constants.
#define GRIDLENS_PER_CORE(symbol) \
  asm(symbol) __attribute__((tls_model("initial-exec"), visibility("default")))
extern const __thread uint3 threadIdx GRIDLENS_PER_CORE("gridlens_sim_thread_index");
extern const __thread uint3 blockIdx GRIDLENS_PER_CORE("gridlens_sim_block_index");
extern const __thread uint3 blockDim GRIDLENS_PER_CORE("gridlens_sim_block_size");
extern const __thread uint3 gridDim GRIDLENS_PER_CORE("gridlens_sim_grid_size");
#define GRIDLENS_DYNAMIC_SHARED GRIDLENS_PER_CORE("gridlens_sim_dynamic_shared")

inline namespace gridlens_sim {

constexpr int warpSize = 32;

GRIDLENS_AT_CALLER int __syncthreads_count(int vote, int line = __builtin_LINE()) {
  return hook::barrier(vote != 0, line);
}
GRIDLENS_AT_CALLER void __syncthreads(int line = __builtin_LINE()) { hook::barrier(false, line); }
GRIDLENS_AT_CALLER int __syncthreads_or(int vote, int line = __builtin_LINE()) {
  return hook::barrier(vote != 0, line) > 0 ? 1 : 0;
}
GRIDLENS_AT_CALLER int __syncthreads_and(int vote, int line = __builtin_LINE()) {
  return hook::barrier(vote == 0, line) > 0 ? 0 : 1;
}
inline void __threadfence() { hook::fence(); }
inline void __threadfence_block() { hook::fence(); }
inline void __threadfence_system() { hook::fence(); }
inline void __nanosleep(unsigned) {}
inline long long clock64() { return hook::nanoseconds(); }
[[noreturn]] GRIDLENS_AT_CALLER void __trap() { hook::fail("calls __trap()"); }

template <class T>
GRIDLENS_AT_CALLER T __ldg(const T* address) {
  return *address;
}

inline unsigned gridlens_lane() {
  return (threadIdx.x + (blockDim.x * (threadIdx.y + (blockDim.y * threadIdx.z)))) % warpSize;
}

GRIDLENS_AT_CALLER unsigned __activemask() { return hook::active_lanes(); }
GRIDLENS_AT_CALLER unsigned __ballot_sync(unsigned mask, int vote) {
  return hook::ballot(mask, vote != 0);
}
GRIDLENS_AT_CALLER void __syncwarp(unsigned mask = ~0U) { hook::ballot(mask, false); }
GRIDLENS_AT_CALLER int __any_sync(unsigned mask, int vote) {
  return hook::ballot(mask, vote != 0) != 0 ? 1 : 0;
}
GRIDLENS_AT_CALLER int __all_sync(unsigned mask, int vote) {
  return hook::ballot(mask, vote == 0) != 0 ? 0 : 1;
}

template <class T>
GRIDLENS_UNWATCHED hook::Bits gridlens_bits(T value) {
  static_assert(sizeof(T) <= sizeof(hook::Bits), "a warp exchanges at most 8 bytes");
  union {
    hook::Bits bits;
    T value;
  } both{0};
  both.value = value;
  return both.bits;
}

template <class T>
GRIDLENS_UNWATCHED T gridlens_value(hook::Bits bits) {
  const union {
    hook::Bits bits;
    T value;
  } both{bits};
  return both.value;
}

template <class T>
GRIDLENS_AT_CALLER unsigned __match_any_sync(unsigned mask, T value) {
  return hook::match(mask, gridlens_bits(value));
}

/// `source` counts from the start of this lane's group of `width`. Outside it, a lane keeps its
/// own.
template <class T>
GRIDLENS_AT_CALLER T gridlens_shuffle(unsigned mask, T value, int source, int width) {
  const auto lane = static_cast<int>(gridlens_lane());
  const int from = source >= 0 && source < width ? lane - (lane % width) + source : lane;
  return gridlens_value<T>(hook::shuffle(mask, gridlens_bits(value), static_cast<unsigned>(from)));
}
#define GRIDLENS_SHUFFLE(name, source)                                              \
  template <class T>                                                                \
  GRIDLENS_AT_CALLER T name(unsigned mask, T value, int by, int width = warpSize) { \
    [[maybe_unused]] const int own = static_cast<int>(gridlens_lane()) % width;     \
    return gridlens_shuffle(mask, value, source, width);                            \
  }
GRIDLENS_SHUFFLE(__shfl_sync, (by & (width - 1)))
GRIDLENS_SHUFFLE(__shfl_up_sync, own - by)
GRIDLENS_SHUFFLE(__shfl_down_sync, own + by)
GRIDLENS_SHUFFLE(__shfl_xor_sync, own ^ by)

#define GRIDLENS_WARP_REDUCTION(name, result)                                \
  template <class T>                                                         \
  GRIDLENS_AT_CALLER T __reduce_##name##_sync(unsigned mask, T value) {      \
    const unsigned lanes = hook::ballot(mask, true);                         \
    T sum = __shfl_sync(mask, value, __builtin_ctz(lanes));                  \
    for (unsigned rest = lanes & (lanes - 1); rest != 0; rest &= rest - 1) { \
      const T next = __shfl_sync(mask, value, __builtin_ctz(rest));          \
      sum = result;                                                          \
    }                                                                        \
    return sum;                                                              \
  }
GRIDLENS_WARP_REDUCTION(add, sum + next)
GRIDLENS_WARP_REDUCTION(min, min(sum, next))
GRIDLENS_WARP_REDUCTION(max, max(sum, next))
GRIDLENS_WARP_REDUCTION(and, (sum & next))
GRIDLENS_WARP_REDUCTION(or, sum | next)
GRIDLENS_WARP_REDUCTION(xor, sum ^ next)

/// `result` is made of `old`, `value` and, for atomicCAS, `swapped`.
#define GRIDLENS_UPDATE(name, T, result)                                            \
  GRIDLENS_UNWATCHED __attribute__((noinline)) inline T gridlens_update_##name(     \
      volatile T* address, T value, [[maybe_unused]] T swapped) {                   \
    T old = *address;                                                               \
    T now = result;                                                                 \
    while (!__atomic_compare_exchange(address, &old, &now, false, __ATOMIC_SEQ_CST, \
                                      __ATOMIC_SEQ_CST)) {                          \
      now = result;                                                                 \
    }                                                                               \
    return old;                                                                     \
  }
#define GRIDLENS_ATOMIC(name, use, result, T)                      \
  GRIDLENS_UPDATE(name, T, result)                                 \
  GRIDLENS_AT_CALLER T atomic##name(T* address, T value) {         \
    hook::atomic(address, sizeof(T), hook::Use::use);              \
    return gridlens_update_##name(address, value, 0);              \
  }                                                                \
  GRIDLENS_AT_CALLER T atomic##name##_block(T* address, T value) { \
    return atomic##name(address, value);                           \
  }
#define GRIDLENS_INTEGER_ATOMICS(T)                                   \
  GRIDLENS_ATOMIC(Add, kAtomic, old + value, T)                       \
  GRIDLENS_ATOMIC(Sub, kAtomic, old - value, T)                       \
  GRIDLENS_ATOMIC(Exch, kExchange, value, T)                          \
  GRIDLENS_ATOMIC(Min, kAtomicTest, value < old ? value : old, T)     \
  GRIDLENS_ATOMIC(Max, kAtomicTest, value > old ? value : old, T)     \
  GRIDLENS_ATOMIC(And, kAtomic, (old & value), T)                     \
  GRIDLENS_ATOMIC(Or, kAtomic, old | value, T)                        \
  GRIDLENS_ATOMIC(Xor, kAtomic, old ^ value, T)                       \
  GRIDLENS_UPDATE(CAS, T, old == value ? swapped : old)               \
  GRIDLENS_AT_CALLER T atomicCAS(T* address, T expected, T swapped) { \
    hook::atomic(address, sizeof(T), hook::Use::kSwap);               \
    return gridlens_update_CAS(address, expected, swapped);           \
  }
GRIDLENS_INTEGER_ATOMICS(int)
GRIDLENS_INTEGER_ATOMICS(unsigned)
GRIDLENS_INTEGER_ATOMICS(long long)
GRIDLENS_INTEGER_ATOMICS(unsigned long long)
GRIDLENS_ATOMIC(Inc, kAtomic, old >= value ? 0 : old + 1, unsigned)
GRIDLENS_ATOMIC(Dec, kAtomic, old == 0 || old > value ? value : old - 1, unsigned)
GRIDLENS_ATOMIC(Add, kAtomic, old + value, float)
GRIDLENS_ATOMIC(Add, kAtomic, old + value, double)
GRIDLENS_ATOMIC(Exch, kExchange, value, float)

}  // namespace gridlens_sim

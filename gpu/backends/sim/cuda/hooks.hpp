// What compiled CUDA calls in the simulator, beside the sanitizers' functions in engine/hooks.cpp.
#pragma once

#include "gpu/backends/sim/cuda/vector_types.hpp"
#include "gpu/core/user_kernel/signature.hpp"

inline namespace gridlens_sim {
namespace hook {

using Size = decltype(sizeof(0));
using Bits = unsigned long long;

enum class Use : unsigned char {
  kRead,
  kWrite,
  kAtomic,
  kAtomicTest,  ///< As atomicMax, beside which a plain read may be meant.
  kSwap,        ///< atomicCAS, which is rightly used beside plain reads.
  kExchange,    ///< The same, and it needs nothing to have been written.
};

// For a thread of a kernel. Those with a mask wait for its lanes.
/// Returns how many of the block's threads have voted for it.
int barrier(bool vote, int line);
Bits shuffle(unsigned mask, Bits value, unsigned source_lane);
/// The lanes that give the same value.
unsigned match(unsigned mask, Bits value);
unsigned ballot(unsigned mask, bool vote);
unsigned active_lanes();
void fence();
void atomic(const void* address, Size bytes, Use use);
[[noreturn]] void fail(const char* deed);
long long nanoseconds();

struct Argument {
  GridlensType type;
  const void* value;
};

/// A kernel with its arguments.
struct Call {
  const char* name;
  const char* file;
  const char* parameter_names;  ///< With commas between.
  const Argument* arguments;
  int argument_count;
  void (*run_thread)(const void* closure);
  const void* closure;
  Size closure_bytes;
};

// For the host's code. Those that return an int return a cudaError_t.
/// Keeps a copy for the next launch.
void prepare(const Call& call);
void launch(dim3 grid, dim3 block, Size shared_bytes = 0, void* stream = nullptr);
int allocate(void** address, Size bytes, bool for_host_too);
int release(void* address);
/// `kind` is a cudaMemcpyKind. `room` is the least that the compiler knows either side to have.
int copy(void* to, const void* from, Size bytes, int kind, Size room);
int fill(void* address, int value, Size bytes);
/// The address itself if a __device__ or __constant__ variable has it; else null, and a fault.
void* symbol(const void* address);
/// Prints what kernels have printed.
int synchronise();
void allow_more_shared_memory();
int& last_error();
/// Says once that the program's times are not a GPU's.
void label_times();

}  // namespace hook
}  // namespace gridlens_sim

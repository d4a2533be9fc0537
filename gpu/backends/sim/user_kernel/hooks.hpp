// What the simulator and a user's compiled kernel know of each other. It includes nothing, as the
// user's kernel is compiled with no standard headers.
#pragma once

struct GridlensTriple {
  unsigned x, y, z;
};

struct GridlensPlace {
  GridlensTriple thread, block, block_size, grid_size;
};

enum class GridlensUse : unsigned char { kRead, kWrite, kAtomic };

/// `code` is the address after the kernel's call.
struct GridlensHooks {
  /// A read of these bytes needs no call.
  const char* in;
  unsigned long in_bytes;

  const GridlensPlace* (*place)();
  void (*touch)(const void* address, unsigned long bytes, GridlensUse use, const void* code);
  /// Returns how many of the block's threads have voted for it.
  int (*barrier)(bool vote, int line);
  /// These two do not return.
  void (*bad_index)(long index, const char* type, const void* code);
  void (*fail)(const char* deed, const void* code);
  void (*print)(const char* format, __builtin_va_list arguments);
  long long (*clock)();
};

/// A compiled kernel exports one, as gridlens_module.
struct GridlensModule {
  GridlensHooks* hooks;
  void (*run)(const void* in, void* out, int width, int height, int radius);
};

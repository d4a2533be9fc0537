// Cooperative groups' blocks and tiles, made of plain CUDA. NVRTC is given this too, since it may
// be installed without the toolkit's headers.
#pragma once

#ifdef __CUDACC_RTC__
#define GRIDLENS_GROUP __device__ __forceinline__
#define GRIDLENS_BLOCK_BARRIER(line) __syncthreads()
#define GRIDLENS_CALLERS_LINE 0
#else
#define GRIDLENS_GROUP GRIDLENS_AT_CALLER
#define GRIDLENS_BLOCK_BARRIER(line) __syncthreads(line)
#define GRIDLENS_CALLERS_LINE __builtin_LINE()
#endif

namespace cooperative_groups {

/// A whole block, or a part of a warp.
class thread_group {
 public:
  GRIDLENS_GROUP explicit thread_group(unsigned tile_size = 0) : tile_size_(tile_size) {}

  GRIDLENS_GROUP unsigned num_threads() const { return tile_size_ > 0 ? tile_size_ : block_size(); }
  GRIDLENS_GROUP unsigned size() const { return num_threads(); }
  GRIDLENS_GROUP unsigned thread_rank() const { return rank_in_block() % num_threads(); }
  GRIDLENS_GROUP void sync([[maybe_unused]] int line = GRIDLENS_CALLERS_LINE) const {
    tile_size_ > 0 ? __syncwarp(mask()) : GRIDLENS_BLOCK_BARRIER(line);
  }

 protected:
  GRIDLENS_GROUP static unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
  GRIDLENS_GROUP static unsigned rank_in_block() {
    return threadIdx.x + (blockDim.x * (threadIdx.y + (blockDim.y * threadIdx.z)));
  }
  GRIDLENS_GROUP unsigned first_lane() const { return (rank_in_block() % 32) - thread_rank(); }
  GRIDLENS_GROUP unsigned mask() const { return ~0U >> (32 - tile_size_) << first_lane(); }

 private:
  unsigned tile_size_;
};

struct thread_block : thread_group {
  GRIDLENS_GROUP static dim3 group_index() { return blockIdx; }
  GRIDLENS_GROUP static dim3 thread_index() { return threadIdx; }
  GRIDLENS_GROUP static dim3 group_dim() { return blockDim; }
  GRIDLENS_GROUP static dim3 dim_threads() { return blockDim; }
};

template <unsigned kSize, class Parent = void>
struct thread_block_tile : thread_group {
  static_assert(kSize <= 32, "gridlens lacks tiles of more than a warp");

  GRIDLENS_GROUP thread_block_tile() : thread_group(kSize) {}
  template <class Other>
  GRIDLENS_GROUP thread_block_tile(const thread_block_tile<kSize, Other>&) : thread_group(kSize) {}

  GRIDLENS_GROUP static constexpr unsigned size() { return kSize; }
  GRIDLENS_GROUP static constexpr unsigned num_threads() { return kSize; }
  GRIDLENS_GROUP static unsigned meta_group_rank() { return rank_in_block() / kSize; }
  GRIDLENS_GROUP static unsigned meta_group_size() { return (block_size() + kSize - 1) / kSize; }
#define GRIDLENS_TILE_SHUFFLE(name)                   \
  template <class T>                                  \
  GRIDLENS_GROUP T name(T value, int by) const {      \
    return __##name##_sync(mask(), value, by, kSize); \
  }
  GRIDLENS_TILE_SHUFFLE(shfl)
  GRIDLENS_TILE_SHUFFLE(shfl_up)
  GRIDLENS_TILE_SHUFFLE(shfl_down)
  GRIDLENS_TILE_SHUFFLE(shfl_xor)
  GRIDLENS_GROUP int any(int vote) const { return __any_sync(mask(), vote); }
  GRIDLENS_GROUP int all(int vote) const { return __all_sync(mask(), vote); }
  GRIDLENS_GROUP unsigned ballot(int vote) const {
    return (__ballot_sync(mask(), vote) & mask()) >> first_lane();
  }
};

/// It has indices, and no barrier.
struct grid_group {
  GRIDLENS_GROUP static unsigned long long num_blocks() {
    return 1ULL * gridDim.x * gridDim.y * gridDim.z;
  }
  GRIDLENS_GROUP static unsigned long long block_rank() {
    return blockIdx.x + (1ULL * gridDim.x * (blockIdx.y + (gridDim.y * blockIdx.z)));
  }
  GRIDLENS_GROUP static unsigned long long num_threads() {
    return num_blocks() * thread_group().size();
  }
  GRIDLENS_GROUP static unsigned long long size() { return num_threads(); }
  GRIDLENS_GROUP static unsigned long long thread_rank() {
    return (block_rank() * thread_group().size()) + thread_group().thread_rank();
  }
  template <bool kPossible = false>
  GRIDLENS_GROUP void sync() const {
    static_assert(kPossible, "gridlens lacks barriers between blocks");
  }
};

GRIDLENS_GROUP thread_block this_thread_block() { return thread_block(); }
GRIDLENS_GROUP grid_group this_grid() { return {}; }
GRIDLENS_GROUP thread_group tiled_partition(const thread_group&, unsigned size) {
  return thread_group(size);
}
template <unsigned kSize, class Parent>
GRIDLENS_GROUP thread_block_tile<kSize, Parent> tiled_partition(const Parent&) {
  return {};
}
GRIDLENS_GROUP void sync(const thread_group& group, int line = GRIDLENS_CALLERS_LINE) {
  group.sync(line);
}

#define GRIDLENS_GROUP_OPERATION(name, result)                     \
  template <class T>                                               \
  struct name {                                                    \
    GRIDLENS_GROUP T operator()(T a, T b) const { return result; } \
  };
GRIDLENS_GROUP_OPERATION(plus, a + b)
GRIDLENS_GROUP_OPERATION(less, b < a ? b : a)
GRIDLENS_GROUP_OPERATION(greater, a < b ? b : a)
GRIDLENS_GROUP_OPERATION(bit_and, (a & b))
GRIDLENS_GROUP_OPERATION(bit_or, a | b)
GRIDLENS_GROUP_OPERATION(bit_xor, a ^ b)

template <class Tile, class T, class Operation>
GRIDLENS_GROUP T reduce(const Tile& tile, T value, Operation operation) {
  for (int by = Tile::size() / 2; by > 0; by /= 2)
    value = operation(value, tile.shfl_xor(value, by));
  return value;
}

template <class Tile, class T, class Operation = plus<T>>
GRIDLENS_GROUP T inclusive_scan(const Tile& tile, T value, Operation operation = {}) {
  for (unsigned by = 1; by < Tile::size(); by *= 2) {
    const T earlier = tile.shfl_up(value, by);
    if (tile.thread_rank() >= by) value = operation(earlier, value);
  }
  return value;
}

template <class Tile, class T, class Operation = plus<T>>
GRIDLENS_GROUP T exclusive_scan(const Tile& tile, T value, Operation operation = {}) {
  const T earlier = tile.shfl_up(inclusive_scan(tile, value, operation), 1);
  return tile.thread_rank() > 0 ? earlier : T{};
}

}  // namespace cooperative_groups

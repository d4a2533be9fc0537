// A range is the least colour value (.x) and the greatest (.y). This
// thread's is that of its pixel, or an empty one.
__device__ inline ushort2 own_range(const uchar4* in, int width,
                                    int height, int pitch,
                                    bool by_column) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (by_column) swap(x, y);
  uchar4 p = make_uchar4(0, 0, 0, 0);
  if (x < width && y < height) p = in[y * pitch + x];
  if (p.w == 0) return make_ushort2(255, 0);
  return make_ushort2(min(min(p.x, p.y), p.z), max(max(p.x, p.y), p.z));
}

__device__ inline ushort2 joined(ushort2 a, ushort2 b) {
  return make_ushort2(min(a.x, b.x), max(a.y, b.y));
}

// Joins a block's range to the whole picture's.
__device__ inline void report(ushort2 own, int* range) {
  atomicMin(&range[0], own.x);
  atomicMax(&range[1], own.y);
}

// A tree for each block, in global memory. The threads that go on lie
// ever further apart, so warps keep running for a few lanes each.
__global__ void range_naive(const uchar4* in, ushort2* scratch,
                            int* range, int width, int height,
                            int pitch, bool by_column) {
  const int t = threadIdx.y * blockDim.x + threadIdx.x;
  const int threads = blockDim.x * blockDim.y;
  const size_t block = blockIdx.y * gridDim.x + blockIdx.x;
  ushort2* const own = &scratch[block * threads];
  own[t] = own_range(in, width, height, pitch, by_column);

  for (int stride = 1; stride < threads; stride *= 2) {
    __syncthreads();
    if (t % (2 * stride) == 0 && t + stride < threads) {
      const ushort2 mine = own[t];
      const ushort2 other = own[t + stride];
      own[t] = joined(mine, other);
    }
  }
  if (t == 0) report(own[0], range);
}

// The upper half is folded onto the lower, so the threads that go on
// are neighbours. Whole warps fall idle, and the rest are coalesced.
__global__ void range_convergent(const uchar4* in, ushort2* scratch,
                                 int* range, int width, int height,
                                 int pitch, bool by_column) {
  const int t = threadIdx.y * blockDim.x + threadIdx.x;
  const int threads = blockDim.x * blockDim.y;
  const size_t block = blockIdx.y * gridDim.x + blockIdx.x;
  ushort2* const own = &scratch[block * threads];
  own[t] = own_range(in, width, height, pitch, by_column);

  for (int remaining = threads; remaining > 1;
       remaining = (remaining + 1) / 2) {
    __syncthreads();
    const int stride = (remaining + 1) / 2;
    if (t + stride < remaining) {
      const ushort2 mine = own[t];
      const ushort2 other = own[t + stride];
      own[t] = joined(mine, other);
    }
  }
  if (t == 0) report(own[0], range);
}

// The convergent tree in shared memory. Global memory is read once.
__global__ void range_shared(const uchar4* in, int* range, int width,
                             int height, int pitch, bool by_column) {
  extern __shared__ ushort2 partial[];
  const int t = threadIdx.y * blockDim.x + threadIdx.x;
  const int threads = blockDim.x * blockDim.y;
  partial[t] = own_range(in, width, height, pitch, by_column);

  for (int remaining = threads; remaining > 1;
       remaining = (remaining + 1) / 2) {
    __syncthreads();
    const int stride = (remaining + 1) / 2;
    if (t + stride < remaining) {
      const ushort2 mine = partial[t];
      const ushort2 other = partial[t + stride];
      partial[t] = joined(mine, other);
    }
  }
  if (t == 0) report(partial[0], range);
}

// The tree of a warp's first lanes, which read each other's registers.
// Lane 0 ends with the range of all.
__device__ inline ushort2 warp_range(ushort2 own, int lane, int lanes) {
  const unsigned mask = 0xFFFFFFFF >> (32 - lanes);
  for (int stride = 16; stride > 0; stride /= 2) {
    const int from = min(lane + stride, lanes - 1);
    const int both = __shfl_sync(mask, own.x | own.y << 16, from);
    own = joined(own, make_ushort2(both & 0xFFFF, both >> 16));
  }
  return own;
}

// A warp needs no barrier to shuffle. Shared memory only takes each
// warp's range to the first, which shuffles again.
__global__ void range_shuffle(const uchar4* in, int* range, int width,
                              int height, int pitch, bool by_column) {
  extern __shared__ ushort2 partial[];
  const int t = threadIdx.y * blockDim.x + threadIdx.x;
  const int threads = blockDim.x * blockDim.y;
  const int warp = t / 32;
  ushort2 own = own_range(in, width, height, pitch, by_column);
  own = warp_range(own, t % 32, min(threads - warp * 32, 32));
  if (t % 32 == 0) partial[warp] = own;
  __syncthreads();

  const int warps = (threads + 31) / 32;
  if (t >= warps) return;
  own = partial[t];
  own = warp_range(own, t, warps);
  if (t == 0) report(own, range);
}

// One thread per pixel stretches the range from black to white. A flat
// picture stays as it is.
__global__ void levels_naive(const uchar4* in, const int* range,
                             uchar4* out, double* slider, int width,
                             int height, int pitch,
                             RoundingMode rounding, bool by_column) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (by_column) swap(x, y);
  if (x >= width || y >= height) return;

  const bool flat = range[1] <= range[0];
  const int low = flat ? 0 : range[0];
  const int high = flat ? 255 : range[1];
  if (x + y == 0) {  // Tells the window what was found.
    slider[0] = low;
    slider[1] = high;
  }
  uchar4 p = in[y * pitch + x];
  p.x = round_to_byte((p.x - low) * 255.F / (high - low), rounding);
  p.y = round_to_byte((p.y - low) * 255.F / (high - low), rounding);
  p.z = round_to_byte((p.z - low) * 255.F / (high - low), rounding);
  out[y * pitch + x] = p;
}

template <class Launcher>
static void launch_levels(const Pass& pass, const TeachingArguments& a,
                          const Launcher& launcher) {
  using namespace filters::levels;
  auto* const slider = static_cast<double*>(launcher.memory.statistics);
  auto* const range = reinterpret_cast<int*>(slider + 2);
  auto* const scratch = static_cast<ushort2*>(launcher.memory.sums);
  if (pass.prepares) a.copy->to_global(range, {255, 0});
  if (!pass.prepares) {
    launcher.template run<&Kernels::levels_naive>(
        a.in, range, a.out, slider, a.width, a.height, a.pitch,
        a.rounding, a.by_column);
  } else if (pass.kernel == Kernel::kNaive) {
    launcher.template run<&Kernels::range_naive>(
        a.in, scratch, range, a.width, a.height, a.pitch, a.by_column);
  } else if (pass.kernel == kConvergent) {
    launcher.template run<&Kernels::range_convergent>(
        a.in, scratch, range, a.width, a.height, a.pitch, a.by_column);
  } else if (pass.kernel == kShared) {
    launcher.template run<&Kernels::range_shared>(
        a.in, range, a.width, a.height, a.pitch, a.by_column);
  } else {
    launcher.template run<&Kernels::range_shuffle>(
        a.in, range, a.width, a.height, a.pitch, a.by_column);
  }
}

// There is a bin for each grey. __fmul_rn keeps a product from being
// fused into the sum, which would give other bins than a CPU does.
__device__ inline int bin_of_pixel(uchar4 pixel) {
  const float grey = __fmul_rn(pixel.x, 0.299F) +
                     __fmul_rn(pixel.y, 0.587F) +
                     __fmul_rn(pixel.z, 0.114F);
  return round_to_byte(grey, NEAREST);
}

// One thread per pixel, and one atomic in global memory for each.
// Those that meet at a bin have to take turns.
__global__ void histogram_naive(const uchar4* in, unsigned* counts,
                                int width, int height, int pitch,
                                bool by_column) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (by_column) swap(x, y);
  if (x >= width || y >= height) return;

  const uchar4 pixel = in[y * pitch + x];
  if (pixel.w > 0) atomicAdd(&counts[bin_of_pixel(pixel)], 1);
}

// Each block counts in bins of its own, in shared memory, and then
// adds those that are not empty to the whole.
__global__ void histogram_private(const uchar4* in, unsigned* counts,
                                  int width, int height, int pitch,
                                  bool by_column) {
  extern __shared__ unsigned bins[];
  const int id = threadIdx.y * blockDim.x + threadIdx.x;
  const int threads = blockDim.x * blockDim.y;
  for (int bin = id; bin < 256; bin += threads) bins[bin] = 0;
  __syncthreads();

  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (by_column) swap(x, y);
  if (x < width && y < height) {
    const uchar4 pixel = in[y * pitch + x];
    if (pixel.w > 0) atomicAdd(&bins[bin_of_pixel(pixel)], 1);
  }
  __syncthreads();

  for (int bin = id; bin < 256; bin += threads) {
    const unsigned count = bins[bin];
    if (count > 0) atomicAdd(&counts[bin], count);
  }
}

// Each thread counts several pixels, so there are fewer blocks to
// clear their bins and to add them to the whole.
__global__ void histogram_coarsened(const uchar4* in, unsigned* counts,
                                    int width, int height, int pitch,
                                    int coarsening, bool by_column) {
  extern __shared__ unsigned bins[];
  const int id = threadIdx.y * blockDim.x + threadIdx.x;
  const int threads = blockDim.x * blockDim.y;
  for (int bin = id; bin < 256; bin += threads) bins[bin] = 0;
  __syncthreads();

  for (int k = 0; k < coarsening; ++k) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = (blockIdx.y * coarsening + k) * blockDim.y + threadIdx.y;
    if (by_column) swap(x, y);
    if (x < width && y < height) {
      const uchar4 pixel = in[y * pitch + x];
      if (pixel.w > 0) atomicAdd(&bins[bin_of_pixel(pixel)], 1);
    }
  }
  __syncthreads();

  for (int bin = id; bin < 256; bin += threads) {
    const unsigned count = bins[bin];
    if (count > 0) atomicAdd(&counts[bin], count);
  }
}

// The running total, by one block of 256 threads. After the step of a
// stride, each bin holds the sum of twice that many.
__global__ void scan_kogge_stone(const unsigned* counts,
                                 unsigned* totals) {
  extern __shared__ unsigned bins[];
  const int t = threadIdx.x;
  bins[t] = counts[t];

  for (int stride = 1; stride < 256; stride *= 2) {
    __syncthreads();
    unsigned sum = 0;
    if (t >= stride) sum = bins[t] + bins[t - stride];
    __syncthreads();  // All have read before any writes.
    if (t >= stride) bins[t] = sum;
  }
  totals[t] = bins[t];
}

// The running total, by one block of 128 threads. A tree sums on the
// way up, and a second hands its sums on to the bins between.
__global__ void scan_brent_kung(const unsigned* counts,
                                unsigned* totals) {
  extern __shared__ unsigned bins[];
  const int t = threadIdx.x;
  bins[t] = counts[t];
  bins[t + 128] = counts[t + 128];

  for (int stride = 1; stride <= 128; stride *= 2) {
    __syncthreads();
    const int i = (t + 1) * 2 * stride - 1;
    if (i < 256) bins[i] += bins[i - stride];
  }
  for (int stride = 64; stride > 0; stride /= 2) {
    __syncthreads();
    const int i = (t + 1) * 2 * stride - 1;
    if (i + stride < 256) bins[i + stride] += bins[i];
  }
  __syncthreads();
  totals[t] = bins[t];
  totals[t + 128] = bins[t + 128];
}

// What each code becomes, by one block of 256 threads. The darkest
// grey that there is turns black, and a flat picture stays as it is.
__global__ void equalise_table(const unsigned* totals, unsigned* table,
                               RoundingMode rounding) {
  unsigned first = 0;
  for (int bin = 0; bin < 256 && first == 0; ++bin) first = totals[bin];
  const unsigned rest = totals[255] - first;

  const unsigned code = threadIdx.x;
  const unsigned long long above = max(totals[code], first) - first;
  table[code] = rest > 0 ? divide(255 * above, rest, rounding) : code;
}

// One thread per pixel looks its colours up.
__global__ void equalise_naive(const uchar4* in, const unsigned* table,
                               uchar4* out, int width, int height,
                               int pitch, bool by_column) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (by_column) swap(x, y);
  if (x >= width || y >= height) return;

  const uchar4 pixel = in[y * pitch + x];
  const uchar4 result = make_uchar4(table[pixel.x], table[pixel.y],
                                    table[pixel.z], pixel.w);
  out[y * pitch + x] = result;
}

template <class Launcher>
static void launch_equalise(const Pass& pass,
                            const TeachingArguments& a,
                            const Launcher& launcher) {
  using namespace filters::equalise;
  auto* const counts = static_cast<unsigned*>(launcher.memory.sums);
  unsigned* const totals = counts + kBins;
  unsigned* const table = totals + kBins;
  const Part part = pass.arguments.as<Part>();
  if (part == Part::kHistogram) {
    a.copy->to_global(counts, std::vector<unsigned>(kBins));
  }
  if (part == Part::kLookUp) {
    launcher.template run<&Kernels::equalise_naive>(
        a.in, table, a.out, a.width, a.height, a.pitch, a.by_column);
  } else if (part == Part::kTable) {
    launcher.template run<&Kernels::equalise_table>(totals, table,
                                                    a.rounding);
  } else if (pass.kernel == kBrentKung) {
    launcher.template run<&Kernels::scan_brent_kung>(counts, totals);
  } else if (pass.kernel == kKoggeStone) {
    launcher.template run<&Kernels::scan_kogge_stone>(counts, totals);
  } else if (pass.kernel == kCoarsened) {
    launcher.template run<&Kernels::histogram_coarsened>(
        a.in, counts, a.width, a.height, a.pitch, pass.coarsening,
        a.by_column);
  } else if (pass.kernel == kPrivate) {
    launcher.template run<&Kernels::histogram_private>(
        a.in, counts, a.width, a.height, a.pitch, a.by_column);
  } else {
    launcher.template run<&Kernels::histogram_naive>(
        a.in, counts, a.width, a.height, a.pitch, a.by_column);
  }
}

// The square around a pixel, and what the picture's edge does to it.
struct Window {
  int x, y, radius, width, height;
  BorderRule border;

  __device__ int pixels_inside() const {
    return (min(x + radius + 1, width) - max(x - radius, 0)) *
           (min(y + radius + 1, height) - max(y - radius, 0));
  }
  __device__ int count() const {
    const int side = 2 * radius + 1;
    return border == SHRINK ? pixels_inside() : side * side;
  }
  __device__ bool keeps_pixel() const {
    return border == KEEP && pixels_inside() < count();
  }
};

// One thread per pixel, and every thread reads its whole window.
__global__ void blur_naive(const uchar4* in, uchar4* out, int width,
                           int height, int pitch, int radius,
                           BorderRule border,
                           unsigned char outside_alpha,
                           RoundingMode rounding, bool by_column) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (by_column) swap(x, y);
  if (x >= width || y >= height) return;

  Sum sum;
  for (int dy = -radius; dy <= radius; ++dy) {
    const int row = inside(y + dy, height, border);
    for (int dx = -radius; dx <= radius; ++dx) {
      const int column = inside(x + dx, width, border);
      uchar4 pixel = make_uchar4(0, 0, 0, outside_alpha);
      if (row >= 0 && column >= 0) pixel = in[row * pitch + column];
      sum.add(pixel);
    }
  }
  const Window window{x, y, radius, width, height, border};
  uchar4 result = mean(sum, window.count(), rounding);
  if (window.keeps_pixel()) result = in[y * pitch + x];
  out[y * pitch + x] = result;
}

// Separable, first pass: the sum of the window's middle row. It is
// stored whole, in 16 bytes, since rounding it would change the result.
__global__ void blur_across(const uchar4* in, RowSum* sums, int width,
                            int height, int pitch, int radius,
                            BorderRule border,
                            unsigned char outside_alpha,
                            bool by_column) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (by_column) swap(x, y);
  if (x >= width || y >= height) return;

  RowSum sum;
  for (int dx = -radius; dx <= radius; ++dx) {
    const int column = inside(x + dx, width, border);
    uchar4 pixel = make_uchar4(0, 0, 0, outside_alpha);
    if (column >= 0) pixel = in[y * pitch + column];
    sum.add(pixel);
  }
  sums[y * pitch + x] = sum;
}

// Separable, second pass: a window is the sum of its rows. The two
// passes make 2(2r + 1) reads for a pixel, not (2r + 1)².
__global__ void blur_down(const uchar4* in, const RowSum* sums,
                          uchar4* out, int width, int height, int pitch,
                          int radius, BorderRule border,
                          unsigned char outside_alpha,
                          RoundingMode rounding, bool by_column) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (by_column) swap(x, y);
  if (x >= width || y >= height) return;

  Sum sum;
  for (int dy = -radius; dy <= radius; ++dy) {
    const int row = inside(y + dy, height, border);
    RowSum part{0, 0, 0, outside_alpha * (2U * radius + 1)};
    if (row >= 0) part = sums[row * pitch + x];
    sum.add(part);
  }
  const Window window{x, y, radius, width, height, border};
  uchar4 result = mean(sum, window.count(), rounding);
  if (window.keeps_pixel()) result = in[y * pitch + x];
  out[y * pitch + x] = result;
}

// The block loads its pixels and their halo once, into shared memory.
__global__ void blur_tiled(const uchar4* in, uchar4* out, int width,
                           int height, int pitch, int radius,
                           BorderRule border,
                           unsigned char outside_alpha,
                           RoundingMode rounding, bool by_column) {
  extern __shared__ uchar4 tile[];
  const int across = blockDim.x + 2 * radius;
  const int down = blockDim.y + 2 * radius;

  const int id = threadIdx.y * blockDim.x + threadIdx.x;
  for (int i = id; i < across * down; i += blockDim.x * blockDim.y) {
    int x = blockIdx.x * blockDim.x - radius + i % across;
    int y = blockIdx.y * blockDim.y - radius + i / across;
    if (by_column) swap(x, y);
    x = inside(x, width, border);
    y = inside(y, height, border);
    uchar4 pixel = make_uchar4(0, 0, 0, outside_alpha);
    if (x >= 0 && y >= 0) pixel = in[y * pitch + x];
    tile[i] = pixel;
  }
  __syncthreads();  // No thread may have returned before this.

  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (by_column) swap(x, y);
  if (x >= width || y >= height) return;

  Sum sum;
  for (int dy = 0; dy <= 2 * radius; ++dy) {
    for (int dx = 0; dx <= 2 * radius; ++dx) {
      sum.add(tile[(threadIdx.y + dy) * across + threadIdx.x + dx]);
    }
  }
  const Window window{x, y, radius, width, height, border};
  uchar4 result = mean(sum, window.count(), rounding);
  if (window.keeps_pixel()) result = in[y * pitch + x];
  out[y * pitch + x] = result;
}

template <class Launcher>
static void launch_blur(const Pass& pass, const TeachingArguments& a,
                        const Launcher& launcher) {
  const int radius = filters::blur::radius_of(pass);
  const u8 alpha =
      pass.border == Border::kZero && pass.opaque ? 255 : 0;
  auto* const sums = static_cast<RowSum*>(launcher.memory.sums);
  if (pass.kernel == Kernel::kNaive) {
    launcher.template run<&Kernels::blur_naive>(
        a.in, a.out, a.width, a.height, a.pitch, radius, a.border,
        alpha, a.rounding, a.by_column);
  } else if (pass.kernel == filters::blur::kTiled) {
    launcher.template run<&Kernels::blur_tiled>(
        a.in, a.out, a.width, a.height, a.pitch, radius, a.border,
        alpha, a.rounding, a.by_column);
  } else if (pass.prepares) {
    launcher.template run<&Kernels::blur_across>(
        a.in, sums, a.width, a.height, a.pitch, radius, a.border, alpha,
        a.by_column);
  } else {
    const RowSum* const rows = sums;
    launcher.template run<&Kernels::blur_down>(
        a.in, rows, a.out, a.width, a.height, a.pitch, radius, a.border,
        alpha, a.rounding, a.by_column);
  }
}

// The sums of a window's colours, each times its weight.
struct WeightedSum {
  float r = 0, g = 0, b = 0;

  __device__ void add(uchar4 pixel, float weight) {
    r += weight * pixel.x;
    g += weight * pixel.y;
    b += weight * pixel.z;
  }
  __device__ uchar4 rounded(unsigned char alpha,
                            RoundingMode rounding) const {
    return make_uchar4(round_to_byte(r, rounding),
                       round_to_byte(g, rounding),
                       round_to_byte(b, rounding), alpha);
  }
};

// One thread per pixel. For every three multiply-adds, it reads a
// pixel and a weight from global memory.
__global__ void convolve_naive(const uchar4* in, const float* weights,
                               uchar4* out, int width, int height,
                               int pitch, int radius, BorderRule border,
                               RoundingMode rounding, bool by_column) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (by_column) swap(x, y);
  if (x >= width || y >= height) return;

  const int side = 2 * radius + 1;
  WeightedSum sum;
  for (int j = 0; j < side; ++j) {
    const int row = inside(y + j - radius, height, border);
    for (int i = 0; i < side; ++i) {
      const int column = inside(x + i - radius, width, border);
      if (row < 0 || column < 0) continue;
      const uchar4 pixel = in[row * pitch + column];
      sum.add(pixel, weights[j * side + i]);
    }
  }
  const uchar4 result = sum.rounded(in[y * pitch + x].w, rounding);
  out[y * pitch + x] = result;
}

// The weights are in constant memory. All lanes of a warp want the
// same one at once, and its cache hands that to them all.
__global__ void convolve_constant(const uchar4* in, uchar4* out,
                                  int width, int height, int pitch,
                                  int radius, BorderRule border,
                                  RoundingMode rounding,
                                  bool by_column) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (by_column) swap(x, y);
  if (x >= width || y >= height) return;

  const int side = 2 * radius + 1;
  WeightedSum sum;
  for (int j = 0; j < side; ++j) {
    const int row = inside(y + j - radius, height, border);
    for (int i = 0; i < side; ++i) {
      const int column = inside(x + i - radius, width, border);
      if (row < 0 || column < 0) continue;
      const uchar4 pixel = in[row * pitch + column];
      sum.add(pixel, constant_weights[j * side + i]);
    }
  }
  const uchar4 result = sum.rounded(in[y * pitch + x].w, rounding);
  out[y * pitch + x] = result;
}

// The block loads its pixels and their halo once, into shared memory.
// That deals with the border too, so the inner loop has no tests.
__global__ void convolve_tiled(const uchar4* in, uchar4* out, int width,
                               int height, int pitch, int radius,
                               BorderRule border, RoundingMode rounding,
                               bool by_column) {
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
    uchar4 pixel = make_uchar4(0, 0, 0, 0);
    if (x >= 0 && y >= 0) pixel = in[y * pitch + x];
    tile[i] = pixel;
  }
  __syncthreads();

  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (by_column) swap(x, y);
  if (x >= width || y >= height) return;
  const int side = 2 * radius + 1;
  const uchar4* const window =
      &tile[threadIdx.y * across + threadIdx.x];
  WeightedSum sum;
  for (int j = 0; j < side; ++j) {
    for (int i = 0; i < side; ++i) {
      const uchar4 pixel = window[j * across + i];
      sum.add(pixel, constant_weights[j * side + i]);
    }
  }
  const uchar4 result =
      sum.rounded(window[radius * across + radius].w, rounding);
  out[y * pitch + x] = result;
}

template <class Launcher>
static void launch_convolve(const Pass& pass,
                            const TeachingArguments& a,
                            const Launcher& launcher) {
  using namespace filters::convolve;
  const Matrix& matrix = *pass.arguments.as<Values>().matrix;
  const int radius = matrix.radius();
  // With the threads in columns, the tile lies turned.
  const std::vector<float> rows =
      matrix.square_rows(pass.kernel == kTiled && a.by_column);
  if (pass.kernel == Kernel::kNaive) {
    auto* const weights = static_cast<float*>(launcher.memory.sums);
    a.copy->to_global(weights, rows);
    launcher.template run<&Kernels::convolve_naive>(
        a.in, weights, a.out, a.width, a.height, a.pitch, radius,
        a.border, a.rounding, a.by_column);
    return;
  }
  a.copy->to_constant(constant_weights, rows);
  if (pass.kernel == kConstant) {
    launcher.template run<&Kernels::convolve_constant>(
        a.in, a.out, a.width, a.height, a.pitch, radius, a.border,
        a.rounding, a.by_column);
  } else {
    launcher.template run<&Kernels::convolve_tiled>(
        a.in, a.out, a.width, a.height, a.pitch, radius, a.border,
        a.rounding, a.by_column);
  }
}

// A blur's radius, and its rules for the picture's edge.
struct Blur {
  int radius;
  int width, height;
  Border border;
  Rounding rounding;
  Rgba outside;        // What a window finds where there is no pixel.
  RowSum outside_row;  // A whole row of that.

  // The column or row that stands in for one past the edge, or -1.
  __device__ int column(int x) const {
    return border_index(x, width, border);
  }
  __device__ int row(int y) const {
    return border_index(y, height, border);
  }

  // Whether the pixel stays as it is, for being near the edge.
  __device__ bool keeps(int x, int y) const {
    return border == Border::kKeep && !(window_fits(x, radius, width) &&
                                        window_fits(y, radius, height));
  }

  __device__ Rgba average(Sum window, int x, int y) const {
    int count = (2 * radius + 1) * (2 * radius + 1);
    if (border == Border::kShrink) {
      count = positions_inside(x, radius, width) *
              positions_inside(y, radius, height);
    }
    return mean(window, count, rounding);
  }
};

// One thread per pixel, and every thread reads its whole window.
__global__ void blur_naive(Picture in, Picture out, Blur blur,
                           Mapping mapping) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (mapping == Mapping::kColumn) swap(x, y);
  if (x >= in.width || y >= in.height) return;

  Sum sum;
  for (int dy = -blur.radius; dy <= blur.radius; ++dy) {
    const int row = blur.row(y + dy);
    for (int dx = -blur.radius; dx <= blur.radius; ++dx) {
      sum.add(in.read_or(blur.column(x + dx), row, blur.outside));
    }
  }
  Rgba pixel = blur.average(sum, x, y);
  if (blur.keeps(x, y)) pixel = in.read(x, y);
  out.write(x, y, pixel);
}

// Separable, first pass: the sum of the window's middle row. It is
// stored whole, in 16 bytes, since rounding it would change the result.
__global__ void blur_across(Picture in, RowSums sums, Blur blur,
                            Mapping mapping) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (mapping == Mapping::kColumn) swap(x, y);
  if (x >= in.width || y >= in.height) return;

  RowSum sum;
  for (int dx = -blur.radius; dx <= blur.radius; ++dx) {
    sum.add(in.read_or(blur.column(x + dx), y, blur.outside));
  }
  sums.write(x, y, sum);
}

// Separable, second pass: a window is the sum of its rows. The two
// passes make 2(2r + 1) reads for a pixel, not (2r + 1)².
__global__ void blur_down(Picture in, RowSums sums, Picture out,
                          Blur blur, Mapping mapping) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (mapping == Mapping::kColumn) swap(x, y);
  if (x >= in.width || y >= in.height) return;

  Sum sum;
  for (int dy = -blur.radius; dy <= blur.radius; ++dy) {
    sum.add(sums.read_or(x, blur.row(y + dy), blur.outside_row));
  }
  Rgba pixel = blur.average(sum, x, y);
  if (blur.keeps(x, y)) pixel = in.read(x, y);
  out.write(x, y, pixel);
}

// The block loads its pixels and their halo once, into shared memory.
__global__ void blur_tiled(Picture in, Picture out, Blur blur,
                           Mapping mapping) {
  extern __shared__ Rgba shared[];
  const int width = blockDim.x + 2 * blur.radius;
  const int height = blockDim.y + 2 * blur.radius;
  const Tile tile{shared, width, height, width};

  const int id = threadIdx.y * blockDim.x + threadIdx.x;
  for (int i = id; i < width * height; i += blockDim.x * blockDim.y) {
    int x = blockIdx.x * blockDim.x - blur.radius + i % width;
    int y = blockIdx.y * blockDim.y - blur.radius + i / width;
    if (mapping == Mapping::kColumn) swap(x, y);
    Rgba pixel = in.read_or(blur.column(x), blur.row(y), blur.outside);
    tile.write(i % width, i / width, pixel);
  }
  __syncthreads();  // No thread may have returned before this.

  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (mapping == Mapping::kColumn) swap(x, y);
  if (x >= in.width || y >= in.height) return;

  Sum sum;
  for (int dy = 0; dy <= 2 * blur.radius; ++dy) {
    for (int dx = 0; dx <= 2 * blur.radius; ++dx) {
      sum.add(tile.read(threadIdx.x + dx, threadIdx.y + dy));
    }
  }
  Rgba pixel = blur.average(sum, x, y);
  if (blur.keeps(x, y)) pixel = in.read(x, y);
  out.write(x, y, pixel);
}

template <class Launcher>
static void launch_blur(const Pass& pass, Picture in, Picture out,
                        const Launcher& launcher) {
  const int radius = filters::blur::radius_of(pass);
  const u8 alpha =
      pass.border == Border::kZero && pass.opaque ? 255 : 0;
  const Blur blur{
      radius,
      in.width,
      in.height,
      pass.border,
      pass.rounding,
      {0, 0, 0, alpha},
      {0, 0, 0, static_cast<u32>(alpha * (2 * radius + 1))}};
  const RowSums sums = array_of<RowSum>(launcher.memory.sums, pass.in);
  const Mapping mapping = pass.launch.mapping;
  if (pass.kernel == Kernel::kNaive) {
    launcher.template run<&Kernels::blur_naive>(in, out, blur, mapping);
  } else if (pass.kernel == filters::blur::kTiled) {
    launcher.template run<&Kernels::blur_tiled>(in, out, blur, mapping);
  } else if (pass.prepares) {
    launcher.template run<&Kernels::blur_across>(in, sums, blur,
                                                 mapping);
  } else {
    launcher.template run<&Kernels::blur_down>(in, sums, out, blur,
                                               mapping);
  }
}

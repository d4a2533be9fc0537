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

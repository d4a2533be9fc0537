// One thread per pixel. Neighbours in a warp read along a row but
// write down a column.
__global__ void transpose_naive(const uchar4* in, uchar4* out,
                                int width, int height, int pitch,
                                int out_pitch, bool by_column) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (by_column) swap(x, y);
  if (x >= width || y >= height) return;

  const uchar4 pixel = in[y * pitch + x];
  out[x * out_pitch + y] = pixel;
}

// The turn is made in shared memory, so that both the reads and the
// writes run along rows. `padding` is 0 for the tiled kernel and 1 for
// the padded one, which spreads a column of the tile over the banks.
__global__ void transpose_tiled(const uchar4* in, uchar4* out,
                                int width, int height, int pitch,
                                int out_pitch, int padding,
                                bool by_column) {
  extern __shared__ uchar4 tile[];
  const int tile_pitch = blockDim.x + padding;

  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (by_column) swap(x, y);
  if (x < width && y < height) {
    const uchar4 pixel = in[y * pitch + x];
    tile[threadIdx.y * tile_pitch + threadIdx.x] = pixel;
  }
  __syncthreads();

  // Neighbouring threads now go down a column of the tile. In a square
  // block, this is threadIdx.x and threadIdx.y changing places.
  const int id = threadIdx.y * blockDim.x + threadIdx.x;
  const int column = id / blockDim.y;
  const int row = id % blockDim.y;
  x = blockIdx.x * blockDim.x + column;
  y = blockIdx.y * blockDim.y + row;
  if (by_column) swap(x, y);
  if (x < width && y < height) {
    const uchar4 pixel = tile[row * tile_pitch + column];
    out[x * out_pitch + y] = pixel;
  }
}

template <class Launcher>
static void launch_transpose(const Pass& pass,
                             const TeachingArguments& a,
                             const Launcher& launcher) {
  if (pass.kernel == Kernel::kNaive) {
    launcher.template run<&Kernels::transpose_naive>(
        a.in, a.out, a.width, a.height, a.pitch, a.out_pitch,
        a.by_column);
  } else {
    const int padding =
        pass.kernel == filters::transpose::kPadded ? 1 : 0;
    launcher.template run<&Kernels::transpose_tiled>(
        a.in, a.out, a.width, a.height, a.pitch, a.out_pitch, padding,
        a.by_column);
  }
}

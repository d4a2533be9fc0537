// One thread per pixel. Neighbours in a warp read along a row but
// write down a column.
__global__ void transpose_naive(Picture in, Picture out,
                                Mapping mapping) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (mapping == Mapping::kColumn) swap(x, y);
  if (x >= in.width || y >= in.height) return;

  const Rgba pixel = in.read(x, y);
  out.write(y, x, pixel);
}

// The turn is made in shared memory, so that both the reads and the
// writes run along rows. `padding` is 0 for the tiled kernel and 1 for
// the padded one, which spreads a column of the tile over the banks.
__global__ void transpose_tiled(Picture in, Picture out, int padding,
                                Mapping mapping) {
  extern __shared__ Rgba shared[];
  const int width = blockDim.x;
  const int height = blockDim.y;
  const Tile tile{shared, width, height, width + padding};

  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (mapping == Mapping::kColumn) swap(x, y);
  if (x < in.width && y < in.height) {
    const Rgba pixel = in.read(x, y);
    tile.write(threadIdx.x, threadIdx.y, pixel);
  }
  __syncthreads();

  // Neighbouring threads now go down a column of the tile. In a square
  // block, this is threadIdx.x and threadIdx.y changing places.
  const int id = threadIdx.y * width + threadIdx.x;
  x = blockIdx.x * width + id / height;
  y = blockIdx.y * height + id % height;
  if (mapping == Mapping::kColumn) swap(x, y);
  if (x < in.width && y < in.height) {
    const Rgba pixel = tile.read(id / height, id % height);
    out.write(y, x, pixel);
  }
}

template <class Launcher>
static void launch_transpose(const Pass& pass, Picture in, Picture out,
                             const Launcher& launcher) {
  const Mapping mapping = pass.launch.mapping;
  if (pass.kernel == Kernel::kNaive) {
    launcher.template run<&Kernels::transpose_naive>(in, out, mapping);
  } else {
    const int padding =
        pass.kernel == filters::transpose::kPadded ? 1 : 0;
    launcher.template run<&Kernels::transpose_tiled>(in, out, padding,
                                                     mapping);
  }
}

// One thread per pixel of the output. A warp that reads a row backwards
// touches the same sectors as one that reads it forwards.
__global__ void flip_naive(const uchar4* in, uchar4* out, int width,
                           int height, int pitch, bool horizontal,
                           bool by_column) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (by_column) swap(x, y);
  if (x >= width || y >= height) return;

  const int column = horizontal ? width - 1 - x : x;
  const int row = horizontal ? y : height - 1 - y;
  const uchar4 pixel = in[row * pitch + column];
  out[y * pitch + x] = pixel;
}

template <class Launcher>
static void launch_flip(const Pass& pass, const TeachingArguments& a,
                        const Launcher& launcher) {
  launcher.template run<&Kernels::flip_naive>(
      a.in, a.out, a.width, a.height, a.pitch,
      filters::flip::is_horizontal(pass), a.by_column);
}

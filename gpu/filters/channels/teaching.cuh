// One thread per pixel. `pitch` is the pixels from one row to the
// next, and a channel's mask is 255 if it stays and 0 if it goes.
__global__ void channels_naive(const uchar4* in, uchar4* out, int width,
                               int height, int pitch, unsigned char red,
                               unsigned char green, unsigned char blue,
                               bool by_column) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (by_column) swap(x, y);
  if (x >= width || y >= height) return;

  uchar4 pixel = in[y * pitch + x];
  pixel.x &= red;
  pixel.y &= green;
  pixel.z &= blue;
  out[y * pitch + x] = pixel;
}

template <class Launcher>
static void launch_channels(const Pass& pass,
                            const TeachingArguments& a,
                            const Launcher& launcher) {
  const auto keep = std::bit_cast<Rgba>(pass.point.mask);
  launcher.template run<&Kernels::channels_naive>(
      a.in, a.out, a.width, a.height, a.pitch, keep.r, keep.g, keep.b,
      a.by_column);
}

// One thread per pixel. `pitch` is the pixels from one row to the
// next. __fmul_rn keeps a product from being fused into the sum, which
// would give other bytes than a CPU does.
__global__ void grey_naive(const uchar4* in, uchar4* out, int width,
                           int height, int pitch, float red,
                           float green, float blue, float scale,
                           RoundingMode rounding, bool by_column) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (by_column) swap(x, y);
  if (x >= width || y >= height) return;

  const uchar4 pixel = in[y * pitch + x];
  const float sum = __fmul_rn(pixel.x, red) +
                    __fmul_rn(pixel.y, green) +
                    __fmul_rn(pixel.z, blue);
  const unsigned char grey = round_to_byte(sum * scale, rounding);
  out[y * pitch + x] = make_uchar4(grey, grey, grey, pixel.w);
}

template <class Launcher>
static void launch_grey(const Pass& pass, const TeachingArguments& a,
                        const Launcher& launcher) {
  const PointOp& weights = pass.point;
  launcher.template run<&Kernels::grey_naive>(
      a.in, a.out, a.width, a.height, a.pitch, weights.red,
      weights.green, weights.blue, weights.scale, a.rounding,
      a.by_column);
}

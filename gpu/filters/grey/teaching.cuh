// One thread per pixel. __fmul_rn keeps a product from being fused into
// the sum, which would give other bytes than a CPU does.
__global__ void grey_naive(Picture in, Picture out, PointOp weights,
                           Rounding rounding, Mapping mapping) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (mapping == Mapping::kColumn) swap(x, y);
  if (x >= in.width || y >= in.height) return;

  const Rgba pixel = in.read(x, y);
  const float sum = __fmul_rn(pixel.r, weights.red) +
                    __fmul_rn(pixel.g, weights.green) +
                    __fmul_rn(pixel.b, weights.blue);
  const u8 grey = round_to_byte(sum * weights.scale, rounding);
  out.write(x, y, {grey, grey, grey, pixel.a});
}

template <class Launcher>
static void launch_grey(const Pass& pass, Picture in, Picture out,
                        const Launcher& launcher) {
  launcher.template run<&Kernels::grey_naive>(
      in, out, pass.point, pass.rounding, pass.launch.mapping);
}

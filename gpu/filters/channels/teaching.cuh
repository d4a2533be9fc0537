// One thread per pixel. `keep` holds 255 for a channel that stays and
// 0 for one that goes.
__global__ void channels_naive(Picture in, Picture out, Rgba keep,
                               Mapping mapping) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (mapping == Mapping::kColumn) swap(x, y);
  if (x >= in.width || y >= in.height) return;

  Rgba pixel = in.read(x, y);
  pixel.r &= keep.r;
  pixel.g &= keep.g;
  pixel.b &= keep.b;
  out.write(x, y, pixel);
}

template <class Launcher>
static void launch_channels(const Pass& pass, Picture in, Picture out,
                            const Launcher& launcher) {
  launcher.template run<&Kernels::channels_naive>(
      in, out, std::bit_cast<Rgba>(pass.point.mask),
      pass.launch.mapping);
}

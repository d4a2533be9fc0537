// One thread per pixel of the output. A warp that reads a row backwards
// touches the same sectors as one that reads it forwards.
__global__ void flip_naive(Picture in, Picture out, bool horizontal,
                           Mapping mapping) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (mapping == Mapping::kColumn) swap(x, y);
  if (x >= out.width || y >= out.height) return;

  const int column = horizontal ? in.width - 1 - x : x;
  const int row = horizontal ? y : in.height - 1 - y;
  const Rgba pixel = in.read(column, row);
  out.write(x, y, pixel);
}

template <class Launcher>
static void launch_flip(const Pass& pass, Picture in, Picture out,
                        const Launcher& launcher) {
  launcher.template run<&Kernels::flip_naive>(
      in, out, filters::flip::is_horizontal(pass), pass.launch.mapping);
}

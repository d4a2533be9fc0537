// One thread per pixel of the output, which reads its own cell of the
// input. Cells do not overlap, so no pixel is read twice.
__global__ void pool_naive(Picture in, Picture out, int cell,
                           Rounding rounding, Mapping mapping) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (mapping == Mapping::kColumn) swap(x, y);
  if (x >= out.width || y >= out.height) return;

  Sum sum;
  for (int dy = 0; dy < cell; ++dy) {
    for (int dx = 0; dx < cell; ++dx) {
      sum.add(in.read_or(x * cell + dx, y * cell + dy, {}));
    }
  }
  const int columns = min(cell, in.width - x * cell);
  const int rows = min(cell, in.height - y * cell);
  out.write(x, y, mean(sum, columns * rows, rounding));
}

template <class Launcher>
static void launch_pool(const Pass& pass, Picture in, Picture out,
                        const Launcher& launcher) {
  launcher.template run<&Kernels::pool_naive>(
      in, out, pass.cell, pass.rounding, pass.launch.mapping);
}

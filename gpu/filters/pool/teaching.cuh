// One thread per pixel of the output, which reads its own cell of the
// input. Cells do not overlap, so no pixel is read twice.
__global__ void pool_naive(const uchar4* in, uchar4* out, int width,
                           int height, int pitch, int out_pitch,
                           int cell, RoundingMode rounding,
                           bool by_column) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (by_column) swap(x, y);
  if (x * cell >= width || y * cell >= height) return;

  const int columns = min(cell, width - x * cell);
  const int rows = min(cell, height - y * cell);
  Sum sum;
  for (int dy = 0; dy < rows; ++dy) {
    for (int dx = 0; dx < columns; ++dx) {
      sum.add(in[(y * cell + dy) * pitch + x * cell + dx]);
    }
  }
  out[y * out_pitch + x] = mean(sum, columns * rows, rounding);
}

template <class Launcher>
static void launch_pool(const Pass& pass, const TeachingArguments& a,
                        const Launcher& launcher) {
  launcher.template run<&Kernels::pool_naive>(
      a.in, a.out, a.width, a.height, a.pitch, a.out_pitch, pass.cell,
      a.rounding, a.by_column);
}

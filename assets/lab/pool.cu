// Here radius is the side of a cell. The grid covers
// in, so there are more threads than out has pixels.
__global__ void filter(const uchar4* in, uchar4* out,
                       int width, int height, int radius) {
  int cell = radius;
  int out_width = (width + cell - 1) / cell;
  int out_height = (height + cell - 1) / cell;
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= out_width || y >= out_height) return;

  // To do: write the cell's mean, not its first pixel.
  out[y * out_width + x] = in[y * cell * width + x * cell];
}

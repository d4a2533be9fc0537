// in is width x height, and out is height x width.
__global__ void filter(const uchar4* in, uchar4* out,
                       int width, int height, int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  // To do: this pixel belongs in column y of row x.
  // How long is a row of out?
  out[y * width + x] = in[y * width + x];
}

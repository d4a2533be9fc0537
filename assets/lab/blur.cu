// The window is 2 * radius + 1 pixels a side.
__global__ void filter(const uchar4* in, uchar4* out,
                       int width, int height, int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  // To do: add up the window's red, green and blue.
  // Skip what is outside the picture; count the rest.
  // To do: write the means in place of this copy.
  out[y * width + x] = in[y * width + x];
}

// Each thread has one pixel. A uchar4 holds
// .x red, .y green, .z blue and .w alpha.
__global__ void filter(const uchar4* in, uchar4* out,
                       int width, int height, int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  uchar4 pixel = in[y * width + x];
  // To do: take the red away.
  out[y * width + x] = pixel;
}

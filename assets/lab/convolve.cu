#define RADIUS 2

// weights[0][0] is for the pixel 2 above and 2 left.
__constant__ float weights[5][5] = {{0, -1, -2, 0, 0},
                                    {-1, -2, -1, 1, 0},
                                    {-3, -1, 11, 3, 2},
                                    {0, 1, 2, 3, 1},
                                    {0, 0, 1, 2, 0}};

__global__ void filter(const uchar4* in, uchar4* out,
                       int width, int height, int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  // To do: sum weight * colour over the window.
  // Skip what is outside the picture.
  // To do: divide by 16, clamp, and write that in
  // place of this copy.
  out[y * width + x] = in[y * width + x];
}

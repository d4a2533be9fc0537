// gridlens: --block 16x16
#define TILE 16
#define RADIUS 2
#define SIDE (TILE + 2 * RADIUS)

// weights[0][0] is for the pixel 2 above and 2 left.
__constant__ float weights[5][5] = {{0, -1, -2, 0, 0},
                                    {-1, -2, -1, 1, 0},
                                    {-3, -1, 11, 3, 2},
                                    {0, 1, 2, 3, 1},
                                    {0, 0, 1, 2, 0}};

__global__ void filter(const uchar4* in, uchar4* out,
                       int width, int height, int radius) {
  __shared__ uchar4 tile[SIDE][SIDE];

  // To do: fill the tile, which has more pixels than
  // the block has threads. It begins RADIUS above and
  // left of the block. Wait until it is all there.

  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  // To do: convolve from the tile, in place of this.
  out[y * width + x] = in[y * width + x];
}

// gridlens: --block 16x16
#define TILE 16
#define MOST 16  // The largest radius that fits.

__global__ void filter(const uchar4* in, uchar4* out,
                       int width, int height, int radius) {
  __shared__ uchar4 tile[TILE + 2 * MOST][TILE + 2 * MOST];

  // To do: fill TILE + 2 * radius of its rows and
  // columns, from radius above and left of the block.
  // Wait until they are all there.

  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  // To do: take the window's mean from the tile, in
  // place of this copy.
  out[y * width + x] = in[y * width + x];
}

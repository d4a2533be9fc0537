// For square blocks of up to 32 x 32 threads.
__global__ void filter(const uchar4* in, uchar4* out,
                       int width, int height, int radius) {
  // The spare column avoids bank conflicts.
  __shared__ uchar4 tile[32][33];

  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    tile[threadIdx.y][threadIdx.x] = in[y * width + x];
  }

  // To do: wait until the whole tile is there.
  // To do: find the block's place in out, which is
  // height pixels wide. Read the tile by column, and
  // write so that threadIdx.x walks along a row.
}

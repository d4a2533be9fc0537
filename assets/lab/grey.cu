// Grey is 0.299 red + 0.587 green + 0.114 blue.
__global__ void filter(const uchar4* in, uchar4* out,
                       int width, int height, int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;

  // To do: return if (x, y) is outside the picture.
  // To do: read this thread's pixel, and weigh it.
  // To do: write make_uchar4(grey, grey, grey, alpha).
}

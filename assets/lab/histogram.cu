// gridlens: --array histogram --block 256x1
__global__ void histogram(const unsigned char* grey,
                          unsigned* bins, int n) {
  __shared__ unsigned own[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;

  // To do: clear the block's own bins.
  // To do: count grey[i] in them, if i < n.
  // To do: add them to bins.
  // Which of these steps must wait for another?
}

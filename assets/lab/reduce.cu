// gridlens: --array reduce --block 256x1
__global__ void reduce(const unsigned char* grey,
                       unsigned long long* sum, int n) {
  __shared__ unsigned part[256];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  part[t] = i < n ? grey[i] : 0;

  // To do: add the upper half of part to the lower,
  // again and again, until part[0] has it all.
  // To do: let one thread add that to sum[0].
}

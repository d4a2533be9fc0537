// gridlens: --array scan --block 256x1
__global__ void scan(const unsigned* in, unsigned* out,
                     int n) {
  __shared__ unsigned sums[256];
  int t = threadIdx.x;
  sums[t] = t < n ? in[t] : 0;

  // To do: for strides of 1, 2, 4 and so on, add to
  // each sum the one that lies a stride before it.
  // No thread may write while another still reads.

  if (t < n) out[t] = sums[t];
}

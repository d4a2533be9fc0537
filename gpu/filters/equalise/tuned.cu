// The histogram of the greys, and from its running total the table that a Remap applies.
#include "gpu/filters/common/codes.cuh"
#include "gpu/filters/common/measuring.cuh"
#include "gpu/filters/equalise/equalise.hpp"

namespace gridlens {
namespace {

using namespace filters::equalise;

/// What lies at PassMemory::statistics. Between runs, all but the statistics is zero.
struct HistogramMemory {
  Statistics statistics;
  u32 blocks_done;
  u32 counts[kBins];
};
static_assert(sizeof(HistogramMemory) <= kStatisticsBytes && kBins == kFloatThreads);

/// A block counts its tile in shared memory, and adds that to the whole. Each thread answers for
/// one bin.
template <class Pixel>
__global__ void __launch_bounds__(kFloatThreads, 2)
    count_greys(View<const Pixel> in, HistogramMemory* memory, float* table, Rounding rounding) {
  u32* const counts = shared_memory<u32>();
  const int bin = thread_in_block();
  counts[bin] = 0;
  __syncthreads();
  visit_tile(in, [&](auto pixel) {
    if constexpr (std::is_same_v<Pixel, Rgba>) {
      if ((pixel & kSolid) != 0) {
        atomicAdd(&counts[__float_as_uint(grey_of(codes_of(pixel)) + kIntegerShift) % kBins], 1);
      }
    } else if (pixel[3] != 0) {
      atomicAdd(&counts[bin_of(pixel)], 1);
    }
  });
  __syncthreads();
  if (counts[bin] > 0) atomicAdd(&memory->counts[bin], counts[bin]);
  if (!is_last_block(&memory->blocks_done)) return;

  u32 so_far = atomicExch(&memory->counts[bin], 0);
  for (int distance = 1; distance < kBins; distance *= 2) {
    counts[bin] = so_far;
    __syncthreads();
    if (bin >= distance) so_far += counts[bin - distance];
    __syncthreads();
  }
  counts[bin] = so_far;
  const int empty_bins = __syncthreads_count(so_far == 0);
  const u32 first = counts[min(empty_bins, kBins - 1)];
  table[bin] = equalised(so_far, first, counts[kBins - 1], !std::is_same_v<Pixel, Rgba>, rounding);
  if (bin == kBins - 1) memory->statistics = {static_cast<double>(so_far - first)};
}

}  // namespace

CudaCall filters::equalise::cuda_kernel(const Pass& pass, const PassMemory& memory) {
  return with_pixel_type(pass.in_format, [&]<class Pixel>(Pixel) {
    return CudaCall(count_greys<Pixel>, view_as<Pixel>(memory.in, pass.in),
                    static_cast<HistogramMemory*>(memory.statistics),
                    static_cast<float*>(memory.sums), pass.rounding);
  });
}

}  // namespace gridlens

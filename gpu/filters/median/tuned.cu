#include <cuda_fp16.h>
#include "gpu/filters/common/register_limit.cuh"
#include "gpu/filters/common/stencil/stencil.cuh"
#include "gpu/filters/common/tensor.cuh"
#include "gpu/filters/median/median.hpp"

namespace gridlens {
namespace {

using namespace filters::median;

/// Two bytes, each in the low bits of a half of the word. As halves, they keep their order.
struct TwoBytes {
  u32 word;
};

#if __CUDA_ARCH__ >= 800
__device__ TwoBytes lesser(TwoBytes a, TwoBytes b) {
  return {word_of(__hmin2(halves_of(a.word), halves_of(b.word)))};
}
__device__ TwoBytes greater(TwoBytes a, TwoBytes b) {
  return {word_of(__hmax2(halves_of(a.word), halves_of(b.word)))};
}
#else
__device__ TwoBytes lesser(TwoBytes a, TwoBytes b) { return {__vminu2(a.word, b.word)}; }
__device__ TwoBytes greater(TwoBytes a, TwoBytes b) { return {__vmaxu2(a.word, b.word)}; }
#endif
__device__ int lesser(int a, int b) { return min(a, b); }
__device__ int greater(int a, int b) { return max(a, b); }

#include "gpu/filters/median/network-inl.hpp"

// One network takes a column's red and blue together, and another the green of two columns.
template <int Radius>
__global__ void __launch_bounds__(kFloatThreads, Radius == 1 && kCompiledMajor >= 9 ? 2 : 1)
    median_tuned(View<const u32> in, Output<u32> out, Border border) {
  filter_quads<Radius>(in, out, border, [](const Patch<Radius>& patch, PatchResult& result) {
    constexpr u32 kRedAndBlue = 0x00FF00FF;
#pragma unroll
    for (int x = 0; x < kQuad; ++x) {
      medians_down<Radius, kPointRows>(
          [&](int dx, int y) { return TwoBytes{patch(x + dx, y) & kRedAndBlue}; },
          [&](int y, TwoBytes median) { result[y][x] = median.word | (patch(x, y) & kSolid); });
      __syncwarp();  // Or the columns' work is mingled, and spills.
    }
#pragma unroll
    for (int x = 0; x < 2; ++x) {
      medians_down<Radius, kPointRows>(
          [&](int dx, int y) {
            return TwoBytes{__byte_perm(patch(x + dx, y), patch(x + 2 + dx, y), 0x0501) &
                            kRedAndBlue};
          },
          [&](int y, TwoBytes median) {
            result[y][x] = __byte_perm(result[y][x], median.word, 0x3240);
            result[y][x + 2] = __byte_perm(result[y][x + 2], median.word, 0x3260);
          });
    }
  });
}

/// One bit of each pixel of a window. The newest row comes in at the top, and older ones drop out.
template <int Side>
struct BitPlane {
  static constexpr int kWords = ceil_div(Side * Side, 32);

  __device__ void push(u32 row) {
#pragma unroll
    for (int i = 0; i < kWords; ++i) {
      word[i] = __funnelshift_r(word[i], i + 1 < kWords ? word[i + 1] : row, Side);
    }
  }

  u32 word[kWords]{};
};

/// From the highest bit down, a count of the candidates that have a 0 there tells the median's bit,
/// and those that differ from it drop out.
template <int Side>
__device__ u32 median_of_planes(const BitPlane<Side> (&planes)[8]) {
  constexpr int kWords = BitPlane<Side>::kWords;
  u32 candidates[kWords];
#pragma unroll
  for (int i = 0; i < kWords; ++i) {
    candidates[i] = i == 0 ? ~0U << (32 * kWords - Side * Side) : ~0U;
  }
  int rank = Side * Side / 2;
  u32 median = 0;
#pragma unroll
  for (int bit = 7; bit >= 0; --bit) {
    int beyond_zeros = rank;
#pragma unroll
    for (int i = 0; i < kWords; ++i) beyond_zeros -= __popc(candidates[i] & ~planes[bit].word[i]);
    const u32 is_zero = beyond_zeros >> 31;  // In every bit.
#pragma unroll
    for (int i = 0; i < kWords; ++i) candidates[i] &= planes[bit].word[i] ^ is_zero;
    rank = min(static_cast<u32>(rank), static_cast<u32>(beyond_zeros));
    median |= ~is_zero & 1U << bit;
  }
  return median;
}

// A thread walks down a column. A vote gives its warp one bit of each pixel of a row at once.
template <int Radius>
__global__ void __launch_bounds__(kBitwiseTile.width)
    median_bitwise(View<const u32> in, Target<Rgba> out, Border border) {
  constexpr int kSide = 2 * Radius + 1;
  const Neighbourhood around(in, border, {kBitwiseTile.width, kBitwiseTile.height},
                             {kBitwiseHalo.width, kBitwiseHalo.height});
  const int lane = threadIdx.x % kWarpSize;
  const int x = blockIdx.x * kBitwiseTile.width + threadIdx.x;
  const int top = blockIdx.y * kBitwiseTile.height;
  u32 first[1];
  u32 more[1];
  const auto load_row = [&](int y) {
    around.read({x - lane - Radius, y}, {kWarpSize + 2 * Radius, 1}, [&](auto load) {
      load(x - Radius, y, first);
      load(x - lane - Radius + kWarpSize + min(lane, 2 * Radius - 1), y, more);
    });
  };
  BitPlane<kSide> planes[3][8];
  const int last = min(top + kBitwiseTile.height, in.height) + Radius - 1;
  load_row(top - Radius);
  for (int y = top - Radius; y <= last; ++y) {
#pragma unroll
    for (int bit = 0; bit < 24; ++bit) {
      const auto vote = [&](u32 pixel) {
        return __ballot_sync(kAllLanes, (pixel & 1U << bit) != 0);
      };
      planes[bit / 8][bit % 8].push(__funnelshift_r(vote(first[0]), vote(more[0]), lane));
    }
    load_row(min(y + 1, last));
    if (y < top + Radius || x >= in.width) continue;
    const u32 pixel = pixel_of(median_of_planes(planes[0]), median_of_planes(planes[1]),
                               median_of_planes(planes[2]), in(x, y - Radius));
    out.store(x, y - Radius, std::bit_cast<Rgba>(pixel));
  }
}

/// The greatest key that at most half of the window is below, found bit by bit.
template <class At>
__device__ int median_by_counting(int radius, At key_at) {
  u32 median = 0;  // With the sign bit flipped.
  for (u32 bit = 1U << 31; bit != 0; bit >>= 1) {
    const auto trial = static_cast<int>((median | bit) ^ 1U << 31);
    int below = 0;
    for (int dy = -radius; dy <= radius; ++dy) {
      for (int dx = -radius; dx <= radius; ++dx) below += key_at(dx, dy) < trial ? 1 : 0;
    }
    if (below <= 2 * radius * (radius + 1)) median |= bit;
  }
  return static_cast<int>(median ^ 1U << 31);
}

template <int Radius, class At>
__device__ int median_by_network(At key_at) {
  int median = 0;
  medians_down<Radius, 2>([&](int dx, int dy) { return key_at(dx, min(dy, Radius)); },
                          [&](int y, int key) { median = y == 0 ? key : median; });
  return median;
}

template <class Pixel>
__global__ void __launch_bounds__(kFloatThreads)
    median_floats(View<const Pixel> in, Target<Pixel> out, int radius, Border border) {
  const auto keyed = [](Colour c) {
    for (float& part : c.part) part = __int_as_float(sort_key(__float_as_int(part)));
    return c;
  };
  filter_floats(in, out, radius, border, keyed, [&](auto at) {
    Colour median{};
#pragma unroll
    for (int c = 0; c < 3; ++c) {
      const auto key_at = [&](int dx, int dy) { return __float_as_int(at(dx, dy)[c]); };
      if (radius > kMaxNetworkRadius) {
        median[c] = __int_as_float(median_by_counting(radius, key_at));
      } else {
        median[c] = __int_as_float(radius == 1 ? median_by_network<1>(key_at)
                                               : median_by_network<2>(key_at));
      }
    }
    return keyed(median);
  });
}

}  // namespace

CudaCall filters::median::cuda_kernel(const Pass& pass, const PassMemory& memory) {
  const int radius = pass.arguments.as<Values>().radius;
  if (is_float(pass.in_format)) {
    return with_float_type(pass.in_format, [&]<class Pixel>(Pixel) {
      return CudaCall(median_floats<Pixel>, view_as<Pixel>(memory.in, pass.in),
                      target_of<Pixel>(pass, memory), radius, pass.border);
    });
  }
  const auto in = view_as<u32>(memory.in, pass.in);
  if (radius <= kMaxNetworkRadius) {
    return CudaCall(radius == 1 ? median_tuned<1> : median_tuned<2>, in,
                    output_of<u32>(pass, memory), pass.border);
  }
  const std::array kernels{median_bitwise<3>, median_bitwise<4>, median_bitwise<5>};
  return CudaCall(kernels.at(radius - kMaxNetworkRadius - 1), in, target_of<Rgba>(pass, memory),
                  pass.border);
}

}  // namespace gridlens

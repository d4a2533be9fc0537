// BC1, with a block in each lane.
#include <algorithm>
#include <array>

#include "gpu/core/pixels/bc1_block.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/bc1/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "gpu/filters/common/cpu_kernel.hpp"

HWY_BEFORE_NAMESPACE();
namespace gridlens::HWY_NAMESPACE {
namespace {

// The compiler's own vectors, because the fit is written with a float's operators.
constexpr int kLanes = std::clamp<int>(HWY_LANES(float), 4, 16);
using Real = float __attribute__((vector_size(kLanes * sizeof(float))));
using Words = i32 __attribute__((vector_size(kLanes * sizeof(i32))));

#include "gpu/filters/bc1/fit-inl.hpp"

/// Past the picture's edge, the edge pixel stands in.
HWY_INLINE BlockColours gather(View<const i32> in, int left, int top) {
  BlockColours colours;
  for (std::size_t i = 0; i < kBc1Pixels; ++i) {
    const i32* const row = in.row(std::min(top + (static_cast<int>(i) / kBc1Side), in.height - 1));
    const int first = left + (static_cast<int>(i) % kBc1Side);
    Words words{};
    for (int lane = 0; lane < kLanes; ++lane) {
      words[lane] = row[std::min(first + (lane * kBc1Side), in.width - 1)];
    }
    for (std::size_t c = 0; c < 3; ++c) {
      colours[i][c] = __builtin_convertvector((words >> static_cast<int>(8 * c)) & 255, Real);
    }
  }
  return colours;
}

void encode(const Pass& pass, const Share& share) {
  const auto in = view_as<i32>(share.in, pass.in);
  const auto out = view_as<Rgba>(share.out, pass.out);
  const int across = bc1_blocks(pass.in).width;
  for (int top = share.first_row; top < share.end_row; top += kBc1Side) {
    Bc1Block* const blocks = static_cast<Bc1Block*>(share.sums) + (i64{top} / kBc1Side * across);
    for (int first = 0; first < across; first += kLanes) {
      const Fit fit = fit_block(gather(in, first * kBc1Side, top));
      for (int lane = 0; lane < std::min(kLanes, across - first); ++lane) {
        const Bc1Block block{static_cast<u16>(fit.first[lane]), static_cast<u16>(fit.second[lane]),
                             static_cast<u32>(fit.low_indices[lane]) |
                                 (static_cast<u32>(fit.high_indices[lane]) << 16)};
        blocks[first + lane] = block;
        const std::array palette = block.palette();
        for (int y = 0; y < std::min(kBc1Side, out.height - top); ++y) {
          Rgba* const row =
              &out((first + lane) * kBc1Side, top + y);  // Its padding takes any excess.
          for (int x = 0; x < kBc1Side; ++x) row[x] = palette[block.index(x, y)];
        }
      }
    }
  }
}

}  // namespace
}  // namespace gridlens::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gridlens {

HWY_EXPORT(encode);

CpuKernel filters::bc1::cpu_kernel(const Pass& /*pass*/) {
  return {HWY_DYNAMIC_DISPATCH(encode), kBc1Side};
}

}  // namespace gridlens
#endif

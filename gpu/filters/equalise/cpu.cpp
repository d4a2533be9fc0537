// The histogram of the greys, and from its running total the table that a Remap applies.
#include <numeric>
#include "gpu/filters/equalise/equalise.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/equalise/cpu.cpp"
#include <hwy/foreach_target.h>

#include "gpu/filters/common/pixels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gridlens::HWY_NAMESPACE {
namespace {

using namespace filters::equalise;

void count_bytes(const Pass& pass, const Share& share) {
  // Neighbours count in different histograms, so that a run of one grey does not wait for itself.
  // Each has a last bin for the clear pixels.
  std::array<std::array<i32, kBins + 1>, 4> counts{};
  alignas(64) std::array<i32, kRowAlignment> bins{};
  const auto in = view_as<i32>(share.in, pass.in);
  for (int y = share.first_row; y < share.end_row; ++y) {
    for (int left = 0; left < in.width; left += kRowAlignment) {
      for (int x = 0; x < kRowAlignment; x += lanes()) {
        const Ints pixels = load(&in(left + x, y));
        const Ints grey =
            byte_of(apply({~0U, true, kRed, kGreen, kBlue}, Rounding::kNearest, pixels), 0);
        const auto shows = hn::And(hn::Gt(byte_of(pixels, 3), splat(0)),
                                   hn::Lt(hn::Iota(IntTag(), left + x), splat(in.width)));
        hn::Store(hn::IfThenElse(shows, grey, splat(kBins)), IntTag(), bins.data() + x);
      }
      GRIDLENS_UNROLL
      for (std::size_t i = 0; i < bins.size(); ++i) {
        ++counts[i % counts.size()][static_cast<std::size_t>(bins[i])];
      }
    }
  }
  for (std::size_t bin = 0; bin < kBins; ++bin) {
    share.scratch[bin] = counts[0][bin] + counts[1][bin] + counts[2][bin] + counts[3][bin];
  }
}

}  // namespace
}  // namespace gridlens::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gridlens {
namespace {

using namespace filters::equalise;

void count_floats(const Pass& pass, const Share& share) {
  const auto in = view_as<Colour>(share.in, pass.in);
  std::fill_n(share.scratch, kBins, 0);
  for (int y = share.first_row; y < share.end_row; ++y) {
    for (const Colour c : std::span(in.row(y), static_cast<std::size_t>(in.width))) {
      if (c[3] != 0) ++share.scratch[bin_of(c)];
    }
  }
}

Statistics make_table(const Pass& pass, const i32* scratch, int shares, void* sums) {
  std::array<u32, kBins> cdf{};
  for (int i = 0; i < shares * kBins; ++i) {
    cdf[static_cast<std::size_t>(i % kBins)] += static_cast<u32>(scratch[i]);
  }
  std::partial_sum(cdf.begin(), cdf.end(), cdf.begin());
  const u32 first = cdf.back() > 0 ? *std::ranges::upper_bound(cdf, 0U) : 0;
  std::ranges::transform(cdf, static_cast<float*>(sums), [&](u32 so_far) {
    return equalised(so_far, first, cdf.back(), is_float(pass.in_format), pass.rounding);
  });
  return {static_cast<double>(cdf.back() - first)};
}

}  // namespace

HWY_EXPORT(count_bytes);

CpuKernel filters::equalise::cpu_kernel(const Pass& pass) {
  return {is_float(pass.in_format) ? count_floats : HWY_DYNAMIC_DISPATCH(count_bytes), 1, kBins,
          make_table};
}

}  // namespace gridlens
#endif

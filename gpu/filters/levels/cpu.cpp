// The least and the greatest colour value. Each share leaves its own two in its scratch.
#include "gpu/filters/levels/levels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/levels/cpu.cpp"
#include <hwy/foreach_target.h>

#include "gpu/filters/common/pixels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gridlens::HWY_NAMESPACE {
namespace {

void find_range_of_bytes(const Pass& pass, const Share& share) {
  const auto in = view_as<i32>(share.in, pass.in);
  Ints least = splat(255);
  Ints greatest = splat(0);
  for (int y = share.first_row; y < share.end_row; ++y) {
    for (int x = 0; x < in.width; x += lanes()) {
      const Ints pixels = load(&in(x, y));
      const auto counts = hn::And(hn::Gt(byte_of(pixels, 3), splat(0)),
                                  hn::Lt(hn::Iota(IntTag(), x), splat(in.width)));
      const auto of_colours = [&](auto pick, Ints so_far) {
        return hn::IfThenElse(
            counts,
            pick(pick(so_far, byte_of(pixels, 0)), pick(byte_of(pixels, 1), byte_of(pixels, 2))),
            so_far);
      };
      least = of_colours([](Ints a, Ints b) { return hn::Min(a, b); }, least);
      greatest = of_colours([](Ints a, Ints b) { return hn::Max(a, b); }, greatest);
    }
  }
  auto* const range = reinterpret_cast<float*>(share.scratch);
  range[0] = static_cast<float>(hn::GetLane(hn::MinOfLanes(IntTag(), least)));
  range[1] = static_cast<float>(hn::GetLane(hn::MaxOfLanes(IntTag(), greatest)));
}

}  // namespace
}  // namespace gridlens::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gridlens {
namespace {

constexpr std::size_t kScratchWords = 16;

void find_range_of_floats(const Pass& pass, const Share& share) {
  const auto in = view_as<Colour>(share.in, pass.in);
  Colour least = all(INFINITY);
  Colour greatest = all(-INFINITY);
  for (int y = share.first_row; y < share.end_row; ++y) {
    for (const Colour c : std::span(in.row(y), static_cast<std::size_t>(in.width))) {
      if (!filters::levels::counts(c)) continue;
      least = c < least ? c : least;
      greatest = c > greatest ? c : greatest;
    }
  }
  auto* const range = reinterpret_cast<float*>(share.scratch);
  range[0] = std::min({least[0], least[1], least[2]});
  range[1] = std::max({greatest[0], greatest[1], greatest[2]});
}

Statistics whole_range(const Pass& pass, const i32* scratch, int shares, void* /*sums*/) {
  float least = INFINITY;
  float greatest = -INFINITY;
  for (int share = 0; share < shares; ++share, scratch += kScratchWords) {
    least = std::min(least, reinterpret_cast<const float*>(scratch)[0]);
    greatest = std::max(greatest, reinterpret_cast<const float*>(scratch)[1]);
  }
  return filters::levels::range_in_codes(least, greatest, is_float(pass.in_format) ? 1 : 255);
}

}  // namespace

HWY_EXPORT(find_range_of_bytes);

CpuKernel filters::levels::cpu_kernel(const Pass& pass) {
  return {
      is_float(pass.in_format) ? find_range_of_floats : HWY_DYNAMIC_DISPATCH(find_range_of_bytes),
      1, kScratchWords, whole_range};
}

}  // namespace gridlens
#endif

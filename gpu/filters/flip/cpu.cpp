#include <algorithm>
#include "gpu/filters/flip/flip.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/flip/cpu.cpp"
#include <hwy/foreach_target.h>

#include "gpu/filters/common/pixels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gridlens::HWY_NAMESPACE {
namespace {

void flip_bytes(const Pass& pass, const Share& share) {
  const bool horizontal = filters::flip::is_horizontal(pass);
  const auto in = view_as<i32>(share.in, pass.in);
  const auto out = view_as<i32>(share.out, pass.out);
  for (int y = share.first_row; y < share.end_row; ++y) {
    if (horizontal) {
      int x = 0;
      for (; x + lanes() <= in.width; x += lanes()) {
        store(hn::Reverse(IntTag(), load(&in(in.width - lanes() - x, y))), &out(x, y));
      }
      std::reverse_copy(in.row(y), &in(in.width - x, y), &out(x, y));
    } else {
      for (int x = 0; x < in.width; x += lanes()) {
        store(load(&in(x, in.height - 1 - y)), &out(x, y));
      }
    }
  }
  hwy::FlushStream();
}

}  // namespace
}  // namespace gridlens::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gridlens {

namespace {

void flip_floats(const Pass& pass, const Share& share) {
  const auto in = view_as<Colour>(share.in, pass.in);
  fill_share<Colour>(pass, share,
                     [in, horizontal = filters::flip::is_horizontal(pass)](int x, int y) {
                       return horizontal ? in(in.width - 1 - x, y) : in(x, in.height - 1 - y);
                     });
}

}  // namespace

HWY_EXPORT(flip_bytes);

CpuKernel filters::flip::cpu_kernel(const Pass& pass) {
  return {is_float(pass.in_format) ? flip_floats : HWY_DYNAMIC_DISPATCH(flip_bytes)};
}

}  // namespace gridlens
#endif

#include "gpu/filters/gaussian/gaussian.hpp"
#include "gpu/filters/gaussian/mixes.cuh"

namespace gridlens {
namespace {

using namespace banded;
using namespace filters::gaussian;

/// What rounding takes from a weight goes to the next, so that a flat picture stays exactly flat.
BellCurve curve_of(const Arguments& arguments) {
  BellCurve curve{};
  float carried = 0;
  for (int d = 0; const float weight : arguments.weights()) {
    const float wanted = weight > 0 ? weight * kWeightScale + carried : 0;
    curve.weight[d] = __half2float(__float2half_rn(wanted));
    carried = (wanted - curve.weight[d]) / (d == 0 ? 2 : 1);
    ++d;
  }
  for (int d = kMostReach; d >= 0; --d) {
    curve.beyond[d] = curve.beyond[d + 1] + curve.weight[d + 1] / kWeightScale;
  }
  return curve;
}

}  // namespace

CudaCall filters::gaussian::cuda_kernel(const Pass& pass, const PassMemory& memory) {
  const auto& arguments = pass.arguments.as<Arguments>();
  const Bell bell{curve_of(arguments), pass.border};
  const int covered = arguments.reach;
  const int reach = reach_of(arguments.sigma);
  if (pass.light) {
    return pass.opaque
               ? call<kLightShapes>(pass, memory, BellOfLight<true>{bell}, covered, reach)
               : call<kAlphaLightShapes>(pass, memory, BellOfLight<false>{bell}, covered, reach);
  }
  return pass.opaque
             ? call<kShapes>(pass, memory, BellOfCodes<true>{bell, arguments.sharpening}, covered,
                             reach)
             : call<kAlphaShapes>(pass, memory, BellOfCodes<false>{bell, arguments.sharpening},
                                  covered, reach);
}

}  // namespace gridlens

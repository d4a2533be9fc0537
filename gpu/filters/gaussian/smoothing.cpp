#include "gpu/filters/gaussian/smoothing.hpp"
#include "gpu/filters/common/resampling/resampling.hpp"
#include "gpu/filters/gaussian/gaussian.hpp"
#include "gpu/filters/list.hpp"

namespace gridlens::filters::gaussian {
namespace {

constexpr auto fixed = ResampledAxis::fixed;

ResampledAxis direct_axis(int length, double sigma, Border border) {
  return {.reach = fixed(reach_of(sigma)),
          .inverse_width = static_cast<float>(1 / sigma),
          .from = length,
          .to = length,
          .shape = ResampledAxis::Shape::kGaussian,
          .border = border};
}

/// A Gaussian is one of sigma / √2, twice over. After the first the picture is so smooth that a few
/// samples hold it, to 0.025% at this spacing. They reach past its ends as far as the second does.
std::array<ResampledAxis, 2> halves_of_axis(int length, double sigma, Border border) {
  constexpr double kSamplesPerSigma = 1.35;
  const double half = sigma / std::numbers::sqrt2;
  const double spacing = sigma / kSamplesPerSigma;
  const double reach = 4 * half;
  const auto in_samples = [&](double pixels) { return static_cast<float>(pixels / spacing); };
  ResampledAxis shrink = direct_axis(length, half, border);
  shrink.first = fixed(-reach);
  shrink.step = fixed(spacing);
  shrink.to = static_cast<int>((length + (2 * reach)) / spacing) + 1;
  ResampledAxis enlarge{.first = fixed(reach / spacing),
                        .step = fixed(1 / spacing),
                        .reach = fixed(reach / spacing),
                        .inverse_width = 1 / in_samples(half),
                        .from = shrink.to,
                        .to = length,
                        .shape = shrink.shape};
  // A sum over pixels is an integral over them with a twelfth less variance.
  if (border == Border::kShrink) {
    enlarge.covered = {in_samples(reach - 0.5), in_samples(reach + length - 0.5),
                       in_samples(std::sqrt((half * half) - (1. / 12)))};
  }
  return {shrink, enlarge};
}

void add_resamplings(const Pass& pass, double sigma, float sharpening, Planner& planner) {
  const bool keeps = pass.border == Border::kKeep;
  const Border border = keeps ? Border::kShrink : pass.border;
  Resampling last{direct_axis(pass.in.width, sigma, border),
                  direct_axis(pass.in.height, sigma, border)};
  last.sharpening = sharpening;
  last.kept_edge = keeps ? reach_of(sigma) : 0;
  if (reach_of(sigma) <= kMaxDirectReach) {
    add_resampling(pass, {&last, 1}, planner);
    return;
  }
  const std::array columns = halves_of_axis(pass.in.width, sigma, border);
  const std::array rows = halves_of_axis(pass.in.height, sigma, border);
  last.columns = columns[1];
  last.rows = rows[1];
  last.reads_small = true;
  add_resampling(
      pass,
      std::array{Resampling{.columns = columns[0], .rows = rows[0], .writes_small = true}, last},
      planner);
}

/// Up to sigma 7.5, the weights past 24 change no code of a plain blur by more than about a half.
int reach_on_gpu(const Pass& pass, double sigma, float sharpening) {
  const bool plain = pass.opaque && !pass.light && sharpening == 0;
  return plain && sigma <= 7.5 ? std::min(reach_of(sigma), 24) : reach_of(sigma);
}

}  // namespace

std::array<float, banded::kMostReach + 1> Arguments::weights() const {
  std::array<float, banded::kMostReach + 1> all{};
  float sum = -1;
  for (int d = 0; d <= reach; ++d) {
    sum += 2 * (all.at(static_cast<std::size_t>(d)) =
                    static_cast<float>(std::exp(-d * d / (2 * sigma * sigma))));
  }
  for (float& weight : all) weight /= sum;
  return all;
}

void smooth(Reference& r, double sigma) {
  const int reach = reach_of(sigma);
  const Size size = r.image.size;
  const Image64 kept = r.border == Border::kKeep ? r.image : Image64({});
  std::vector<double> weights;
  for (int d = -reach; d <= reach; ++d) weights.push_back(std::exp(-d * d / (2 * sigma * sigma)));
  r.change([&](int x, int y) { return premultiplied(r.image(x, y)); });
  for (const Index axis : {Index{1, 0}, Index{0, 1}}) {
    r.remake(size, [&](int x, int y) {
      Pixel64 sum{};
      double total = 0;
      for (int d = -reach; const double weight : weights) {
        const Index place{x + (d * axis.x), y + (d * axis.y)};
        ++d;
        if (r.border == Border::kShrink && !Region{{}, size}.contains(place.x, place.y)) continue;
        add_to(sum, r.at(place.x, place.y, r.border), weight);
        total += weight;
      }
      for (double& part : sum) part /= total;
      return sum;
    });
  }
  r.change([&](int x, int y) {
    const Region fitting{{reach, reach}, {size.width - (2 * reach), size.height - (2 * reach)}};
    return r.border == Border::kKeep && !fitting.contains(x, y) ? kept(x, y)
                                                                : mean_of(r.image(x, y), 1);
  });
}

std::optional<int> direct_reach(double sigma) {
  return reach_of(sigma) <= kMaxDirectReach ? std::optional(reach_of(sigma)) : std::nullopt;
}

void add_smoothing(Pass pass, double sigma, float sharpening, Planner& planner) {
  const bool on_gpu = planner.tunes_for_gpu();
  const int reach = on_gpu ? reach_on_gpu(pass, sigma, sharpening) : reach_of(sigma);
  const std::optional<Shape> shape = shape_for(reach, pass.opaque, pass.light);
  if (is_float(pass.in_format) || pass.rounding != Rounding::kNearest || !shape ||
      (!on_gpu && (!pass.opaque || reach > kMaxDirectReach))) {
    add_resamplings(pass, sigma, sharpening, planner);
    return;
  }
  pass.kernels = &filter();
  pass.arguments = Arguments{sigma, reach, sharpening};
  pass.source = {"banded_tuned", "gpu/filters/common/banded/banded.cuh"};
  if (planner.gpu() != nullptr) pass.launch = shape->launch(pass.in, *planner.gpu());
  planner.add(pass);
}

}  // namespace gridlens::filters::gaussian

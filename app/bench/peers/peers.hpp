#pragma once

#include "app/bench/benchmark.hpp"
#include "gpu/filters/blur/blur.hpp"
#include "gpu/filters/convolve/convolve.hpp"
#include "gpu/filters/gaussian/gaussian.hpp"
#include "gpu/filters/grey/grey.hpp"
#include "gpu/filters/median/median.hpp"
#include "gpu/filters/pool/pool.hpp"
#include "gpu/filters/sharpen/sharpen.hpp"
#include "gpu/filters/transpose/transpose.hpp"

namespace gridlens {

/// The peers that this executable was linked with. Each adds itself as the program starts.
inline std::vector<Peer>& peers() {
  static std::vector<Peer> linked;
  return linked;
}

struct PeerRegistration {
  explicit PeerRegistration(const Peer& peer) noexcept { peers().push_back(peer); }
};

/// A chain that the peers have a route for: grey, blur and transpose, or a pool of 2 alone.
struct PeerChain {
  static std::optional<PeerChain> of(const Settings& settings) {
    const Steps& steps = settings.steps;
    PeerChain chain;
    bool known = steps.groups().size() == 1 && !steps.groups().front().region;
    steps.for_each([&](const Step& step) {
      if (step.values.holds<filters::grey::Values>() && !step.traits().measures) {
        chain.grey = true;
        chain.weights = step.as<filters::grey::Values>();
      } else if (step.values.holds<filters::blur::Values>()) {
        chain.blur = true;
        chain.radius = step.as<filters::blur::Values>().radius;
      } else if (step.values.holds<filters::transpose::Values>()) {
        chain.transpose = true;
      } else {
        chain.pool = step.values == filters::pool::Values{2};
        known = known && chain.pool;
      }
    });
    const bool others = chain.grey || chain.blur || chain.transpose;
    return known && chain.pool != others ? std::optional(chain) : std::nullopt;
  }

  [[nodiscard]] Size result_size(Size source) const {
    if (pool) return tiles_over(source, {2, 2});
    return transpose ? source.transposed() : source;
  }

  bool grey = false, blur = false, transpose = false, pool = false;
  filters::grey::Values weights = filters::grey::kPresets[0].weights;
  int radius = 0;
};

/// The values of the settings' only step, if it has this type and works on all of a picture's
/// bytes.
template <class Values>
const Values* lone_step(const Settings& settings, const Image& source) {
  const std::span<const Group> groups = settings.steps.groups();
  const bool lone = groups.size() == 1 && groups[0].steps.size() == 1 && !groups[0].region;
  return lone && !is_float(settings.format(source.samples())) ? settings.steps.find<Values>()
                                                              : nullptr;
}

/// The peers' Gaussians reach three sigmas, and ours four.
inline int gaussian_side(double sigma) { return (2 * static_cast<int>(std::ceil(3 * sigma))) + 1; }

/// A matrix's weights, row by row.
inline std::vector<float> packed_weights(const filters::convolve::Matrix& matrix) {
  const auto [width, height] = matrix.size;
  const auto square = matrix.weights();
  std::vector<float> weights(static_cast<std::size_t>(matrix.size.area()));
  for (int i = 0; float& weight : weights) {
    weight = square((i % width) - (width / 2), (i / width) - (height / 2));
    ++i;
  }
  return weights;
}

/// Nothing unless the chain is one for the peers, in bytes, on a picture that has whole cells.
inline std::optional<PeerChain> byte_chain(const Settings& settings, const Image& source) {
  if (is_float(settings.format(source.samples())) ||
      std::min(source.width(), source.height()) < 2) {
    return std::nullopt;
  }
  return PeerChain::of(settings);
}

}  // namespace gridlens

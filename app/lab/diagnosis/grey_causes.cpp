// Mistakes in a grey's weights, and in how its shares are added.
#include <fmt/format.h>

#include <cmath>

#include "app/lab/diagnosis/causes.hpp"
#include "app/lab/diagnosis/grey_fit.hpp"
#include "app/lab/diagnosis/window_mean.hpp"

namespace gridlens {
namespace {

/// Tries other greys in the place of the chain's.
class Greys {
 public:
  explicit Greys(const Evidence& evidence)
      : evidence_(&evidence),
        step_(evidence.step<GreyWeights>()),
        input_(evidence.before(*step_)) {}

  [[nodiscard]] bool fit_plainly(const GreyWeights& weights) const {
    return evidence_->fits(evidence_->filtered(evidence_->with(weights)));
  }

  /// Some grey must have wrapped. Where a sum lies just at 256, 255 and 0 are neighbours.
  [[nodiscard]] bool fit_wrapped(const GreyWeights& weights) const {
    if (weights.principal) return false;
    const Image wrapped =
        made(weights, [](float r, float g, float b) { return static_cast<int>(r + g + b); });
    const auto near = [&](u8 a, u8 b) {
      return std::abs(static_cast<std::int8_t>(a - b)) <= evidence_->slack();
    };
    const auto same = [&](Rgba got, Rgba p) {
      return p.a == 0 || (near(got.r, p.r) && near(got.g, p.g) && near(got.b, p.b));
    };
    for (int y = 0; y < wrapped.height(); ++y) {
      if (!std::ranges::equal(evidence_->result().row(y), wrapped.row(y), same)) return false;
    }
    const auto clamped = [](float r, float g, float b) {
      return std::clamp(r + g + b, 0.F, 255.F);
    };
    return !evidence_->fits(made(weights, clamped));
  }

  /// Whether whole weights were summed in an Integer that is too small, and then divided.
  template <class Integer>
  [[nodiscard]] bool fit_narrow_sum(GreyWeights weights, int scale) const {
    for (float& weight : weights.rgb) weight = std::round(weight * static_cast<float>(scale));
    const auto fits = [&](i64 (*kept)(u32)) {
      return evidence_->fits(made(weights, [&](float r, float g, float b) {
        return kept(static_cast<u32>(static_cast<int>(r + g + b))) / scale;
      }));
    };
    return fits(kept_in<Integer>) && !fits(kept_in<i32>);
  }

  [[nodiscard]] bool fit_truncated_terms(const GreyWeights& weights) const {
    const auto add = [](float r, float g, float b) {
      return std::clamp(static_cast<int>(r) + static_cast<int>(g) + static_cast<int>(b), 0, 255);
    };
    return !weights.principal && evidence_->fits_exactly(made(weights, add));
  }

 private:
  /// The chain's result, with a grey that `add` makes of the three weighted colours.
  template <class Adder>
  [[nodiscard]] Image made(const GreyWeights& weights, Adder add) const {
    const auto [wr, wg, wb] = weights.rgb;
    Image greys = drawn(input_.size(), [&](int x, int y) {
      const Rgba p = input_(x, y);
      const auto grey =
          static_cast<u8>(add(wr * static_cast<float>(p.r), wg * static_cast<float>(p.g),
                              wb * static_cast<float>(p.b)));
      return Rgba{grey, grey, grey, p.a};
    });
    return evidence_->after(*step_, std::move(greys));
  }

  const Evidence* evidence_;
  const Step* step_;
  Image input_;
};

std::array<float, 3> distances(const GreyWeights& a, const GreyWeights& b) {
  std::array<float, 3> apart{};
  std::ranges::transform(a.rgb, b.rgb, apart.begin(),
                         [](float x, float y) { return std::abs(x - y); });
  return apart;
}

bool alike(const GreyWeights& a, const GreyWeights& b) {
  return std::ranges::max(distances(a, b)) < 0.002F;
}

/// Never -0.
float to_thousandths(float weight) { return (std::round(weight * 1000) / 1000) + 0.F; }

std::string words_for(const GreyWeights& weights) {
  if (weights.principal) return "the principal axis";
  for (const auto& preset : filters::grey::kPresets) {
    if (!preset.weights.principal && alike(weights, preset.weights)) {
      return fmt::format("{:.4g} ({})", fmt::join(preset.weights.rgb, ", "), preset.name);
    }
  }
  std::array<float, 3> rounded = weights.rgb;
  for (float& weight : rounded) weight = to_thousandths(weight);
  return fmt::format("{:.4g}", fmt::join(rounded, ", "));
}

/// Which weight was mistyped, if the others are as given to within a fit's error.
std::optional<std::size_t> only_change(const GreyWeights& weights, const GreyWeights& given) {
  std::array<float, 3> apart = distances(weights, given);
  const auto most = static_cast<std::size_t>(std::ranges::max_element(apart) - apart.begin());
  std::ranges::sort(apart);
  const bool alone = apart[1] <= 0.004F && apart[2] > 4 * apart[1];
  return alone && !given.principal ? std::optional(most) : std::nullopt;
}

/// The fitted weights, each first as a single mistyped one if it is near that; then the well-known.
std::vector<GreyWeights> candidates(const std::vector<GreyWeights>& fitted,
                                    const GreyWeights& given) {
  std::vector<GreyWeights> all;
  for (const GreyWeights& weights : fitted) {
    if (const auto changed = only_change(weights, given)) {
      GreyWeights& mistyped = all.emplace_back(GreyWeights{given.rgb});
      for (std::size_t c = 0; c < weights.rgb.size(); ++c) {
        mistyped.rgb[*changed] += weights.rgb[c] - given.rgb[c];
      }
    }
    all.push_back(weights);
  }
  for (const auto& preset : filters::grey::kPresets) all.push_back(preset.weights);
  std::erase_if(all, [&](const GreyWeights& weights) {
    const auto [r, g, b] = distances(weights, given);
    return r + g + b < 0.003F;
  });
  return all;
}

std::string difference(const GreyWeights& weights, const GreyWeights& given) {
  constexpr std::array kColours{"red", "green", "blue"};
  if (alike(weights, given)) {
    return fmt::format("the grey's weights are close to {}, but not close enough",
                       words_for(given));
  }
  if (const auto c = only_change(weights, given)) {
    return fmt::format("{}'s weight is about {:.3g}, not {:.4g}", kColours.at(*c),
                       to_thousandths(weights.rgb[*c]), given.rgb[*c]);
  }
  return fmt::format("the grey's weights are about {}, not {}", words_for(weights),
                     words_for(given));
}

}  // namespace

Sentence explain_by_truncated_terms(const Evidence& evidence) {
  if (!evidence.has<GreyWeights>() ||
      !Greys(evidence).fit_truncated_terms(evidence.values<GreyWeights>())) {
    return {};
  }
  return "each colour's share of the grey was truncated before it was added: add up first, and "
         "convert once";
}

Sentence explain_by_wrapped_grey(const Evidence& evidence) {
  const auto given = evidence.values<GreyWeights>();
  if (!evidence.has<GreyWeights>()) return {};
  const Greys greys(evidence);
  if (greys.fit_wrapped(given)) {
    return "a grey outside 0 to 255 was kept in 8 bits, and wrapped around: clamp it first";
  }
  if (greys.fit_narrow_sum<u8>({{1.F / 3, 1.F / 3, 1.F / 3}}, 3)) {
    return "a sum was kept in 8 bits, and wrapped around at 256: add up in an int";
  }
  if (greys.fit_narrow_sum<u16>(given, 1000) || greys.fit_narrow_sum<std::int16_t>(given, 1000)) {
    return "a sum was kept in 16 bits, and wrapped around: add up in an int";
  }
  return {};
}

Sentence explain_by_weights(const Evidence& evidence) {
  const auto given = evidence.values<GreyWeights>();
  if (!evidence.has<GreyWeights>()) return {};
  const GreyFit fit(evidence);
  const Greys greys(evidence);
  const auto first_of = [&](const std::vector<GreyWeights>& fitted, auto fits,
                            const char* more) -> Sentence {
    for (const GreyWeights& weights : candidates(fitted, given)) {
      if (!(greys.*fits)(weights)) continue;
      if (fit.telling()) return difference(weights, given) + more;
      return fmt::format(
          "the grey's weights are not {}; this picture has too few colours to tell "
          "what they are, so try a colourful one",
          words_for(given));
    }
    return {};
  };
  Sentence found = first_of({fit.plain()}, &Greys::fit_plainly, "");
  if (!found) {
    found = first_of({}, &Greys::fit_truncated_terms, "; also, each share was truncated");
  }
  if (!found) {
    found =
        first_of(fit.wrapped(), &Greys::fit_wrapped, ", so the grey overflowed and wrapped around");
  }
  return found;
}

}  // namespace gridlens

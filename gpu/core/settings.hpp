#pragma once

#include <algorithm>
#include <array>

#include "gpu/core/pixels/arithmetic.hpp"
#include "gpu/core/pixels/pixel_format.hpp"
#include "gpu/core/stage.hpp"

namespace gridlens {

enum class Precision : u8 { kAuto, kU8, kF16, kF32 };

// The names that flags and controls use, in the order of each enumeration.
inline constexpr std::array kMappingNames{"row", "column"};
inline constexpr std::array kRoundingNames{"nearest", "zero", "up", "down"};
inline constexpr std::array kBorderNames{"shrink", "clamp", "zero", "repeat", "mirror", "keep"};
inline constexpr std::array kSamplerNames{"nearest", "linear", "hardware"};
inline constexpr std::array kPrecisionNames{"auto", "u8", "f16", "f32"};

template <class Enum, std::size_t Count>
constexpr const char* name_of(Enum value, const std::array<const char*, Count>& names) {
  return names.at(static_cast<std::size_t>(value));
}

constexpr float kMaxWeight = 2;
constexpr double kMaxShift = 65535;
constexpr float kMaxExposure = 20;

struct GreyWeights {
  std::array<float, 3> rgb{};
  bool mean = false;       ///< Exactly (r + g + b) / 3, which no three floats can express.
  bool principal = false;  ///< Along the picture's own principal axis.
  bool operator==(const GreyWeights&) const = default;
};

struct GreyPreset {
  const char* name;
  const char* title;
  GreyWeights weights;
};

inline constexpr std::array kGreyPresets{
    GreyPreset{"bt601", "BT.601", {{0.299F, 0.587F, 0.114F}}},
    GreyPreset{"bt709", "BT.709", {{0.2126F, 0.7152F, 0.0722F}}},
    GreyPreset{"pmpp", "PMPP", {{0.21F, 0.71F, 0.07F}}},
    GreyPreset{"mean", "Mean", {{1.F / 3, 1.F / 3, 1.F / 3}, true}},
    GreyPreset{"pca", "PCA", {{}, false, true}},
};

/// What to compute and how. A stage that is off keeps its values for when it is on again.
struct Settings {
  std::array<bool, 3> channels{true, true, true};
  bool grey = false;
  GreyWeights weights = kGreyPresets[0].weights;
  bool resize = false;
  Size target{640, 480};
  std::array<double, 2> shift{};
  Sampler sampler = Sampler::kLinear;
  bool blur = false;
  int radius = 5;
  Border border = Border::kShrink;
  bool pool = false;
  int cell = 2;
  bool transpose = false;
  bool bc1 = false;
  Rounding rounding = Rounding::kNearest;
  Precision precision = Precision::kAuto;
  bool linear = false;
  float exposure = 0;  ///< In stops. It is for the screen, and so is no filter flag.

  std::array<Kernel, kStageNames.size()> kernels{};
  Size block{16, 16};
  Mapping mapping = Mapping::kRow;
  int resident = 0;  ///< The most blocks of a teaching kernel on an SM at once; 0 for no cap.
  /// Whether the user's own kernel runs in place of the chain, which then is the right answer.
  bool own = false;

  [[nodiscard]] Kernel kernel(Stage stage) const {
    return kernels[static_cast<std::size_t>(stage)];
  }
  Kernel& kernel(Stage stage) { return kernels[static_cast<std::size_t>(stage)]; }
  [[nodiscard]] bool drops_channels() const { return !(channels[0] && channels[1] && channels[2]); }
  [[nodiscard]] bool samples() const { return resize || shift[0] != 0 || shift[1] != 0; }
  [[nodiscard]] bool principal() const { return grey && weights.principal; }
  /// Which of the stages with teaching kernels are on, in their order.
  [[nodiscard]] std::array<bool, kStageNames.size()> stages() const {
    return {drops_channels(), grey && !weights.principal, blur, pool, transpose};
  }
  [[nodiscard]] bool has_stages() const { return std::ranges::count(stages(), true) > 0; }
  [[nodiscard]] bool filters() const { return has_stages() || grey || samples() || bc1; }
  /// The storage between stages, for a source.
  [[nodiscard]] Format format(Samples source) const {
    if (precision == Precision::kF16) return Format::kHalf;
    const bool deep = precision == Precision::kAuto && source != Samples::kBytes;
    return linear || deep || precision == Precision::kF32 ? Format::kFloat : Format::kRgba;
  }
  /// Whether a stage that is on has a teaching kernel. The user's own counts as one.
  [[nodiscard]] bool teaches() const {
    return own || !std::ranges::equal(stages(), kernels, [](bool on, Kernel choice) {
             return !on || choice == Kernel::kTuned;
           });
  }
  [[nodiscard]] Size sampled_size(Size source) const { return resize ? target : source; }
  [[nodiscard]] Size result_size(Size source) const {
    const Size pooled = tiles_over(sampled_size(source), pool ? Size{cell, cell} : Size{1, 1});
    return transpose ? pooled.transposed() : pooled;
  }
  /// Whether the result is the source's own bytes.
  [[nodiscard]] bool idle() const {
    return !own && !filters() && exposure == 0 && precision != Precision::kF16 &&
           rounding == Rounding::kNearest;
  }
  /// As a file gets them.
  [[nodiscard]] Settings unexposed() const {
    Settings plain = *this;
    plain.exposure = 0;
    return plain;
  }
  /// The same filters by the fastest kernels, which give the same bytes.
  [[nodiscard]] Settings tuned() const {
    Settings fastest = *this;
    fastest.kernels.fill(Kernel::kTuned);
    fastest.own = false;
    return fastest;
  }
  /// The same filters with the naive kernels in the place of the tuned ones.
  [[nodiscard]] Settings untuned() const {
    Settings plain = *this;
    std::ranges::replace(plain.kernels, Kernel::kTuned, Kernel::kNaive);
    return plain;
  }
  bool operator==(const Settings&) const = default;
};

}  // namespace gridlens

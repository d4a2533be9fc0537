#pragma once

#include <array>
#include <string_view>

#include "gpu/core/arithmetic.hpp"

namespace gridlens {

enum class Stage : u8 { kChannels, kGrey, kBlur, kPool, kTranspose };
enum class Kernel : u8 { kTuned, kNaive };

// The names that flags and controls use, in the order of each enumeration.
inline constexpr std::array kStageNames{"channels", "grey", "blur", "pool", "transpose"};
inline constexpr std::array kKernelNames{"tuned", "naive"};
inline constexpr std::array kRoundingNames{"nearest", "zero", "up", "down"};
inline constexpr std::array kBorderNames{"shrink", "clamp", "zero", "repeat", "mirror", "keep"};

constexpr float kMaxWeight = 2;

struct GreyWeights {
  std::array<float, 3> rgb{};
  bool mean = false;  ///< Exactly (r + g + b) / 3, which no three floats can express.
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
};

/// What to compute and how. A stage that is off keeps its values for when it is on again.
struct Settings {
  std::array<bool, 3> channels{true, true, true};
  bool grey = false;
  GreyWeights weights = kGreyPresets[0].weights;
  bool blur = false;
  int radius = 5;
  Border border = Border::kShrink;
  bool pool = false;
  int cell = 2;
  bool transpose = false;
  Rounding rounding = Rounding::kNearest;

  std::array<Kernel, kStageNames.size()> kernels{};
  Size block{16, 16};

  [[nodiscard]] Kernel kernel(Stage stage) const {
    return kernels[static_cast<std::size_t>(stage)];
  }
  [[nodiscard]] bool drops_channels() const { return !(channels[0] && channels[1] && channels[2]); }
  [[nodiscard]] Size result_size(Size source) const {
    const Size pooled = pool ? tiles_over(source, {cell, cell}) : source;
    return transpose ? pooled.transposed() : pooled;
  }
  /// The same filters by the fastest kernels, which give the same bytes.
  [[nodiscard]] Settings tuned() const {
    Settings fastest = *this;
    fastest.kernels.fill(Kernel::kTuned);
    return fastest;
  }
  bool operator==(const Settings&) const = default;
};

}  // namespace gridlens

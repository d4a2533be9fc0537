// A separable filter from one size to another: Lanczos, and Gaussians. Each output is a weighted
// sum of a band of inputs, first along one axis and then along the other.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <span>
#include "gpu/core/pass.hpp"
#include "gpu/core/pixels/colour.hpp"

namespace gridlens {

class Planner;

/// Places count pixels of the input, whose first has its centre at 0.
struct ResampledAxis {
  enum class Shape : u8 { kLanczos, kGaussian };

  /// For the second half of a wide Gaussian under Border::kShrink: each input counts for as much of
  /// the picture as the first half has taken into it.
  struct Coverage {
    float start = 0;  ///< Of the picture.
    float end = 0;
    float sigma = 0;  ///< Of the first half; 0 where all inputs count alike.

    bool operator==(const Coverage&) const = default;
  };

  // Places are in fixed point: far from the origin a float has no bits left for the fraction, and
  // most GPUs are slow at doubles.
  static constexpr int kFractionBits = 36;
  static constexpr i64 kPixel = i64{1} << kFractionBits;
  static i64 fixed(double pixels) { return std::llround(pixels * kPixel); }

  [[nodiscard]] GRIDLENS_SHARED i64 centre(int output) const { return first + (output * step); }
  [[nodiscard]] GRIDLENS_SHARED int first_weighted(int output) const {
    return static_cast<int>((centre(output) - reach + kPixel - 1) >> kFractionBits);
  }
  [[nodiscard]] GRIDLENS_SHARED int last_weighted(int output) const {
    return static_cast<int>((centre(output) + reach) >> kFractionBits);
  }
  /// In pixels, from an output's centre to an input.
  [[nodiscard]] GRIDLENS_SHARED float offset(int output, int input) const {
    return static_cast<float>((input * kPixel) - centre(output)) * (1 / static_cast<float>(kPixel));
  }

  // The same without the inputs that add nothing, as they lie outside. There may be none left.
  [[nodiscard]] GRIDLENS_SHARED bool empty_outside() const {
    return border == Border::kShrink || border == Border::kZero;
  }
  [[nodiscard]] GRIDLENS_SHARED int first_tap(int output) const {
    return empty_outside() ? std::clamp(first_weighted(output), 0, int{from})
                           : first_weighted(output);
  }
  [[nodiscard]] GRIDLENS_SHARED int last_tap(int output) const {
    return empty_outside() ? std::clamp(last_weighted(output), -1, from - 1)
                           : last_weighted(output);
  }

  /// The most inputs that so many neighbouring outputs take.
  [[nodiscard]] int most_taps(int outputs) const {
    const int taps =
        static_cast<int>((((std::min(outputs, to) - 1) * step) + (2 * reach)) >> kFractionBits) + 1;
    return empty_outside() ? std::min(taps, from) : taps;
  }

  /// Of an input that is weighted, and so far from the centre. An output's weights are then divided
  /// by their sum.
  [[nodiscard]] GRIDLENS_SHARED float weight(int input, float from_centre) const {
    if (border == Border::kShrink && (input < 0 || input >= from)) return 0;
    const float x = from_centre * inverse_width;
    if (shape == Shape::kGaussian) {
      return std::exp(-x * x * 0.5F) * coverage(static_cast<float>(input));
    }
    if (std::abs(x) < 1e-4F) return 1;
    return x == std::rint(x) ? 0 : sin_pi(x) * sin_pi(x / 3) * (3 / (kPi * kPi)) / (x * x);
  }

  i64 first = 0;      ///< The centre of the first output.
  i64 step = kPixel;  ///< From one output's centre to the next.
  i64 reach = 0;
  float inverse_width = 1;  ///< One over sigma, or over the width of a lobe.
  Coverage covered{};
  int from = 0;  ///< The input's length.
  int to = 0;    ///< The output's length.
  Shape shape = Shape::kLanczos;
  Border border = Border::kClamp;

  bool operator==(const ResampledAxis&) const = default;

 private:
  static constexpr float kPi = std::numbers::pi_v<float>;

  GRIDLENS_SHARED static float sin_pi(float x) {
#ifdef __CUDA_ARCH__
    return sinpif(x);
#else
    return std::sin(kPi * x);
#endif
  }

  [[nodiscard]] GRIDLENS_SHARED float coverage(float input) const {
    if (covered.sigma == 0 || (input > covered.start + (5 * covered.sigma) &&
                               input < covered.end - (5 * covered.sigma))) {
      return 1;
    }
    const float scale = 1 / (covered.sigma * std::numbers::sqrt2_v<float>);
    return (std::erf((covered.end - input) * scale) - std::erf((covered.start - input) * scale)) /
           2;
  }
};

/// The arguments of its passes.
struct Resampling {
  /// What a pass does. The CPU does all in one.
  enum class Part : u8 { kAll, kWeights, kFirstAxis, kSecondAxis };

  [[nodiscard]] Size from() const { return {columns.from, rows.from}; }
  [[nodiscard]] Size to() const { return {columns.to, rows.to}; }

  ResampledAxis columns;
  ResampledAxis rows;
  /// A wide Gaussian is two of these, with a small picture between them at the start of the sums.
  /// Its colours are weighted by alpha.
  bool reads_small = false;
  bool writes_small = false;
  std::size_t small_bytes = 0;
  float sharpening =
      0;  ///< Where set, the result is the input and so much of what the filter takes from it.
  int kept_edge = 0;  ///< So many pixels at each edge stay as they are.

  // What add_resampling fills in.
  Part part = Part::kAll;
  bool on_tensor_cores = false;
  int tile_width = 0;  ///< The outputs of a block, on the tensor cores.
  int warps = 0;       ///< Of such a block.
  Size slices{1, 1};   ///< The blocks among which a tile's band is shared, along each axis.

  bool operator==(const Resampling&) const = default;
};

/// Adds the passes of one Resampling, or of two with a small picture between them.
void add_resampling(Pass pass, std::span<const Resampling> stages, Planner& planner);

}  // namespace gridlens

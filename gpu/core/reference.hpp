// The steps straight from their definitions, in doubles. It shares no arithmetic with the kernels.
#pragma once

#include <functional>
#include <stop_token>
#include <vector>

#include "gpu/core/pixels/image.hpp"
#include "gpu/core/settings.hpp"

namespace gridlens {

/// Red, green, blue and straight alpha.
using Pixel64 = std::array<double, 4>;

struct Image64 {
  explicit Image64(Size extent) : size(extent), pixels(static_cast<std::size_t>(extent.area())) {}

  Pixel64& operator()(int x, int y) { return pixels[index(x, y)]; }
  const Pixel64& operator()(int x, int y) const { return pixels[index(x, y)]; }
  [[nodiscard]] std::size_t index(int x, int y) const {
    return static_cast<std::size_t>((i64{y} * size.width) + x);
  }

  Size size;
  std::vector<Pixel64> pixels;
  bool light = false;  ///< Whether it is linear light.
};

/// The picture as it stands between two steps' definitions. White and opaque are 255, so that the
/// sums of 8-bit pixels are exact.
class Reference {
 public:
  static constexpr double kWhite = 255;

  /// Folds the steps' definitions over a source. With `rounds`, each result is rounded to bytes.
  static Image64 result(const Image& source, const Settings& settings, bool rounds,
                        const std::stop_token& stop);

  /// Calls work(i) for each i below `count`, in parallel.
  void for_each(int count, const std::function<void(int)>& work) const;

  /// Sets each pixel to pixel_at(x, y), which may read only that pixel of the image.
  template <class PixelAt>
  void change(const PixelAt& pixel_at) {
    fill(image, pixel_at);
  }

  /// Replaces the image by a new one, whose pixel_at(x, y) may read any of the old.
  template <class PixelAt>
  void remake(Size size, const PixelAt& pixel_at) {
    Image64 next(size);
    next.light = image.light;
    fill(next, pixel_at);
    image = std::move(next);
  }

  /// What lies outside the picture, where the border has no pixel to stand in.
  [[nodiscard]] Pixel64 outside() const {
    return {0, 0, 0, border == Border::kZero && opaque ? kWhite : 0};
  }

  /// The pixel at any place, where the border has one to stand in; else what lies outside.
  [[nodiscard]] Pixel64 at(int x, int y, Border rule) const;

  Image64 image{{}};
  Border border = Border::kShrink;  ///< The current step's.
  bool opaque = true;
  bool bytes = true;    ///< The working precision is 8 bits, whose range has ends.
  bool rounds = false;  ///< The very bytes are wanted: where a definition says float32, it counts.

 private:
  template <class PixelAt>
  void fill(Image64& target, const PixelAt& pixel_at) const {
    for_each(target.size.height, [&](int y) {
      for (int x = 0; x < target.size.width; ++x) target(x, y) = pixel_at(x, y);
    });
  }

  void read(const Image& source, const Settings& settings);
  void run(const Group& group, Rounding rounding);

  std::stop_token stop_;
};

// For means that weight each colour by its alpha.

inline void add_to(Pixel64& sum, const Pixel64& term, double weight = 1) {
  for (std::size_t c = 0; c < 4; ++c) sum[c] += term[c] * weight;
}

inline Pixel64 premultiplied(const Pixel64& p) {
  return p[3] == 0 ? Pixel64{} : Pixel64{p[0] * p[3], p[1] * p[3], p[2] * p[3], p[3]};
}

inline Pixel64 mean_of(const Pixel64& sum, double count) {
  if (sum[3] == 0) return {};
  return {sum[0] / sum[3], sum[1] / sum[3], sum[2] / sum[3], sum[3] / count};
}

/// Moves an index onto the axis, where the border has a pixel for it.
int folded(int index, int length, Border border);

/// The pixel that lies at (u, v) between four, where the first pixel spans 0 to 1.
Pixel64 linear_sample(const Reference& r, double u, double v);

// sRGB's curve, with white at 1, continued past 0 and 1.
double srgb_to_light(double code);
double light_to_srgb(double light);

/// The bytes that every back end gives at 8 bits, if all steps are Accuracy::kExact.
Image exact_result(const Image& source, const Settings& settings);

/// The result with nothing rounded between steps, and white at 1: what errors are measured from.
/// Once a stop is requested it soon returns, with pixels that mean nothing.
Image64 float64_result(const Image& source, const Settings& settings,
                       const std::stop_token& stop = {});

}  // namespace gridlens

// A result that is wrong, and the ways to test an explanation of it.
#pragma once

#include <vector>

#include "app/lab/diagnosis/diagnosis.hpp"
#include "gpu/core/backend.hpp"

namespace gridlens {

/// Of the worst colour. Under zero alpha, the right answer has no colour to differ from.
inline int colour_error(Rgba got, Rgba right) {
  if (right.a == 0) return 0;
  return std::max(
      {std::abs(got.r - right.r), std::abs(got.g - right.g), std::abs(got.b - right.b)});
}

template <class Pixel>
Image drawn(Size size, Pixel pixel) {
  Image image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) image(x, y) = pixel(x, y);
  }
  return image;
}

/// The pixel at an index, as if the rows had no padding.
inline Rgba nth(const Image& image, i64 index) {
  return image(static_cast<int>(index % image.width()), static_cast<int>(index / image.width()));
}

inline Image flipped(const Image& image, bool across, bool down) {
  return drawn(image.size(), [&](int x, int y) {
    return image(across ? image.width() - 1 - x : x, down ? image.height() - 1 - y : y);
  });
}

/// Explanations are judged by the colours alone: a mistake does to alpha what it likes.
class Evidence {
 public:
  explicit Evidence(const Submission& submission);

  [[nodiscard]] const Image& source() const { return *source_; }
  [[nodiscard]] const Image& result() const { return *result_; }
  [[nodiscard]] const std::shared_ptr<const Image>& right() const { return right_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  /// Else it is a kernel's, whose grid and copies are made here.
  [[nodiscard]] bool from_file() const { return from_file_; }
  /// Null unless it is known that a kernel has left pixels out; see Unwritten.
  [[nodiscard]] const Image* written() const { return written_.get(); }
  /// How far rounding in another way could take a value, or the tolerance if that is more.
  [[nodiscard]] int slack() const { return slack_; }

  [[nodiscard]] Image filtered(const Settings& settings) const;
  [[nodiscard]] Image filtered(Image other, const Settings& settings) const;
  /// What a stage is given, and what the rest of the chain makes of its result.
  [[nodiscard]] Image before(Stage stage) const;
  [[nodiscard]] Image after(Stage stage, Image made) const;

  [[nodiscard]] bool fits(const Image& candidate) const;
  /// Whether the result begins with these rows.
  [[nodiscard]] bool begins_with(const Image& rows) const;
  /// For a mistake so slight that others come within the slack of it: all but one pixel in a
  /// hundred must be the same, as floats may be added in another order. `margin` is left out at
  /// each edge.
  [[nodiscard]] bool fits_exactly(const Image& candidate, int margin = 0) const;
  /// Whether it has the result's pixels in the result's order, whatever its width.
  [[nodiscard]] bool fits_in_memory(const Image& candidate) const;

  // These need a result of the right size.
  [[nodiscard]] bool wrong(int x, int y) const {
    return colour_error(result()(x, y), (*right_)(x, y)) > slack_;
  }
  /// Whether the result is right in a part at its top left.
  [[nodiscard]] bool right_within(Size part) const;
  /// Likewise, and was left alone elsewhere.
  [[nodiscard]] bool wrote_only(Size part) const;
  /// Likewise, for its first pixels.
  [[nodiscard]] bool wrote_only(i64 count) const;
  /// Whether the pixels that `chosen` picks are all one colour, or all the source's.
  template <class Choice>
  [[nodiscard]] bool left_alone(Choice chosen) const {
    std::optional<Rgba> first;
    bool flat = true;
    bool copied = source().size() == result().size();
    for (int y = result().height(); y-- > 0;) {
      for (int x = result().width(); x-- > 0;) {
        if (!chosen(x, y)) continue;
        const Rgba pixel = result()(x, y);
        first = first.value_or(pixel);
        flat = flat && pixel == first;
        copied = copied && colour_error(pixel, source()(x, y)) == 0;
        if (!flat && !copied) return false;
      }
    }
    return first.has_value();
  }

 private:
  void find_first_wrongs() const;

  std::shared_ptr<const Image> source_, result_, right_, written_;
  Settings settings_;
  bool from_file_;
  int slack_;
  std::unique_ptr<Backend> cpu_;
  /// For each width from 0, the first row that is wrong within it. Made when it is first needed.
  mutable std::vector<int> first_wrong_row_;
  mutable i64 first_wrong_ = 0;
};

}  // namespace gridlens

// A result that is wrong, and the ways to test an explanation of it.
#pragma once

#include <functional>
#include <vector>

#include "gpu/core/backend.hpp"
#include "gpu/lab/diagnosis.hpp"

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
  /// How far rounding in another way could take a value, or the tolerance if that is more.
  [[nodiscard]] int slack() const { return slack_; }

  [[nodiscard]] Image filtered(const Settings& settings) const;
  [[nodiscard]] Image filtered(Image other, const Settings& settings) const;
  /// The result of the chain with another function in the place of one stage.
  [[nodiscard]] Image with_stage(Stage stage,
                                 const std::function<Image(const Image&)>& function) const;

  [[nodiscard]] bool fits(const Image& candidate) const;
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

  std::shared_ptr<const Image> source_, result_, right_;
  Settings settings_;
  bool from_file_;
  int slack_;
  std::unique_ptr<Backend> cpu_;
  /// For each width from 0, the first row that is wrong within it. Made when it is first needed.
  mutable std::vector<int> first_wrong_row_;
  mutable i64 first_wrong_ = 0;
};

using Sentence = std::optional<std::string>;

/// Each test gives its sentence if its mistake explains the result.
struct CauseTest {
  Cause cause;    ///< kUnknown for a mistake that has no name of its own.
  bool any_size;  ///< Whether it may be asked of a result of the wrong size.
  Sentence (*test)(const Evidence&);
};

/// In the order in which to ask them: where two mistakes give one picture, the plainer is first.
std::span<const CauseTest> cause_tests();

// The mistakes of a filter's arithmetic. Those of its indices are private to cause_tests.
Sentence explain_by_border(const Evidence& evidence);
Sentence explain_by_radius(const Evidence& evidence);
Sentence explain_by_overflow(const Evidence& evidence);
Sentence explain_by_early_division(const Evidence& evidence);
Sentence explain_by_weights(const Evidence& evidence);
Sentence explain_by_wrapped_grey(const Evidence& evidence);
Sentence explain_by_truncated_terms(const Evidence& evidence);

}  // namespace gridlens

// A result that is wrong, and the ways to test an explanation of it.
#pragma once

#include <vector>

#include "app/lab/diagnosis/diagnosis.hpp"
#include "gpu/core/backend.hpp"
#include "gpu/core/pixels/drawn.hpp"
#include "gpu/filters/blur/blur.hpp"
#include "gpu/filters/grey/grey.hpp"
#include "gpu/filters/pool/pool.hpp"
#include "gpu/filters/resize/resize.hpp"
#include "gpu/filters/transpose/transpose.hpp"

namespace gridlens {

// The filters whose mistakes are known. Of several steps of one, it is the first that is suspected.
using BlurValues = filters::blur::Values;
using GreyWeights = filters::grey::Values;
using PoolValues = filters::pool::Values;

/// Of the worst colour. Under zero alpha, the right answer has no colour to differ from.
inline int colour_error(Rgba got, Rgba right) {
  if (right.a == 0) return 0;
  return std::max(
      {std::abs(got.r - right.r), std::abs(got.g - right.g), std::abs(got.b - right.b)});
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
  /// The first step that has such values; null if there is none.
  template <class Values>
  [[nodiscard]] const Step* step() const {
    return settings_.steps.find_if([](const Step& s) { return s.values.holds<Values>(); });
  }
  template <class Values>
  [[nodiscard]] bool has() const {
    return step<Values>() != nullptr;
  }
  /// The first such step's, or else the defaults.
  template <class Values>
  [[nodiscard]] Values values() const {
    return settings_.steps.get(filter_of<Values>()).template as<Values>();
  }
  /// The settings, with other values for that step.
  template <class Values>
  [[nodiscard]] Settings with(const Values& other) const {
    Settings changed = settings_;
    changed.steps.set(other);
    return changed;
  }
  /// Whether the right answer has the source's axes swapped.
  [[nodiscard]] bool transposed() const {
    return settings_.steps.geometry(source_->size()).placement.transposed;
  }
  /// Else it is a kernel's, whose grid and copies are made here.
  [[nodiscard]] bool from_file() const { return from_file_; }
  /// Whether the settings give the right answer, and not an instructor's kernel.
  [[nodiscard]] bool by_filters() const { return by_filters_; }
  /// Null unless it is known that a kernel has left pixels out; see Unwritten.
  [[nodiscard]] const Image* written() const { return written_.get(); }
  /// How far rounding in another way could take a value, or the tolerance if that is more.
  [[nodiscard]] int slack() const { return slack_; }

  [[nodiscard]] Image filtered(const Settings& settings) const;
  [[nodiscard]] Image filtered(Image other, const Settings& settings) const;
  /// What one of the steps is given, and what the rest of the chain makes of its result.
  [[nodiscard]] Image before(const Step& step) const;
  [[nodiscard]] Image after(const Step& step, Image made) const;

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
  /// Whether it is right in such a part, and was left alone elsewhere.
  [[nodiscard]] bool wrote_only(Size part) const;
  /// Whether so many of its first pixels are right, and the others were left alone.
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
  bool by_filters_;
  int slack_;
  std::unique_ptr<Backend> cpu_;
  /// For each width from 0, the first row that is wrong within it. Made when it is first needed.
  mutable std::vector<int> first_wrong_row_;
  mutable i64 first_wrong_ = 0;
};

}  // namespace gridlens

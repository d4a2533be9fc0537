#pragma once

#include <algorithm>
#include <array>

#include "gpu/core/steps.hpp"

namespace gridlens {

enum class Precision : u8 { kAuto, kU8, kF16, kF32 };

// The names that flags and controls use, in the order of each enumeration.
inline constexpr std::array kMappingNames{"row", "column"};
inline constexpr std::array kRoundingNames{"nearest", "zero", "up", "down"};
inline constexpr std::array kBorderNames{"shrink", "clamp", "zero", "repeat", "mirror", "keep"};
inline constexpr std::array kPrecisionNames{"auto", "u8", "f16", "f32"};

template <class Enum, std::size_t Count>
constexpr const char* name_of(Enum value, const std::array<const char*, Count>& names) {
  return names.at(static_cast<std::size_t>(value));
}

/// What to compute, and how.
struct Settings {
  Steps steps{};
  Rounding rounding = Rounding::kNearest;
  Precision precision = Precision::kAuto;
  bool linear = false;

  std::array<Kernel, kMaxFilters> kernels{};  ///< In the order of all_filters().
  Size block{16, 16};
  Mapping mapping = Mapping::kRow;
  int resident = 0;  ///< The most blocks of a teaching kernel on an SM at once; 0 for no cap.
  /// Whether the user's own kernel runs in place of the steps, which then give the right answer.
  bool own = false;

  /// With one step, of the filter that has these values.
  template <class Values>
  static Settings of(const Values& values) {
    Settings settings;
    settings.steps.set(values);
    return settings;
  }

  [[nodiscard]] Kernel kernel(const Filter& filter) const { return kernels.at(filter.index()); }
  Kernel& kernel(const Filter& filter) { return kernels.at(filter.index()); }
  /// Gives each filter its kernel of that name or, if it has none, its naive one.
  void use_kernels(std::string_view name) {
    for (const Filter* const filter : all_filters()) {
      if (!filter->ladder.empty()) {
        kernel(*filter) = filter->kernel_named(name).value_or(Kernel::kNaive);
      }
    }
  }

  [[nodiscard]] bool filters() const { return !steps.empty(); }
  [[nodiscard]] bool teachable() const { return steps.find_if(&Step::teachable) != nullptr; }
  /// Whether a teaching kernel is chosen for an active step. The user's own counts as one.
  [[nodiscard]] bool teaches() const {
    return own || steps.find_if([&](const Step& step) {
      return step.teachable() && kernel(*step.filter) != Kernel::kTuned;
    }) != nullptr;
  }

  /// The storage between steps, for a source.
  [[nodiscard]] Format format(Samples source) const {
    if (precision == Precision::kF16) return Format::kHalf;
    const bool deep = precision == Precision::kAuto && source != Samples::kBytes;
    return linear || deep || precision == Precision::kF32 ? Format::kFloat : Format::kRgba;
  }

  /// With a precision at which every back end stores linear light in floats.
  [[nodiscard]] Settings keeping_floats() const {
    Settings kept = *this;
    if (linear && precision == Precision::kAuto) kept.precision = Precision::kF32;
    return kept;
  }

  [[nodiscard]] Size result_size(Size source) const { return steps.geometry(source).size; }

  /// Whether the result is the source's own bytes.
  [[nodiscard]] bool idle() const {
    return !own && !filters() && precision != Precision::kF16 && rounding == Rounding::kNearest;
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
    for (const Filter* const filter : all_filters()) {
      if (!filter->ladder.empty()) {
        plain.kernel(*filter) = std::max(kernel(*filter), Kernel::kNaive);
      }
    }
    return plain;
  }

  bool operator==(const Settings&) const = default;
};

}  // namespace gridlens

// Compares a result with the right answer, and finds the mistake that would give it.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>

#include "gpu/core/image.hpp"
#include "gpu/core/settings.hpp"

namespace gridlens {

enum class Cause : u8 {
  kFlooredGrid,
  kSwappedAxes,
  kWrongBorder,
  kWrongRadius,
  kWrongWeights,
  kSwappedChannels,
  kOverflow,
  kFlipped,
  kUnchanged,
  kWrongSize,
  kRounding,
  kUnknown,
};
inline constexpr std::array kCauseNames{"floored_grid", "swapped_axes",  "wrong_border",
                                        "wrong_radius", "wrong_weights", "swapped_channels",
                                        "overflow",     "flipped",       "unchanged",
                                        "wrong_size",   "rounding",      "unknown"};

inline constexpr int kTolerance = 1;

struct Submission {
  std::shared_ptr<const Image> source;
  Settings settings;
  std::shared_ptr<const Image> result;
  int tolerance = kTolerance;
  std::shared_ptr<const Image> written = nullptr;  ///< As in Unwritten, for a kernel.
  bool from_file = false;                          ///< A file may have had no room for alpha.
  bool jpeg = false;
};

/// In codes, of the pixels' worst channels. It has no figures if the sizes differ.
struct Distance {
  int largest = 0;
  double mean = 0;  ///< Of all channels.
  i64 wrong = 0;    ///< The pixels past the tolerance.
};

struct Verdict {
  std::optional<Cause> cause;  ///< Nothing for a match.
  std::string sentence;
  std::optional<Distance> distance;
  std::shared_ptr<const Image> right;
  bool alpha_counts = true;

  [[nodiscard]] bool match() const { return !cause; }
};

/// A cause is named only if making that mistake gives every pixel of the result. After `cancel` is
/// set, the cause is unknown.
Verdict diagnose(const Submission& submission, const std::atomic<bool>& cancel = false);

/// The pixels that are past the tolerance in colour, from orange to yellow, on a dim copy of the
/// right answer. The verdict must have a distance.
Image difference_map(const Submission& submission, const Verdict& verdict);

}  // namespace gridlens

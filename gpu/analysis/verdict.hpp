// What the check of a result against the right answer is given, and what it finds.
#pragma once

#include <cmath>
#include <memory>
#include <optional>
#include <string>

#include "gpu/core/pixels/image.hpp"
#include "gpu/core/settings.hpp"
#include "gpu/core/user_kernel/array_task.hpp"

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
  kRace,
  kUninitialised,
  kBlockShape,
  kUncoalesced,
  kTechnique,
  kWrongHalo,
  kIncomplete,
  kOvercounted,
  kOffByOne,
};
inline constexpr std::array kCauseNames{
    "floored_grid",     "swapped_axes", "wrong_border", "wrong_radius",  "wrong_weights",
    "swapped_channels", "overflow",     "flipped",      "unchanged",     "wrong_size",
    "rounding",         "unknown",      "race",         "uninitialised", "block_shape",
    "uncoalesced",      "technique",    "wrong_halo",   "incomplete",    "overcounted",
    "off_by_one"};

inline constexpr int kTolerance = 1;

struct Submission {
  std::shared_ptr<const Image> source;
  Settings settings;
  std::shared_ptr<const Image> result;
  int tolerance = kTolerance;
  std::shared_ptr<const Image> written = nullptr;  ///< As in Unwritten, for a kernel.
  bool from_file = false;                          ///< A file may have had no room for alpha.
  bool jpeg = false;
  /// From an instructor's kernel. Without it, the settings give the right answer.
  std::shared_ptr<const Image> right = nullptr;
  ArrayResult array{};  ///< If it has a task, it is judged in the result's place.
};

/// In codes, of the pixels' worst channels. It has no figures if the sizes differ.
struct Distance {
  int largest = 0;
  double mean = 0;  ///< Of all channels.
  i64 wrong = 0;    ///< The pixels past the tolerance.
};

/// A kernel's array and the right one.
struct ArrayPair {
  /// A sum of floats past 2²⁴ is rounded on its way.
  [[nodiscard]] bool is_near(double value, double wanted) const {
    return std::abs(value - wanted) <= (floats && wanted > 0x1p24 ? wanted * 1e-4 : 0);
  }
  [[nodiscard]] bool is_right(std::size_t index) const { return is_near(got[index], right[index]); }

  std::string name;
  std::vector<double> got, right;  ///< NaN for what no thread wrote.
  bool floats = false;
};

struct Verdict {
  std::optional<Cause> cause;  ///< Nothing for a match.
  std::string sentence;
  std::optional<Distance> distance;
  std::shared_ptr<const Image> right;
  bool alpha_counts = true;
  std::optional<ArrayPair> arrays;  ///< In place of the distance.

  [[nodiscard]] bool match() const { return !cause; }
};

}  // namespace gridlens

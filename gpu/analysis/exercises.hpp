#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "gpu/analysis/verdict.hpp"
#include "gpu/core/parameters.hpp"
#include "gpu/core/user_kernel/host.hpp"

namespace gridlens {

/// What an exercise asks for, beside the right result.
enum class Technique : u8 {
  kAny,
  kCoalescingTile,  ///< Global reads and writes both go along rows.
  kReusedTile,      ///< Most reads are of shared memory.
  kPrivateBins,
  kTree,
};

struct Exercise {
  const char* name;  ///< Also of its starter, in assets/lab.
  const char* title;
  const char* task;
  const char* flags;  ///< Of the steps whose result is the right answer.
  Technique technique = Technique::kAny;
  ArrayTask array = ArrayTask::kNone;  ///< If it is set, no step bears on the right answer.

  [[nodiscard]] Settings settings() const { return from_flags(flags); }
  /// Whether these ask for the same filters, if with other numbers.
  [[nodiscard]] bool is_set_by(const Settings& other) const;
  [[nodiscard]] std::string_view starter() const;
};

std::span<const Exercise> exercises();
std::vector<const char*> exercise_names();

/// Throws a UsageError.
const Exercise& parse_exercise(std::string_view text);

/// A picture, and the settings to try on it.
struct Trial {
  [[nodiscard]] Image picture() const;
  /// Sets each stencil's radius and each pool's cell.
  void set_windows(int radius, int cell);

  Size size;
  Settings settings;
  bool bright = false;  ///< With white and black. A sum in too small a type overflows.
  bool translucent = false;
  bool flat = false;
  bool other_block = false;  ///< Whether it is the block that is tried, and not the size.
};

struct TrialResult {
  Trial trial;
  std::optional<Cause> cause;
  std::optional<Fault> fault;
  int line = 0;
  std::string sentence;
  std::vector<Diagnostic> warnings{};

  [[nodiscard]] bool passed() const { return !cause && !fault; }
  /// "at 103 × 43, radius 2"
  [[nodiscard]] std::string where() const;
};

/// All that is tried of a kernel that is right on the user's picture.
struct Trials {
  /// The trial or the technique that has failed; null if none has.
  [[nodiscard]] const TrialResult* failure() const;
  /// "7 awkward sizes, and with 3 other blocks"
  [[nodiscard]] std::string extent() const;
  /// The first of each line.
  [[nodiscard]] std::vector<Diagnostic> warnings() const;

  std::vector<TrialResult> results;      ///< Up to the first that fails.
  std::optional<TrialResult> technique;  ///< Set if it is not the one that the exercise is about.
};

/// Sizes at which index mistakes show. For an exercise, the radius or the cell varies too.
std::vector<Trial> awkward_trials(const Settings& settings, bool exercise);

/// Blocks of other shapes than the settings have.
std::vector<Trial> block_trials(const Settings& settings, bool linear);

}  // namespace gridlens

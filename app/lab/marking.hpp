// One result or kernel against the right answer, for the command line.
#pragma once

#include "app/commands/commands.hpp"
#include "app/documents/json.hpp"
#include "app/lab/trials.hpp"

namespace gridlens {

inline constexpr const char* kNoAnswerGiven =
    "no filter flag, --exercise or --answer was given, so the right answer is the input itself";

struct Mark {
  static constexpr int kFailed = 1;
  static constexpr int kDiffers = 3;

  [[nodiscard]] int status() const;
  /// The name of its cause or its fault, or "right".
  [[nodiscard]] const char* kind() const;
  [[nodiscard]] Json json() const;
  [[nodiscard]] std::string text() const;

  std::string name;
  int tolerance = kTolerance;
  TrialResult outcome{};
  std::optional<Distance> distance{};
  i64 pixels = 0;
  std::optional<Traffic> traffic{};
  Json details = Json::object();  ///< Further fields of the JSON.
};

/// What every submission is marked against.
struct Paper {
  std::shared_ptr<const Image> picture;
  Criteria criteria;
  std::optional<std::string> map{};  ///< Where to save a picture of the differences.
  bool reports_unreadable = false;   ///< Else a file that cannot be read throws an Error.
};

/// Of the job's source or, if it has none, of the picture in the file `name`.
Mark mark(const Job& job, const Paper& paper, const std::string& name);

/// Scaled so that its longer side has that length.
std::shared_ptr<const Image> scaled_down(const Image& picture, int side);

}  // namespace gridlens

#include "app/viewer/jobs/figures.hpp"

#include <fmt/format.h>
#include "app/io/saving/animation.hpp"
#include "app/io/saving/saving.hpp"
#include "gpu/core/support/error.hpp"

namespace gridlens {
namespace {

constexpr const char* kMark = "figure";
constexpr int kFrames = 50;
constexpr int kDelayMs = 120;
constexpr Size kAnimationSize{1280, 720};
constexpr Size kLargestAnimation{2560, 1440};  ///< All its frames are in memory at once.

}  // namespace

void require_figure_format(const std::filesystem::path& path) {
  if (can_animate(path) || can_save_as(path)) return;
  throw UsageError(
      fmt::format("cannot save '{}': a figure is a picture, such as a .png, .jpg, .webp or .gif",
                  path.string()));
}

ui::FigureOptions figure_options(const ui::State& state, const std::filesystem::path& path,
                                 std::optional<Size> box, bool diagram) {
  if (can_animate(path) && state.shows(Tab::kReplay) && !state.results.schedule) {
    throw Error("there is no replay to animate: record or open one, such as builtin:replay-blur");
  }
  if (!can_animate(path) || !state.results.schedule) return {box.value_or(kFigureSize), diagram};
  if (box && box->area() > kLargestAnimation.area()) {
    throw Error(fmt::format("an animation may have at most {}x{} pixels", kLargestAnimation.width,
                            kLargestAnimation.height));
  }
  return {box.value_or(kAnimationSize), diagram, kFrames};
}

void save_figure(std::span<const Image> frames, const std::filesystem::path& path) {
  if (frames.size() > 1 || !can_save_as(path)) {
    save_animation(frames, kDelayMs, path, kMark);
  } else {
    save_image(frames.front(), path, {.mark = kMark});
  }
}

}  // namespace gridlens

#include "app/viewer/jobs/file_comparison.hpp"

#include <filesystem>
#include "gpu/analysis/difference.hpp"
#include "gpu/backends/cpu/cpu.hpp"

namespace gridlens {
namespace {

std::shared_ptr<const Pyramid> pyramid_of(std::shared_ptr<const Image> image, bool opaque) {
  const auto pyramid = std::make_shared<Pyramid>();
  pyramid->lent = std::move(image);
  halve(*pyramid, opaque);
  return pyramid;
}

/// Codes of two colour spaces cannot be compared, so both then become sRGB's.
std::shared_ptr<const Image> comparable(const std::shared_ptr<const Image>& image,
                                        const ColourSpace* own, const ColourSpace* others) {
  if (own == nullptr || (others != nullptr && own->profile(false) == others->profile(false))) {
    return image;
  }
  return std::make_shared<const Image>(own->in_srgb(*image));
}

}  // namespace

void FileComparison::advance(const Session& session) {
  if (other_.image && other_.name != state_->view.other_file) {
    other_ = {};
    state_->results.other.reset();
    images_->other.show(nullptr, true);
    images_->difference.show(nullptr, true);
    loading_.forget();
    measuring_.forget();
  }
  try {
    load();
    measure(session);
  } catch (const Error&) {
    state_->view.compare_with("");
    loading_.forget();
    throw;
  }
}

void FileComparison::load() {
  const std::string& name = state_->view.other_file;
  loading_.follow(!name.empty(), name, [&] {
    return [this, name](const std::stop_token& stop) {
      Progress progress;
      progress.stop = stop;
      const Picture picture = load_picture(name, progress);
      return [this, picture, pyramid = pyramid_of(picture.image, false),
              colours = colour_table_of(picture)] {
        other_ = picture;
        images_->other.show(pyramid, false);
        state_->results.other = {
            std::filesystem::path(picture.name).filename(), picture.image->size(), colours, {}};
      };
    };
  });
}

void FileComparison::measure(const Session& session) {
  ui::Results& results = state_->results;
  const bool mapped = state_->view.shows_difference;
  if (!mapped && images_->difference.pyramid()) images_->difference.show(nullptr, true);
  if (results.other && measuring_.overdue()) results.other->difference.reset();
  const bool wanted =
      other_.image && results.up_to_date && other_.image->size() == results.plan.result_size();
  measuring_.follow(wanted, {other_.image.get(), results.revision, mapped}, [&] {
    return [this, mapped, other = other_, traits = session.shown().traits,
            result = session.result(session.shown(), state_->document.settings)](
               const std::stop_token&) {
      const auto ours =
          comparable(result().image, traits->own_colours(), other.traits->own_colours());
      const auto theirs =
          comparable(other.image, other.traits->own_colours(), traits->own_colours());
      const Difference difference = measure_difference(*ours, *theirs);
      const auto map = mapped ? pyramid_of(std::make_shared<const Image>(difference_heat_map(
                                               *ours, *theirs, difference.largest)),
                                           true)
                              : nullptr;
      return [this, difference, map] {
        if (state_->results.other) state_->results.other->difference = difference;
        images_->difference.show(map, true);
      };
    };
  });
}

}  // namespace gridlens

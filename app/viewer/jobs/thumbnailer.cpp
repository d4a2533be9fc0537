#include "app/viewer/jobs/thumbnailer.hpp"

#include <algorithm>

#include "app/backends.hpp"
#include "app/io/saving/fitting.hpp"
#include "app/viewer/opening/preloader.hpp"
#include "gpu/filters/pool/pool.hpp"

namespace gridlens {
namespace {

constexpr int kSide = 128;
constexpr std::size_t kMostKept = 300;

}  // namespace

Thumbnailer::Thumbnailer(ui::Thumbnails& thumbnails) : thumbnails_(&thumbnails) {
  progress_.enough_side = kSide;
  progress_.accepts_part = true;
  progress_.admit = [](Size size, int /*depth*/) {
    if (size.area() > Preloader::kMostPixels) throw Error("it is too large for a thumbnail");
  };
}

Thumbnailer::Made Thumbnailer::make(const std::string& path) {
  Made made{path, stamp_of(path), nullptr};
  try {
    const Picture picture = load_picture(path, progress_);
    const std::shared_ptr<const Image>& image = picture.image;
    const int cell =
        std::clamp(std::max(image->width(), image->height()) / kSide, 1, filters::pool::kMaxCell);
    Image small = Filterer(BackendChoice::kCpu)
                      .filter(image, Settings::of(filters::pool::Values{cell}))
                      .product.image;
    if (const ColourSpace* const own = picture.traits->own_colours()) small = own->in_srgb(small);
    made.image =
        std::make_shared<const Image>(with_square_pixels(small, picture.traits->pixel_height));
  } catch (const Error&) {
    made.image = nullptr;
  }
  return made;
}

void Thumbnailer::take(const Made& made) {
  stamps_[made.path] = made.stamp;
  std::optional<ui::Texture>& texture = thumbnails_->made[made.path];
  if (!made.image) return;
  texture.emplace().resize(made.image->size());
  texture->upload(made.image->view());
}

void Thumbnailer::forget_stale() {
  const std::vector<std::string>& wanted = thumbnails_->wanted;
  if (!std::exchange(thumbnails_->recheck, false) && wanted == checked_) return;
  checked_ = wanted;
  const bool crowded = stamps_.size() > kMostKept;
  std::erase_if(stamps_, [&](const auto& entry) {
    const auto& [path, stamp] = entry;
    const bool stale = std::ranges::count(wanted, path) > 0 ? stamp != stamp_of(path) : crowded;
    if (stale) thumbnails_->made.erase(path);
    return stale;
  });
}

void Thumbnailer::advance(bool idle) {
  background_.collect();
  forget_stale();
  std::vector<std::string> missing = thumbnails_->wanted;
  std::erase_if(missing, [&](const std::string& path) { return stamps_.contains(path); });
  if (busy() && std::ranges::count(missing, first_in_hand_) == 0) background_.stop();
  if (busy() || !idle || missing.empty()) return;

  // Small files go first, and do not wait for a large one.
  constexpr i64 kLargeBytes = 2'000'000;
  const auto bytes = [&](const std::string& path) {
    return stamp_of(path).value_or(Stamp{}).bytes;
  };
  const auto large = std::ranges::partition(
      missing, [&](const std::string& path) { return bytes(path) < kLargeBytes; });
  if (large.size() == missing.size()) {
    missing = {std::ranges::min(missing, {}, bytes)};
  } else {
    missing.erase(large.begin(), large.end());
  }
  first_in_hand_ = missing.front();
  background_.start([this, missing](const std::stop_token& stop) {
    progress_.stop = stop;
    constexpr float kBatchMs = 100;
    std::vector<Made> batch;
    const Stopwatch watch;
    for (const std::string& path : missing) {
      batch.push_back(make(path));
      if (watch.milliseconds() > kBatchMs) break;
    }
    return [this, batch] {
      for (const Made& made : batch) take(made);
    };
  });
}

}  // namespace gridlens

#include "ui/canvas/canvas_image.hpp"

#include <algorithm>
#include <cmath>

namespace gridlens::ui {
namespace {

View<const Rgba> part_of(const Image& image, const Region& region) {
  return {&image(region.corner.x, region.corner.y), region.size.width, region.size.height,
          image.view().pitch};
}

bool holds(const Region& outer, const Region& inner) {
  return outer.corner.x <= inner.corner.x && outer.corner.y <= inner.corner.y &&
         outer.corner.x + outer.size.width >= inner.corner.x + inner.size.width &&
         outer.corner.y + outer.size.height >= inner.corner.y + inner.size.height;
}

}  // namespace

void CanvasImage::show(std::shared_ptr<const Pyramid> pyramid, bool opaque,
                       std::shared_ptr<DevicePicture> on_device) {
  on_device_ = std::move(on_device);
  pyramid_ = std::move(pyramid);
  opaque_ = opaque;
  uploaded_.reset();
}

View<const Rgba> CanvasImage::read(const Region& region) {
  if (pyramid_) return part_of(pyramid_->level(0), region);
  if (const auto fetched = on_device_ ? on_device_->fetch(0, region) : View<const Rgba>{};
      fetched.data != nullptr) {
    return fetched;
  }
  read_back_.reshape(region.size);
  if (on_device_) {  // It has failed.
    for (int y = 0; y < region.size.height; ++y) std::ranges::fill(read_back_.row(y), Rgba{});
  } else {
    whole_.read(region.corner, read_back_);
  }
  return part_of(read_back_, {{}, region.size});
}

CanvasImage::Patch CanvasImage::patch_for(const Transform& view, double finest) {
  if (!pyramid_ && !on_device_) return {whole_.name(), 0, {{}, whole_.size()}};
  if (on_device_) finest = 1;  // It is sent again in every frame.
  constexpr int kSampleReach = 4;
  constexpr int kPanReach = 64;
  int level = std::clamp(std::ilogb(1 / (view.zoom * finest)), 0, Pyramid::kTop);
  Region region = view.seen(view.canvas, kPanReach, level);
  while (level < Pyramid::kTop &&
         std::max(region.size.width, region.size.height) > Texture::max_side()) {
    region = view.seen(view.canvas, kPanReach, ++level);
  }
  if (uploaded_ && uploaded_->level == level &&
      holds(uploaded_->region, view.seen(view.canvas, kSampleReach, level))) {
    return *uploaded_;
  }
  const Size room = part_.size();
  if (!holds({{}, room}, {{}, region.size})) {
    part_.resize(
        {std::max(room.width, region.size.width), std::max(room.height, region.size.height)});
  }
  const auto pixels =
      on_device_ ? on_device_->fetch(level, region) : part_of(pyramid_->level(level), region);
  if (pixels.data == nullptr) return uploaded_.value_or(Patch{part_.name(), level, region});
  part_.upload(pixels);
  return uploaded_.emplace(Patch{part_.name(), level, region});
}

}  // namespace gridlens::ui

#include "app/io/frame_cache.hpp"

#include "app/io/decoding/readers.hpp"

namespace gridlens {

Picture FrameCache::layer(int index, Progress& progress) {
  if (const auto found = held_.find(index); found != held_.end()) return found->second;
  Picture picture = resized(read(index, progress), size_);
  if (held_bytes_ + picture.image->capacity() <= budget_) {
    held_bytes_ += picture.image->capacity();
    held_.emplace(index, picture);
  }
  return picture;
}

Picture FrameCache::read(int index, Progress& progress) {
  if (index == picture_.layer) return picture_;
  if (!frames_ && picture_.file && picture_.delays_ms) {
    naming("open", picture_.name, [&] {
      if (FrameOpener* const open = reader_of(*picture_.file).frames) frames_ = open(picture_.file);
    });
  }
  // Floats need what loading does after decoding.
  if (!frames_ || picture_.image->samples() == Samples::kLight) {
    return load_layer(picture_, index, progress);
  }
  return naming("open", picture_.name, [&] {
    Picture frame = picture_;
    frame.image = std::make_shared<Image>(frames_(index, progress));
    frame.layer = index;
    return frame;
  });
}

}  // namespace gridlens

#include "app/io/reel.hpp"

namespace gridlens {

Picture Reel::layer(int index, Progress& progress) {
  if (const auto found = held_.find(index); found != held_.end()) return found->second;
  Picture picture = resized(read(index, progress), size_);
  if (held_bytes_ + picture.image->capacity() <= budget_) {
    held_bytes_ += picture.image->capacity();
    held_.emplace(index, picture);
  }
  return picture;
}

Picture Reel::read(int index, Progress& progress) {
  if (index == picture_.layer) return picture_;
  if (picture_.format != "gif" && picture_.format != "webp") {
    return load_layer(picture_, index, progress);
  }
  return naming("open", picture_.name, [&] {
    if (!frames_) {
      frames_ = picture_.format == "gif" ? gif_frames(picture_.file)
                                         : webp_frames(picture_.file, picture_.layers);
    }
    Picture frame = picture_;
    frame.image = std::make_shared<const Image>(frames_(index, progress));
    frame.layer = index;
    return frame;
  });
}

}  // namespace gridlens

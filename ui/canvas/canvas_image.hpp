#pragma once

#include <optional>

#include "gpu/core/pixels/device_picture.hpp"
#include "gpu/core/pixels/pyramid.hpp"
#include "ui/canvas/transform.hpp"
#include "ui/platform/texture.hpp"

namespace gridlens::ui {

/// A picture for the canvas. It is a whole texture, which CUDA writes; or else a pyramid on the
/// host or a picture on a GPU, of which OpenGL gets only what is in sight, so no texture limits its
/// size.
class CanvasImage {
 public:
  /// The part of a level that lies in a texture's top left corner.
  struct Patch {
    unsigned texture = 0;
    int level = 0;
    Region region;
  };

  [[nodiscard]] Texture& texture() { return whole_; }
  /// With neither, it shows the texture.
  void show(std::shared_ptr<const Pyramid> pyramid, bool opaque,
            std::shared_ptr<DevicePicture> on_device = {});

  [[nodiscard]] const std::shared_ptr<const Pyramid>& pyramid() const { return pyramid_; }
  [[nodiscard]] Size size() const {
    if (on_device_) return on_device_->size();
    return pyramid_ ? pyramid_->level(0).size() : whole_.size();
  }
  [[nodiscard]] bool opaque() const { return opaque_; }
  /// The pixels of a region that is not empty. They are valid until the next call.
  View<const Rgba> read(const Region& region);

  /// Of the smallest level that still has `finest` texels across a screen pixel.
  Patch patch_for(const Transform& view, double finest);

 private:
  Texture whole_;
  std::shared_ptr<const Pyramid> pyramid_;
  std::shared_ptr<DevicePicture> on_device_;
  bool opaque_ = true;
  Texture part_;
  std::optional<Patch> uploaded_;
  Image read_back_;
};

struct CanvasImages {
  CanvasImage result;
  CanvasImage original;  ///< It has a pyramid only once it has been asked for, and is ready.
  CanvasImage heat_map;  ///< It has a pyramid only while errors are shown.
  CanvasImage stand_in;  ///< The Lab's: the right answer, or a result file.
  CanvasImage marks;     ///< The Lab's: a difference map, or stripes on unwritten pixels.

  CanvasImage other;       ///< A file that the result is compared with.
  CanvasImage difference;  ///< It has a pyramid only while the difference from that file is shown.

  /// What the result is compared with.
  CanvasImage& before() { return other.pyramid() ? other : original; }
  [[nodiscard]] bool shows_errors() const { return covers(heat_map); }
  /// Where the values under the pointer come from.
  CanvasImage& pixels() { return covers(stand_in) ? stand_in : result; }
  /// What is drawn in the result's place.
  CanvasImage& after() {
    if (shows_errors()) return heat_map;
    if (covers(difference)) return difference;
    return covers(marks) ? marks : pixels();
  }

 private:
  [[nodiscard]] bool covers(const CanvasImage& image) const {
    return image.pyramid() && image.size() == result.size();
  }
};

}  // namespace gridlens::ui

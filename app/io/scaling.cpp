#include "app/io/scaling.hpp"

#include <algorithm>
#include <cmath>

#include "app/io/vips.hpp"

namespace gridlens {

Image scale_to_cover(const Image& image, Size size) {
  using vips::VImage;
  Image result;
  with_vips("it could not be scaled", [&] {
    const View<const Rgba> view = image.view();
    const VImage padded(vips_image_new_from_memory(view.data, padded_bytes(image.size()),
                                                   view.pitch, view.height, 4, VIPS_FORMAT_UCHAR));
    const double scale = std::max(static_cast<double>(size.width) / view.width,
                                  static_cast<double>(size.height) / view.height);
    const int width = std::clamp(static_cast<int>(std::lround(size.width / scale)), 1, view.width);
    const int height =
        std::clamp(static_cast<int>(std::lround(size.height / scale)), 1, view.height);
    VImage part = padded.crop((view.width - width) / 2, (view.height - height) / 2, width, height)
                      .copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_sRGB));
    if (describe(image).opaque) part = part.extract_band(0, VImage::option()->set("n", 3));
    const VImage scaled = part.thumbnail_image(
        size.width, VImage::option()->set("height", size.height)->set("size", VIPS_SIZE_FORCE));
    // Rounding can leave it a pixel off.
    Progress unwatched;
    result = read_pixels(scaled.embed(0, 0, size.width, size.height,
                                      VImage::option()->set("extend", VIPS_EXTEND_COPY)),
                         unwatched);
  });
  return result;
}

}  // namespace gridlens

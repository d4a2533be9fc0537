#include "app/io/scaling.hpp"

#include <algorithm>
#include <cmath>

#include "app/io/codecs/vips.hpp"

namespace gridlens {

namespace {

using vips::VImage;

VImage scaled_bytes(const VImage& part, Size size) {
  return part.thumbnail_image(
      size.width, VImage::option()->set("height", size.height)->set("size", VIPS_SIZE_FORCE));
}

/// With a kernel that has no negative lobes, since a float may be far brighter than its neighbours.
VImage scaled_floats(VImage part, Size size) {
  const auto unit_alpha = [] { return VImage::option()->set("max_alpha", 1.); };
  const bool alpha = part.bands() == 4;
  if (alpha) part = part.premultiply(unit_alpha());
  part = part.resize(1. * size.width / part.width(),
                     VImage::option()
                         ->set("vscale", 1. * size.height / part.height())
                         ->set("kernel", VIPS_KERNEL_LINEAR));
  return alpha ? part.unpremultiply(unit_alpha()) : part;
}

}  // namespace

Image scale_to_cover(const Image& image, Size size) {
  Image result;
  with_vips("it could not be scaled", [&] {
    const View<const Rgba> view = image.view();
    const Format format = image.deep() ? Format::kFloat : Format::kRgba;
    const VImage padded(vips_image_new_from_memory(
        image.pixels(format), padded_bytes(image.size(), bytes_per_pixel(format)), view.pitch,
        view.height, 4, image.deep() ? VIPS_FORMAT_FLOAT : VIPS_FORMAT_UCHAR));
    const double scale = std::max(static_cast<double>(size.width) / view.width,
                                  static_cast<double>(size.height) / view.height);
    const int width = std::clamp(static_cast<int>(std::lround(size.width / scale)), 1, view.width);
    const int height =
        std::clamp(static_cast<int>(std::lround(size.height / scale)), 1, view.height);
    VImage part = padded.crop((view.width - width) / 2, (view.height - height) / 2, width, height)
                      .copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_sRGB));
    if (describe(image).opaque) part = part.extract_band(0, VImage::option()->set("n", 3));
    const VImage scaled = image.deep() ? scaled_floats(part, size) : scaled_bytes(part, size);
    // Rounding can leave it a pixel off.
    Progress unwatched;
    result = read_rows(scaled.embed(0, 0, size.width, size.height,
                                    VImage::option()->set("extend", VIPS_EXTEND_COPY)),
                       0, size.height, unwatched)
                 .image;
  });
  if (image.samples() == Samples::kCodes) {  // They were read as light.
    result.deepen(Samples::kCodes);
    round_to_bytes(result);
  }
  return result;
}

}  // namespace gridlens

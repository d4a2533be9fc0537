#include "tests/support/animations.hpp"

#include "app/io/codecs/vips.hpp"

namespace gridlens {

void save_animation(const std::string& path, Size size, const std::vector<int>& delays) {
  std::vector<Rgba> pixels;
  const auto count = static_cast<int>(delays.size());
  for (int layer = 0; layer < count; ++layer) {
    pixels.insert(pixels.end(), static_cast<std::size_t>(size.area()), frame_colour(layer));
  }
  with_vips("the animation could not be made", [&] {
    using vips::VImage;
    VImage image = VImage::new_from_memory(pixels.data(), pixels.size() * sizeof(Rgba), size.width,
                                           size.height * count, 4, VIPS_FORMAT_UCHAR)
                       .copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_sRGB));
    image.set("page-height", size.height);
    image.set("delay", delays);
    image.write_to_file((path + (path.ends_with(".webp") ? "[lossless]" : "")).c_str());
  });
}

}  // namespace gridlens

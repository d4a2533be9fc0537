#include "app/io/saving/fitting.hpp"

#include <tbb/parallel_for.h>

#include "gpu/core/pixels/stored.hpp"

namespace gridlens {

bool is_grey(const Image& image) {
  for (int y = 0; y < image.height(); ++y) {
    const auto tinted = [](const auto& p) { return p[0] != p[1] || p[0] != p[2]; };
    for (int x = 0; x < image.width(); ++x) {
      if (image.deep() ? tinted(std::bit_cast<ColourBits>(image.floats()(x, y)))
                       : tinted(unpacked(image(x, y)))) {
        return false;
      }
    }
  }
  return true;
}

Image flattened(const Image& image, Rgba background) {
  Image flat(image.size());
  flat.deepen(image.samples());
  const Colour codes = unpacked(background);
  const Colour below =
      image.samples() == Samples::kLight ? decode_srgb(codes / 255.F) : codes / 255.F;
  const auto over = [](Colour top, float alpha, Colour ground) {
    if (alpha >= 1) return with_alpha_of(top, ground);
    return alpha > 0 ? with_alpha_of(ground + ((top - ground) * alpha), ground) : ground;
  };
  tbb::parallel_for(0, image.height(), [&](int y) {
    for (int x = 0; x < image.width(); ++x) {
      if (image.deep()) {
        flat.floats()(x, y) = over(image.floats()(x, y), image.floats()(x, y)[3], below);
      } else {
        const Colour top = unpacked(image(x, y));
        flat(x, y) = packed(over(top, top[3] / 255, codes) + 0.5F);
      }
    }
  });
  if (flat.deep()) round_to_bytes(flat);
  return flat;
}

Image with_square_pixels(const Image& image, double pixel_height) {
  Image square(checked_size(std::llround(image.width() * std::max(1., 1 / pixel_height)),
                            std::llround(image.height() * std::max(1., pixel_height))));
  square.deepen(image.samples());
  const auto nearest = [](i64 at, i64 from, i64 to) {
    return static_cast<int>(((2 * at) + 1) * from / (2 * to));
  };
  tbb::parallel_for(0, square.height(), [&](int y) {
    const int row = nearest(y, image.height(), square.height());
    for (int x = 0; x < square.width(); ++x) {
      const int column = nearest(x, image.width(), square.width());
      square(x, y) = image(column, row);
      if (image.deep()) square.floats()(x, y) = image.floats()(column, row);
    }
  });
  return square;
}

}  // namespace gridlens

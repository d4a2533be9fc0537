// Mistakes in where a pixel or a channel comes from.
#include <fmt/core.h>

#include "app/lab/diagnosis/causes.hpp"

namespace gridlens {
namespace {

using Order = std::array<std::size_t, 3>;

Image reordered(const Image& image, const Order& order) {
  return drawn(image.size(), [&](int x, int y) {
    const Rgba pixel = image(x, y);
    const std::array colours{pixel.r, pixel.g, pixel.b};
    return Rgba{colours[order[0]], colours[order[1]], colours[order[2]], pixel.a};
  });
}

/// Whether each whole tile in a square at the top left has the right answer's pixel from `place`.
template <class Place>
bool tiles_come_from(const Evidence& evidence, int side, Place place) {
  const int reach = std::min(evidence.result().width(), evidence.result().height()) / side * side;
  bool explains = false;
  for (int y = 0; y < reach; ++y) {
    for (int x = 0; x < reach; ++x) {
      const Index from = place(Index{x - (x % side), y - (y % side)}, Index{x % side, y % side});
      if (colour_error(evidence.result()(x, y), (*evidence.right())(from.x, from.y)) >
          evidence.slack()) {
        return false;
      }
      explains = explains || evidence.wrong(x, y);
    }
  }
  return explains;
}

}  // namespace

Sentence explain_by_no_change(const Evidence& evidence) {
  if (!evidence.fits_in_memory(evidence.source())) return {};
  for (i64 i = 0; i < evidence.source().size().area(); ++i) {
    const u8 alpha = nth(evidence.result(), i).a;
    if (alpha != 255 && alpha != nth(evidence.source(), i).a) return {};
  }
  return fmt::format("the result is the input, unchanged: each pixel was copied to its own index{}",
                     evidence.from_file() ? ", or the kernel's output was never fetched" : "");
}

Sentence explain_by_axes(const Evidence& evidence) {
  const Settings& settings = evidence.settings();
  Settings other = settings;
  Step toggled = other.steps.get(filter_of<filters::transpose::Values>());
  toggled.on = !toggled.on;
  other.steps.put(toggled);
  const Image turned = evidence.filtered(other);
  if (evidence.fits_in_memory(turned)) {
    if (evidence.transposed()) {
      return "the picture was not transposed: x and y are not swapped, or twice";
    }
    return "the picture is transposed: x and y are swapped in an index, which should be "
           "y * width + x";
  }
  if (evidence.fits_in_memory(*evidence.right())) {
    return "the pixels are right, and the file has its width and height swapped";
  }
  const Image& source = evidence.source();
  for (const Settings& way : {settings, other}) {
    Image misread = drawn(source.size().transposed(), [&](int x, int y) {
      return nth(source, (i64{y} * source.height()) + x);
    });
    if (evidence.fits_in_memory(evidence.filtered(std::move(misread), way))) {
      return "the input was read as if its rows were height pixels long: width and height are "
             "swapped in an index";
    }
  }
  return {};
}

Sentence explain_by_tiles(const Evidence& evidence) {
  if (!evidence.transposed()) return {};
  const auto unturned = [](Index tile, Index in) { return Index{tile.x + in.y, tile.y + in.x}; };
  const auto unmoved = [](Index tile, Index in) { return Index{tile.y + in.x, tile.x + in.y}; };
  for (const int side : {evidence.settings().block.width, 32, 16, 8}) {
    if (side == 1) continue;
    if (tiles_come_from(evidence, side, unturned)) {
      return "each tile is in its right place, but was not transposed: swap threadIdx.x and "
             "threadIdx.y where the tile is read";
    }
    if (tiles_come_from(evidence, side, unmoved)) {
      return "each tile was transposed, but stayed in its place: swap blockIdx.x and blockIdx.y "
             "where the result is written";
    }
  }
  return {};
}

Sentence explain_by_flip(const Evidence& evidence) {
  struct Flip {
    bool across, down;
    const char* sentence;
  };
  constexpr std::array kFlips{
      Flip{false, true,
           "the picture is upside down: its rows are in the wrong order, as when a BMP's "
           "bottom-up rows are taken for top-down"},
      Flip{true, false, "the picture is mirrored: its columns are in the wrong order"},
      Flip{true, true, "the picture is flipped both ways: its pixels are in reverse order"}};
  for (const Flip& flip : kFlips) {
    const auto turned = [&](const Image& image) { return flipped(image, flip.across, flip.down); };
    if (evidence.fits(turned(*evidence.right()))) return flip.sentence;
    // Pooling's cells begin at the other edge if the picture is held flipped throughout.
    if (!evidence.has<PoolValues>()) continue;
    const Image pooled = evidence.filtered(turned(evidence.source()), evidence.settings());
    if (evidence.fits(pooled)) return flip.sentence;
    // On a smooth picture, cells that are shifted a little look like a rounding error.
    Settings truncating = evidence.settings();
    truncating.rounding = Rounding::kZero;
    if (evidence.fits(turned(pooled)) && !evidence.fits(evidence.filtered(truncating))) {
      return "the cells begin at the wrong edge: the picture was held flipped while it was pooled";
    }
  }
  return {};
}

Sentence explain_by_channels(const Evidence& evidence) {
  struct Swap {
    Order order, back;
    const char* words;
  };
  constexpr std::array kSwaps{
      Swap{
          {2, 1, 0}, {2, 1, 0}, "red and blue are swapped: a uchar4 has red first, and a BMP blue"},
      Swap{{1, 0, 2}, {1, 0, 2}, "red and green are swapped"},
      Swap{{0, 2, 1}, {0, 2, 1}, "green and blue are swapped"},
      Swap{{1, 2, 0}, {2, 0, 1}, "the channels are taken in the order green, blue, red"},
      Swap{{2, 0, 1}, {1, 2, 0}, "the channels are taken in the order blue, red, green"}};
  for (const auto& [order, back, words] : kSwaps) {
    if (evidence.fits(reordered(*evidence.right(), order))) return words;
    const Image made = evidence.filtered(reordered(evidence.source(), order), evidence.settings());
    if (evidence.fits(made) || evidence.fits(reordered(made, back))) return words;
  }
  return {};
}

}  // namespace gridlens

#include "gpu/core/pixels/image.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <random>

#include "gpu/core/pixels/stored.hpp"
#include "gpu/core/support/error.hpp"

namespace gridlens {

static_assert(std::endian::native == std::endian::little, "kernels read Rgba as a word");

Size checked_size(i64 width, i64 height) {
  if (width < 1 || height < 1) {
    throw Error(fmt::format("a picture of {}×{} has no pixels", width, height));
  }
  if (width > kMaxSide || height > kMaxSide) {
    throw Error(fmt::format("{}×{} is past the limit of 65,535 pixels a side", width, height));
  }
  if (width * height > kMaxPixels) {
    throw Error(fmt::format("{}×{} is past the limit of 500 megapixels", width, height));
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

void* HostBuffer::reserve(std::size_t bytes) {
  if (bytes <= capacity()) return data();
  // Huge pages spare a transpose one TLB miss for every row that it touches.
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  const std::size_t alignment = bytes >= 4 * kHugePage ? kHugePage : 256;
  capacity_ = (bytes + alignment - 1) / alignment * alignment;
  memory_.reset();
  memory_.reset(std::aligned_alloc(alignment, capacity_));
  if (!memory_) throw Error(fmt::format("not enough memory for {} MB of pixels", bytes / 1000000));
  if (alignment == kHugePage) madvise(data(), capacity_, MADV_HUGEPAGE);
  return data();
}

void Image::reshape(Size size) {
  size_ = {};
  samples_ = Samples::kBytes;
  buffer_.reserve(padded_bytes(size));
  size_ = size;
}

void Image::deepen(Samples samples) {
  if (samples != Samples::kBytes) floats_.reserve(padded_bytes(size_, sizeof(Colour)));
  samples_ = samples;
}

Image Image::clone() const {
  Image copy(size_);
  copy.deepen(samples_);
  for (int y = 0; y < height(); ++y) {
    std::ranges::copy(row(y), copy.row(y).begin());
    if (deep()) std::copy_n(floats().row(y), width(), copy.floats().row(y));
  }
  return copy;
}

bool Image::operator==(const Image& other) const {
  if (size_ != other.size_) return false;
  for (int y = 0; y < height(); ++y) {
    if (!std::ranges::equal(std::as_bytes(row(y)), std::as_bytes(other.row(y)))) return false;
  }
  return true;
}

namespace {

/// A colour's part is set where one is huge, and alpha's where one is not opaque.
ColourBits oddities_of(std::span<const Colour> row) {
  constexpr float kHuge = 0x1p104F;
  ColourBits odd{};
  for (const Colour c : row) {
    const Colour size = c < 0 ? -c : c;
    odd |= ColourBits{0, 0, 0, 1} != 0 ? c != 1 : (size > kHuge) & (size < INFINITY);
  }
  return odd;
}

}  // namespace

ImageInfo describe(const Image& image) {
  std::atomic<bool> opaque = true;
  std::atomic<bool> huge = false;
  tbb::parallel_for(0, image.height(), [&](int y) {
    if (image.deep()) {
      const ColourBits odd = oddities_of({image.floats().row(y), image.row(y).size()});
      if (odd[3] != 0) opaque = false;
      if ((odd[0] | odd[1] | odd[2]) != 0) huge = true;
    } else if (opaque) {
      u32 common_bits = ~0U;
      for (const u32 pixel : std::span(view_as<const u32>(image.view().data, image.size()).row(y),
                                       image.row(y).size())) {
        common_bits &= pixel;
      }
      if (common_bits >> 24 != 255) opaque = false;
    }
  });
  return {image.size(), opaque, image.samples(), huge};
}

void round_to_bytes(Image& image) {
  const Conversion conversion{.encodes = image.samples() == Samples::kLight};
  tbb::parallel_for(0, image.height(), [&](int y) {
    std::transform(image.floats().row(y), image.floats().row(y) + image.width(),
                   image.row(y).begin(),
                   [&](Colour c) { return converted<Rgba>(c, conversion, Rounding::kNearest); });
  });
}

void encode_floats(Image& image) {
  tbb::parallel_for(0, image.height(), [&](int y) {
    for (Colour& c : std::span(image.floats().row(y), image.row(y).size())) {
      c = encode_srgb(with_alpha_of(within(c, 0, 1), c));
    }
  });
  image.deepen(Samples::kCodes);
}

Image deepened(const Image& image) {
  Image copy = image.clone();
  if (copy.deep()) return copy;
  copy.deepen(Samples::kCodes);
  tbb::parallel_for(0, image.height(), [&](int y) {
    std::ranges::transform(image.row(y), copy.floats().row(y),
                           [](Rgba p) { return unpacked(p) / 255.F; });
  });
  return copy;
}

Image random_image(Size size, bool alpha, u32 seed) {
  Image image(size);
  std::mt19937_64 random(seed);
  for (int y = 0; y < size.height; ++y) {
    for (Rgba& pixel : image.row(y)) {
      const u64 bits = random();
      const u64 eighth = bits >> 61;
      pixel = std::bit_cast<Rgba>(static_cast<u32>(bits));
      if (!alpha || eighth == 0) pixel.a = 255;
      if (alpha && eighth == 1) pixel.a = 0;
    }
  }
  return image;
}

}  // namespace gridlens

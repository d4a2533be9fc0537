#include "app/io/decoding/row_converter.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "app/io/colour/lcms.hpp"
#include "gpu/core/pixels/stored.hpp"

namespace gridlens {
namespace {

/// Of CMYK or Lab. Null if the profile does not fit. Floats become linear light.
ColourTransform to_srgb(std::string_view profile, const RowLayout& layout, u32 to_format) {
  const bool floats = layout.sample == SampleType::kFloat;
  const auto from_format =
      static_cast<u32>(COLORSPACE_SH(layout.lab ? PT_Lab : PT_CMYK) | CHANNELS_SH(layout.colours) |
                       EXTRA_SH(layout.bands - layout.colours) | BYTES_SH(layout.depth() / 8) |
                       FLOAT_SH(floats ? 1 : 0));
  // The table that Little CMS would make for deep samples is too coarse in the shadows.
  const bool exact = layout.lab && layout.sample != SampleType::kByte;
  return make_transform(
      layout.lab ? Profile(cmsCreateLab4Profile(nullptr), cmsCloseProfile) : open_profile(profile),
      from_format, floats ? linear_srgb_profile() : srgb_profile(), to_format,
      exact ? cmsFLAGS_NOOPTIMIZE : 0);
}

}  // namespace

RowConverter::RowConverter(const RowLayout& layout, std::string_view profile) : layout_(layout) {
  if (!layout.lab && layout.colours < 4) {
    colour_space_ = ColourSpace::of(profile, layout.colours == 1);
    return;
  }
  if (layout.sample != SampleType::kByte) {
    float_transform_ = to_srgb(profile, layout, TYPE_RGBA_FLT);
  }
  if (layout.sample != SampleType::kFloat) transform_ = to_srgb(profile, layout, TYPE_RGBA_8);
}

Decoded RowConverter::start(Size size, const Progress& progress) const {
  constexpr std::array kSamples{Samples::kBytes, Samples::kCodes, Samples::kLight};
  Decoded decoded{image_for(size, kSamples.at(static_cast<std::size_t>(layout_.sample)), progress),
                  layout_.depth()};
  decoded.premultiplied = layout_.premultiplied;
  decoded.traits.grey = layout_.colours == 1;
  decoded.traits.colour_space = colour_space_;
  if (layout_.colours == 4) decoded.traits.extras.emplace_back("the separate CMYK inks");
  return decoded;
}

Decoded RowConverter::convert_all(void* samples, Size size, std::size_t pitch,
                                  const Progress& progress) const {
  Decoded decoded = start(size, progress);
  tbb::parallel_for(0, size.height, [&](int y) {
    (*this)(static_cast<u8*>(samples) + (static_cast<std::size_t>(y) * pitch), decoded.image, y);
  });
  return decoded;
}

/// Undoes inversion and premultiplication. Light in a pixel with no alpha stays as it is.
template <class Sample>
void RowConverter::straighten(Sample* samples, std::size_t pixels) const {
  constexpr bool kFloats = std::is_floating_point_v<Sample>;
  const float most = kFloats ? 1 : static_cast<float>(std::numeric_limits<Sample>::max());
  const bool divides = layout_.premultiplied && layout_.alpha;
  if (!divides && !layout_.inverted) return;
  for (; pixels > 0; --pixels, samples += layout_.bands) {
    const float alpha = divides ? static_cast<float>(samples[layout_.colours]) / most : 1;
    for (Sample& sample : std::span(samples, static_cast<std::size_t>(layout_.colours))) {
      float value = static_cast<float>(sample) / (alpha > 0 ? std::min(alpha, 1.F) : 1);
      if (!kFloats) value = std::min(std::nearbyint(value), most);
      sample = static_cast<Sample>(layout_.inverted ? most - value : value);
    }
  }
}

template <class Sample>
void RowConverter::convert(Sample* samples, std::span<Rgba> row) const {
  straighten(samples, row.size());
  constexpr u64 kMost = std::numeric_limits<Sample>::max();
  const RowLayout layout = layout_;
  const auto each = [&](auto colour_of) {
    const Sample* next = samples;
    for (Rgba& pixel : row) {
      const Rgba colour = colour_of(next, pixel);
      pixel = {colour.r, colour.g, colour.b,
               layout.alpha ? to_byte(next[layout.colours], kMost) : u8{255}};
      next += layout.bands;
    }
  };
  if (transform_) {
    cmsDoTransform(transform_.get(), samples, row.data(), static_cast<u32>(row.size()));
    each([](const Sample*, Rgba transformed) { return transformed; });
  } else if (layout.colours == 4) {
    each([&](const Sample* inks, Rgba) {
      const auto light = [&](int ink) {
        return to_byte((kMost - inks[ink]) * (kMost - inks[3]), kMost * kMost);
      };
      return Rgba{light(0), light(1), light(2), 0};
    });
  } else {
    each([step = std::ptrdiff_t{layout.colours / 3}](const Sample* codes, Rgba) {
      return Rgba{to_byte(codes[0], kMost), to_byte(codes[step], kMost),
                  to_byte(codes[2 * step], kMost), 0};
    });
  }
}

/// Of samples that have been straightened.
template <class Sample>
void RowConverter::widen(const Sample* samples, std::span<Colour> row) const {
  constexpr bool kFloats = std::is_floating_point_v<Sample>;
  constexpr float kMost = kFloats ? 1 : 65535;
  if (float_transform_) {
    cmsDoTransform(float_transform_.get(), samples, row.data(), static_cast<u32>(row.size()));
  }
  const std::ptrdiff_t step = layout_.colours == 1 ? 0 : 1;
  const auto at = [&](std::ptrdiff_t index) { return static_cast<float>(samples[index]); };
  for (Colour& pixel : row) {
    if (float_transform_) {
      if (!kFloats) pixel = within(pixel, 0, 1);
    } else {
      pixel = Colour{at(0), at(step), at(2 * step), 0} / kMost;
      if (layout_.colours == 4) pixel = (1.F - pixel) * (1 - (at(3) / kMost));
    }
    pixel[3] = layout_.alpha ? at(layout_.colours) / kMost : 1;
    samples += layout_.bands;
  }
}

void RowConverter::convert_floats(float* samples, std::span<Rgba> row) const {
  straighten(samples, row.size());
  std::vector<Colour> light(row.size());
  widen(samples, std::span(light));
  std::ranges::transform(light, row.begin(), [](Colour c) {
    return converted<Rgba>(c, {.encodes = true}, Rounding::kNearest);
  });
}

void RowConverter::operator()(void* samples, Image& image, int y) const {
  (*this)(samples, image.row(y));
  if (!image.deep()) return;
  const std::span row(image.floats().row(y), image.row(y).size());
  layout_.sample == SampleType::kFloat ? widen(static_cast<const float*>(samples), row)
                                       : widen(static_cast<const u16*>(samples), row);
}

void RowConverter::operator()(void* samples, std::span<Rgba> row) const {
  switch (layout_.sample) {
    case SampleType::kByte: convert(static_cast<u8*>(samples), row); break;
    case SampleType::kShort: convert(static_cast<u16*>(samples), row); break;
    case SampleType::kFloat: convert_floats(static_cast<float*>(samples), row); break;
  }
}

}  // namespace gridlens

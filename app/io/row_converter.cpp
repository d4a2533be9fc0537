#include "app/io/row_converter.hpp"

#include <lcms2.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "app/io/decoders.hpp"

namespace gridlens {
namespace {

using Transform = std::shared_ptr<void>;
using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;

/// Relative colorimetric, with no black point compensation. Null if the profile does not fit.
Transform to_srgb(std::string_view bytes, const RowLayout& layout) {
  const Profile from(layout.lab
                         ? cmsCreateLab4Profile(nullptr)
                         : cmsOpenProfileFromMem(bytes.data(), static_cast<u32>(bytes.size())),
                     cmsCloseProfile);
  if (!from) return nullptr;
  constexpr std::array<int, 5> kSpaces{0, PT_GRAY, 0, PT_RGB, PT_CMYK};
  const auto format = static_cast<u32>(
      COLORSPACE_SH(layout.lab ? PT_Lab : kSpaces.at(static_cast<std::size_t>(layout.colours))) |
      CHANNELS_SH(layout.colours) | EXTRA_SH(layout.bands - layout.colours) |
      BYTES_SH(1 << static_cast<int>(layout.sample)) |
      FLOAT_SH(layout.sample == SampleType::kFloat ? 1 : 0));
  // The table that Little CMS would make for deep or grey samples is too coarse in the shadows.
  const bool exact =
      layout.colours == 1 || (layout.colours == 3 && layout.sample != SampleType::kByte);
  const Profile srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
  void* const transform =
      cmsCreateTransform(from.get(), format, srgb.get(), TYPE_RGBA_8, INTENT_RELATIVE_COLORIMETRIC,
                         exact ? cmsFLAGS_NOOPTIMIZE : 0);
  return transform != nullptr ? Transform(transform, cmsDeleteTransform) : nullptr;
}

/// Whether an RGB profile moves no colour of a lattice by more than one code.
bool is_srgb(std::string_view profile) {
  const Transform transform = to_srgb(profile, {.bands = 4});
  if (!transform) return false;
  std::vector<Rgba> lattice(std::size_t{16} * 16 * 16);
  for (std::size_t i = 0; i < lattice.size(); ++i) {
    const auto code = [&](int shift) { return static_cast<u8>(((i >> shift) % 16) * 17); };
    lattice[i] = {code(0), code(4), code(8), 255};
  }
  std::vector<Rgba> moved(lattice.size());
  cmsDoTransform(transform.get(), lattice.data(), moved.data(), static_cast<u32>(lattice.size()));
  return std::ranges::equal(lattice, moved, [](Rgba a, Rgba b) {
    return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)}) <= 1;
  });
}

/// NaN becomes 0.
u8 to_code(float unit) {
  return unit > 0 ? static_cast<u8>(std::lrint(std::min(unit, 1.F) * 255)) : 0;
}

u8 encode_srgb(float linear) {
  return to_code(linear < 0.0031308F ? 12.92F * linear
                                     : (1.055F * std::pow(linear, 1 / 2.4F)) - 0.055F);
}

}  // namespace

RowConverter::RowConverter(const RowLayout& layout, std::string_view profile) : layout_(layout) {
  const bool floats = layout.sample == SampleType::kFloat;
  if (!layout.lab && (profile.empty() || (!floats && layout.colours == 3 && is_srgb(profile)))) {
    return;
  }
  if (floats || layout.colours != 1) {
    transform_ = to_srgb(profile, layout);
    return;
  }
  transform_ = to_srgb(profile, {.sample = SampleType::kShort, .colours = 1, .bands = 1});
  if (!transform_) return;
  std::vector<u16> levels(layout.sample == SampleType::kByte ? 256 : 65536);
  for (std::size_t i = 0; i < levels.size(); ++i) {
    levels[i] = static_cast<u16>(i * 65535 / (levels.size() - 1));
  }
  greys_.resize(levels.size());
  cmsDoTransform(transform_.get(), levels.data(), greys_.data(), static_cast<u32>(levels.size()));
}

void RowConverter::look_up_in(const std::vector<Rgba>& palette) {
  greys_.resize(layout_.sample == SampleType::kByte ? 256 : 65536);
  const std::size_t most = greys_.size() - 1;
  for (std::size_t i = 0; i <= most; ++i) {
    greys_[i] = palette[((i * (palette.size() - 1)) + (most / 2)) / most];
  }
}

/// Undoes inversion and premultiplication. Light in a pixel with no alpha stays as it is.
template <class Sample>
void RowConverter::straighten(Sample* samples, std::size_t pixels) const {
  constexpr bool kFloats = std::is_floating_point_v<Sample>;
  const float most = kFloats ? 1 : static_cast<float>(std::numeric_limits<Sample>::max());
  const bool divides = layout_.premultiplied && layout_.alpha;
  if (!divides && !layout_.inverted) return;
  for (; pixels > 0; --pixels, samples += layout_.bands) {
    const float alpha =
        divides ? static_cast<float>(samples[layout_.colours]) / (most * layout_.solid) : 1;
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
  if (!greys_.empty()) {
    each([&](const Sample* grey, Rgba) { return greys_[*grey]; });
  } else if (transform_) {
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

void RowConverter::convert_floats(float* samples, std::span<Rgba> row) const {
  straighten(samples, row.size());
  if (transform_) {
    cmsDoTransform(transform_.get(), samples, row.data(), static_cast<u32>(row.size()));
  }
  const std::ptrdiff_t step = layout_.colours / 3;
  for (Rgba& pixel : row) {
    const float alpha = layout_.alpha ? samples[layout_.colours] / layout_.solid : 1;
    if (!transform_) {
      const auto code = [&](int colour) { return encode_srgb(samples[colour * step]); };
      pixel = {code(0), code(1), code(2), 0};
    }
    pixel.a = to_code(alpha);
    samples += layout_.bands;
  }
}

void RowConverter::operator()(void* samples, std::span<Rgba> row) const {
  switch (layout_.sample) {
    case SampleType::kByte: convert(static_cast<u8*>(samples), row); break;
    case SampleType::kShort: convert(static_cast<u16*>(samples), row); break;
    case SampleType::kFloat: convert_floats(static_cast<float*>(samples), row); break;
  }
}

}  // namespace gridlens

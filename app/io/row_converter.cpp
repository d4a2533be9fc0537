#include "app/io/row_converter.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "app/io/decoders.hpp"
#include "app/io/lcms.hpp"
#include "gpu/core/stored.hpp"

namespace gridlens {
namespace {

using Transform = std::shared_ptr<void>;

/// Relative colorimetric, with no black point compensation. Null if the profile does not fit.
/// Floats become linear light, which RGB ones are already: only their primaries count.
Transform to_srgb(std::string_view bytes, const RowLayout& layout, u32 result = TYPE_RGBA_8) {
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
  if (result == TYPE_RGBA_FLT && layout.sample == SampleType::kFloat) {
    const ToneCurve line(cmsBuildGamma(nullptr, 1), cmsFreeToneCurve);
    for (const cmsTagSignature tag : {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag}) {
      cmsWriteTag(srgb.get(), tag, line.get());
      if (layout.colours == 3 && !layout.lab) cmsWriteTag(from.get(), tag, line.get());
    }
  }
  void* const transform =
      cmsCreateTransform(from.get(), format, srgb.get(), result, INTENT_RELATIVE_COLORIMETRIC,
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

/// What becomes of a light's red, green and blue; nothing if they are sRGB's, or not known.
std::optional<std::array<Colour, 3>> primaries_of(std::string_view profile) {
  const Profile opened(cmsOpenProfileFromMem(profile.data(), static_cast<u32>(profile.size())),
                       cmsCloseProfile);
  if (!opened || cmsIsMatrixShaper(opened.get()) == 0) return std::nullopt;
  const Transform transform =
      to_srgb(profile, {.sample = SampleType::kFloat, .bands = 4}, TYPE_RGBA_FLT);
  if (!transform) return std::nullopt;
  const std::array own{Colour{1, 0, 0, 0}, Colour{0, 1, 0, 0}, Colour{0, 0, 1, 0}};
  std::array<Colour, 3> moved{};
  cmsDoTransform(transform.get(), own.data(), moved.data(), 3);
  for (std::size_t i = 0; i < 9; ++i) {
    if (std::abs(moved[i / 3][i % 3] - own[i / 3][i % 3]) > 1.F / 255) return moved;
  }
  return std::nullopt;
}

}  // namespace

RowConverter::RowConverter(const RowLayout& layout, std::string_view profile) : layout_(layout) {
  const bool floats = layout.sample == SampleType::kFloat;
  if (!layout.lab && profile.empty()) return;
  if (!layout.lab && floats && layout.colours != 4) {
    if (layout.colours == 3) primaries_ = primaries_of(profile);
    return;
  }
  if (!layout.lab && layout.colours == 3 && is_srgb(profile)) return;
  if (layout.sample != SampleType::kByte) {
    float_transform_ = to_srgb(profile, layout, TYPE_RGBA_FLT);
  }
  if (floats) return;
  if (layout.colours != 1) {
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

Samples RowConverter::samples() const {
  if (layout_.sample == SampleType::kFloat) return Samples::kLight;
  return layout_.sample == SampleType::kShort && !palette_ ? Samples::kCodes : Samples::kBytes;
}

void RowConverter::look_up_in(const std::vector<Rgba>& palette) {
  palette_ = true;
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
      if (layout_.colours == 1) pixel = all(pixel[1]);
    } else if (const auto& to = primaries_) {
      pixel = ((*to)[0] * at(0)) + ((*to)[1] * at(1)) + ((*to)[2] * at(2));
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

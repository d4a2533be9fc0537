#include "gpu/core/user_kernel/layouts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "gpu/core/support/error.hpp"
#include "gpu/core/support/parse.hpp"

namespace gridlens {
namespace {

using Order = PixelLayout::Order;
using Sample = PixelLayout::Sample;

constexpr std::array kOrderNames{"rgba", "rgb", "grey", "planar"};
constexpr std::string_view kSampleLetters = "8fi";
constexpr std::array kChannels{&Rgba::r, &Rgba::g, &Rgba::b, &Rgba::a};

/// Calls visit(channel of a pixel, offset of its sample). See `unpack` for `first` and `end`.
template <class Pixel, class Visit>
void for_each_sample(PixelLayout layout, std::span<Pixel> pixels, int first, int end, Visit visit) {
  const bool grey = layout.order == Order::kGrey;
  const auto sample = static_cast<std::size_t>(layout.sample_bytes());
  const bool planar = layout.order == Order::kPlanar;
  const auto pixel_step = planar ? sample : static_cast<std::size_t>(layout.pixel_bytes());
  const std::size_t channel_step = planar ? sample * pixels.size() : sample;
  const auto from = static_cast<std::size_t>(grey ? first : 0);
  const auto to = static_cast<std::size_t>(grey ? end : layout.channels());
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    for (std::size_t c = from; c < to; ++c) {
      visit(pixels[i].*kChannels[c], (i * pixel_step) + (grey ? 0 : c * channel_step));
    }
  }
}

template <class T>
T load(const u8* bytes) {
  T value{};
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

u8 code_of(Sample sample, const u8* bytes) {
  if (sample == Sample::kByte) return *bytes;
  if (sample == Sample::kInt) return static_cast<u8>(std::clamp(load<i32>(bytes), 0, 255));
  const float code = 255 * load<float>(bytes);
  return code > 0 ? static_cast<u8>(std::lrint(std::min(code, 255.F))) : 0;
}

}  // namespace

PixelLayout PixelLayout::parse(std::string_view text) {
  std::string name = normalised(text);
  if (name.starts_with("gray")) name[2] = 'e';
  for (std::size_t order = 0; order < kOrderNames.size(); ++order) {
    for (std::size_t sample = 0; sample < kSampleLetters.size(); ++sample) {
      const PixelLayout layout{static_cast<Order>(order), static_cast<Sample>(sample)};
      if (layout.name() == name) return layout;
    }
  }
  throw UsageError(
      fmt::format("'{}' is no layout: rgba8, rgb8, grey8 or planar8, with f for 8 if it has "
                  "floats, or i if ints",
                  text));
}

std::string PixelLayout::name() const {
  return fmt::format("{}{}", kOrderNames.at(static_cast<std::size_t>(order)),
                     kSampleLetters[static_cast<std::size_t>(sample)]);
}

int PixelLayout::channels() const {
  return std::array{4, 3, 1, 3}.at(static_cast<std::size_t>(order));
}

void PixelLayout::pack(std::span<const Rgba> pixels, int colour, std::span<u8> bytes) const {
  for_each_sample(*this, pixels, colour, colour + 1, [&](u8 code, std::size_t offset) {
    const float real = static_cast<float>(code) / 255;
    const i32 whole = code;
    if (sample == Sample::kByte) bytes[offset] = code;
    if (sample == Sample::kFloat) std::memcpy(&bytes[offset], &real, sizeof real);
    if (sample == Sample::kInt) std::memcpy(&bytes[offset], &whole, sizeof whole);
  });
}

void PixelLayout::unpack(std::span<const u8> bytes, int first, int end,
                         std::span<Rgba> pixels) const {
  for_each_sample(*this, pixels, first, end,
                  [&](u8& code, std::size_t offset) { code = code_of(sample, &bytes[offset]); });
}

void PixelLayout::unpack_marks(std::span<const u8> marks, int first, int end,
                               std::span<Rgba> pixels) const {
  for_each_sample(*this, pixels, first, end,
                  [&](u8& mark, std::size_t offset) { mark = marks[offset]; });
}

}  // namespace gridlens

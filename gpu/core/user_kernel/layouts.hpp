// The ways in which users' kernels keep a picture in memory.
#pragma once

#include <span>
#include <string>

#include "gpu/core/pixels/view.hpp"

namespace gridlens {

/// Rows follow each other from the top, with no padding.
struct PixelLayout {
  enum class Order : u8 { kRgba, kRgb, kGrey, kPlanar };
  /// Floats have white at 1, and ints at 255.
  enum class Sample : u8 { kByte, kFloat, kInt };

  /// "rgb8". Throws a UsageError.
  static PixelLayout parse(std::string_view text);
  [[nodiscard]] std::string name() const;
  [[nodiscard]] int channels() const;
  [[nodiscard]] int sample_bytes() const { return sample == Sample::kByte ? 1 : 4; }
  [[nodiscard]] int pixel_bytes() const { return channels() * sample_bytes(); }

  /// A grey layout gets the one channel `colour`.
  void pack(std::span<const Rgba> pixels, int colour, std::span<u8> bytes) const;
  /// Sets the channels that the layout has. A grey one sets those from `first` to before `end`.
  void unpack(std::span<const u8> bytes, int first, int end, std::span<Rgba> pixels) const;
  /// As `unpack`, from a mark for each byte to one for each channel.
  void unpack_marks(std::span<const u8> marks, int first, int end, std::span<Rgba> pixels) const;

  Order order = Order::kRgba;
  Sample sample = Sample::kByte;
  bool operator==(const PixelLayout&) const = default;
};

}  // namespace gridlens

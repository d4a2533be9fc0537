#pragma once

#include <cstdlib>
#include <memory>
#include <span>

#include "gpu/core/pixels/colour.hpp"
#include "gpu/core/pixels/pixel_format.hpp"

namespace gridlens {

constexpr int kMaxSide = 65535;
constexpr i64 kMaxPixels = 500'000'000;

/// Returns the size, or throws an Error that names the limit it breaks.
Size checked_size(i64 width, i64 height);

/// Aligned host memory that only ever grows, so that a steady frame allocates nothing.
class HostBuffer {
 public:
  /// Makes room for `bytes`. Growing discards the contents.
  void* reserve(std::size_t bytes);
  [[nodiscard]] void* data() const { return memory_.get(); }
  [[nodiscard]] std::size_t capacity() const { return memory_ ? capacity_ : 0; }

 private:
  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };
  std::unique_ptr<void, Free> memory_;
  std::size_t capacity_ = 0;
};

/// An 8-bit RGBA picture in host memory, top row first. A deep one holds each pixel in floats too.
class Image {
 public:
  Image() = default;
  explicit Image(Size size) { reshape(size); }

  /// Changes the size, leaves the pixels unspecified, and drops any floats.
  void reshape(Size size);
  /// Says what the floats are. Those that it has to add are unspecified.
  void deepen(Samples samples);

  [[nodiscard]] Samples samples() const { return samples_; }
  [[nodiscard]] bool deep() const { return samples_ != Samples::kBytes; }
  [[nodiscard]] View<Colour> floats() { return view_as<Colour>(floats_.data(), size_); }
  [[nodiscard]] View<const Colour> floats() const {
    return view_as<const Colour>(floats_.data(), size_);
  }
  /// The floats for a float format, else the bytes.
  [[nodiscard]] const void* pixels(Format format) const {
    return is_float(format) ? floats_.data() : buffer_.data();
  }

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] int width() const { return size_.width; }
  [[nodiscard]] int height() const { return size_.height; }
  [[nodiscard]] std::size_t capacity() const { return buffer_.capacity() + floats_.capacity(); }
  [[nodiscard]] View<Rgba> view() { return view_as<Rgba>(buffer_.data(), size_); }
  [[nodiscard]] View<const Rgba> view() const { return view_as<const Rgba>(buffer_.data(), size_); }
  [[nodiscard]] std::span<Rgba> row(int y) { return {view().row(y), row_length()}; }
  [[nodiscard]] std::span<const Rgba> row(int y) const { return {view().row(y), row_length()}; }
  Rgba& operator()(int x, int y) { return view()(x, y); }
  const Rgba& operator()(int x, int y) const { return view()(x, y); }

  /// Gives up the memory of the floats, or of the bytes, which must not be used again.
  HostBuffer take(Format format) { return std::move(is_float(format) ? floats_ : buffer_); }
  /// As `deepen`, with floats that are there already.
  void deepen(Samples samples, HostBuffer floats) {
    floats_ = std::move(floats);
    deepen(samples);
  }

  [[nodiscard]] Image clone() const;
  /// Of the 8-bit pixels.
  bool operator==(const Image& other) const;

 private:
  [[nodiscard]] std::size_t row_length() const { return static_cast<std::size_t>(size_.width); }

  HostBuffer buffer_;
  HostBuffer floats_;
  Size size_;
  Samples samples_ = Samples::kBytes;
};

/// All that planning needs to know about a picture.
struct ImageInfo {
  Size size;
  bool opaque = true;
  Samples samples = Samples::kBytes;
  bool huge = false;  ///< Whether a window's sum of its floats could overflow.

  bool operator==(const ImageInfo&) const = default;
};

ImageInfo describe(const Image& image);

/// Makes a deep picture's bytes from its floats, to the nearest.
void round_to_bytes(Image& image);

/// Puts floats that are linear light on sRGB's curve, which clips them.
void encode_floats(Image& image);

/// A copy that has floats, on the same curve as the bytes if it had none.
Image deepened(const Image& image);

/// Seeded noise. With `alpha`, an eighth of the pixels are clear and an eighth are solid.
Image random_image(Size size, bool alpha, u32 seed);

}  // namespace gridlens

// A TIFF as libtiff opens it, and its pages.
#pragma once

#include <tiffio.h>

#include <array>
#include <span>

#include "app/io/decoding/decoders.hpp"

namespace gridlens {

/// An open file, at one of its pages. Thumbnails, masks and a pyramid's smaller levels are no
/// pages.
class Tiff {
 public:
  Tiff(const InputFile& file, int page);
  Tiff(const Tiff&) = delete;
  Tiff& operator=(const Tiff&) = delete;
  ~Tiff() = default;

  [[nodiscard]] int pages() const { return pages_; }
  [[nodiscard]] bool holds_raw() const { return raw_; }
  /// ImageJ writes a large stack as one page with the others' rows after it, and nothing between.
  /// For such a later page, this says how many pages lie before it.
  [[nodiscard]] int pages_before() const { return pages_before_; }

  [[nodiscard]] TIFF* get() const { return tiff_.get(); }
  /// Throws an Error with libtiff's cause.
  void require(bool succeeded) const;
  /// The ICC profile that it embeds, or one for its primaries. Empty for sRGB.
  [[nodiscard]] std::string profile() const;
  /// Adds its resolution, and what it holds beside its pages.
  void describe(FileTraits& traits) const;

  template <class Value = u16>
  [[nodiscard]] Value field(u32 tag, Value otherwise = 0) const {
    TIFFGetFieldDefaulted(get(), tag, &otherwise);
    return otherwise;
  }

  template <class Count, class Item>
  [[nodiscard]] std::span<const Item> list(u32 tag) const {
    Count count = 0;
    const Item* items = nullptr;
    TIFFGetField(get(), tag, &count, &items);
    return {items, count};
  }

  /// What the sample after the colours is. One that the file does not mention is alpha, as OpenCV
  /// means it.
  [[nodiscard]] u16 first_extra() const {
    const std::span<const u16> extras = list<u16, u16>(TIFFTAG_EXTRASAMPLES);
    return undeclared_ || extras.empty() ? EXTRASAMPLE_UNASSALPHA : extras.front();
  }

 private:
  /// The offsets of the pages' directories.
  std::vector<u64> find_pages();
  [[nodiscard]] int pages_in_stack() const;

  using Cause = std::array<char, 200>;
  Cause cause_{};
  bool undeclared_ = false;
  bool raw_ = false;
  int pages_ = 1;
  int pages_before_ = 0;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

}  // namespace gridlens

#pragma once

#include <map>

#include "app/io/decoding/decoders.hpp"
#include "app/io/pictures.hpp"

namespace gridlens {

/// The layers of a picture, in any order, and fastest in their own. It keeps those that it has read
/// until they fill its budget, and reads the others again each time. One thread at a time may use
/// it.
class FrameCache {
 public:
  static constexpr std::size_t kBudgetBytes = 256'000'000;

  /// Each layer is brought to `size`, if that is given.
  FrameCache(Picture picture, std::optional<Size> size, std::size_t budget = kBudgetBytes)
      : picture_(std::move(picture)), size_(size), budget_(budget) {}

  /// Throws an Error that names the file.
  Picture layer(int index, Progress& progress);

  [[nodiscard]] std::size_t held_bytes() const { return held_bytes_; }

 private:
  Picture read(int index, Progress& progress);

  Picture picture_;
  std::optional<Size> size_;
  std::size_t budget_;
  std::map<int, Picture> held_;
  std::size_t held_bytes_ = 0;
  FrameReader frames_;
};

}  // namespace gridlens

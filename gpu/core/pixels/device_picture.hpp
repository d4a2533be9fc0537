#pragma once

#include "gpu/core/pixels/view.hpp"

namespace gridlens {

/// A picture that stays on a GPU, from which the host fetches only what it needs.
class DevicePicture {
 public:
  DevicePicture() = default;
  DevicePicture(const DevicePicture&) = delete;
  DevicePicture& operator=(const DevicePicture&) = delete;
  virtual ~DevicePicture() = default;

  [[nodiscard]] virtual Size size() const = 0;
  /// A region of the picture halved `level` times. It is valid until the next call, and has no
  /// pixels if the GPU has failed.
  virtual View<const Rgba> fetch(int level, const Region& region) = 0;
};

}  // namespace gridlens

// The launch shapes that most tuned kernels share.
#pragma once

#include "gpu/core/gpus.hpp"
#include "gpu/core/launch.hpp"
#include "gpu/core/pixels/pixel_format.hpp"
#include "gpu/core/remap.hpp"

namespace gridlens {

/// Pixels in a 16-byte access.
constexpr int kQuad = 4;

// For kernels that move 8-bit pixels in quads.
constexpr int kPointBlockWidth = 32;
constexpr int kPointBlockHeight = 8;
constexpr int kPointRows = 4;  ///< Quads that a thread has in flight.

// For kernels that compute in floats, whatever the storage.
constexpr Size kFloatBlock{32, 8};
constexpr int kFloatRows = 4;  ///< Pixels that a thread has in flight, a block's height apart.
constexpr int kFloatTile = 32;

// For kernels that measure a picture.
constexpr int kMeasuredRows = 8;  ///< Of four pixels each, that a thread has in flight.
constexpr Size kMeasuredTile{kFloatBlock.width * kQuad, 2 * kFloatBlock.height * kMeasuredRows};

/// Sums per pixel: one for each colour, and one for alpha where it varies.
GRIDLENS_SHARED constexpr int sum_planes(Format format, bool opaque) {
  return (format == Format::kRgba ? 3 : 1) + (opaque ? 0 : 1);
}
inline Launch quad_launch(Size pixels) {
  return covering(pixels, {kPointBlockWidth * kQuad, kPointBlockHeight * kPointRows},
                  {kPointBlockWidth, kPointBlockHeight});
}

/// For a kernel that transposes a tile in shared memory, 4×4 pixels to a thread.
inline Launch turning_launch(Size pixels, int pixel_bytes) {
  return covering(pixels, {kTurnedTile, kTurnedTile}, {kTurnedTile / kQuad, kTurnedTile / kQuad},
                  kTurnedTile * kTurnedTile * pixel_bytes);
}

inline Launch measuring_launch(Size pixels, int shared_bytes) {
  return covering(pixels, kMeasuredTile, kFloatBlock, shared_bytes);
}

inline Launch float_launch(Size pixels, int shared_bytes = 0) {
  return covering(pixels, {kFloatTile, kFloatTile}, kFloatBlock, shared_bytes);
}

}  // namespace gridlens

// Choices that both flags and the window offer, beside the filter settings.
#pragma once

#include <array>

#include "gpu/core/pixels/view.hpp"

namespace gridlens {

/// In a smaller window the controls would not fit.
inline constexpr Size kSmallestWindow{480, 320};

/// How the original is shown with the result.
enum class Comparison : u8 { kOff, kWipe, kSides };
inline constexpr std::array kComparisonNames{"off", "wipe", "side-by-side"};

/// The order of a folder's pictures.
enum class SortOrder : u8 { kName, kDate };
inline constexpr std::array kSortNames{"name", "date"};

/// The box that a figure is fitted into.
inline constexpr Size kFigureSize{1920, 1080};
inline constexpr Size kLargestFigure{7680, 4320};

/// Of the left panel, in font sizes.
inline constexpr float kLeastPanelWidth = 17;
inline constexpr float kMostPanelWidth = 60;

inline constexpr double kMinZoom = 1. / 256;
inline constexpr double kMaxZoom = 256;

inline constexpr float kLeastScale = 0.5F;
inline constexpr float kMostScale = 4;

enum class BackendChoice : u8 { kAuto, kCuda, kCpu, kSim };
inline constexpr std::array kBackendNames{"auto", "cuda", "cpu", "sim"};

/// How a result reaches the texture.
enum class DisplayPath : u8 {
  kInterop,  ///< The last kernel writes it. Teaching kernels' results are copied.
  kCopy,     ///< It is copied there on the GPU.
  kHost,     ///< It is uploaded from the host.
};
inline constexpr std::array kDisplayNames{"interop", "copy", "host"};

}  // namespace gridlens

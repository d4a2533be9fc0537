// What dragging does to a crop, in the pixels of a picture.
#pragma once

#include "ui/canvas/transform.hpp"

namespace gridlens::ui {

/// The largest part of a rectangle that has this ratio of width to height, about its centre. 0 is
/// any ratio.
Region with_ratio(const Region& crop, double ratio);

/// `grip` is the side that follows the pointer along each axis: −1, 1, or 0 for neither. With
/// neither along both, the whole rectangle moves. The result lies in the picture, and has a pixel
/// at least.
Region dragged(const Region& crop, Index grip, Point distance, double ratio, Size picture);

}  // namespace gridlens::ui

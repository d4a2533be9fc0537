// What the files that use libvips share.
#pragma once

#include <vips/vips8>

#include <functional>
#include <string_view>

#include "app/io/progress.hpp"
#include "gpu/core/image.hpp"

namespace gridlens {

/// Runs work that uses libvips, perhaps twice. A failure becomes an Error that begins as given.
void with_vips(std::string_view failure, const std::function<void()>& work);

/// Some rows of grey or RGB in bytes, shorts or floats.
Image read_rows(vips::VImage source, int first_row, int height, Progress& progress);

}  // namespace gridlens

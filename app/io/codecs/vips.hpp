// What the files that use libvips share.
#pragma once

#include <vips/vips8>

#include <functional>
#include <string_view>

#include "app/io/decoding/decoders.hpp"

namespace gridlens {

/// Runs work that uses libvips, perhaps twice. A failure becomes an Error that begins as given.
void with_vips(std::string_view failure, const std::function<void()>& work);

/// Some rows of grey or RGB in bytes, shorts or floats.
Decoded read_rows(vips::VImage source, int first_row, int height, Progress& progress);

/// A file's first picture as it is stored, by the loader of that name and no other.
Decoded decode_with_vips(const InputFile& file, const char* loader, const char* format,
                         Progress& progress);

}  // namespace gridlens

// JPEG through libjpeg-turbo itself: libvips would invent a resolution.
#include <cstdio>
// jpeglib.h needs that first.
#include <jpeglib.h>

#include <array>
#include <cmath>

#include "app/io/saving/encoders.hpp"

namespace gridlens {
namespace {

/// Its failures leave as exceptions.
struct Compressor : jpeg_compress_struct {
  Compressor() : jpeg_compress_struct{} {
    err = jpeg_std_error(&errors);
    errors.error_exit = [](j_common_ptr jpeg) {
      std::array<char, JMSG_LENGTH_MAX> cause{};
      jpeg->err->format_message(jpeg, cause.data());
      throw Error(fmt::format("it could not be encoded ({})", cause.data()));
    };
    jpeg_create_compress(this);
    client_data = this;
    dest = &destination;
    destination.init_destination = [](j_compress_ptr jpeg) { grow(jpeg); };
    destination.empty_output_buffer = grow;
    destination.term_destination = [](j_compress_ptr jpeg) {
      std::string& written = static_cast<Compressor*>(jpeg->client_data)->bytes;
      written.resize(written.size() - jpeg->dest->free_in_buffer);
    };
  }
  Compressor(const Compressor&) = delete;
  Compressor& operator=(const Compressor&) = delete;
  ~Compressor() { jpeg_destroy_compress(this); }

  static boolean grow(j_compress_ptr jpeg) {
    constexpr std::size_t kStep = 1 << 18;
    std::string& written = static_cast<Compressor*>(jpeg->client_data)->bytes;
    written.resize(written.size() + kStep);
    jpeg->dest->next_output_byte = reinterpret_cast<JOCTET*>(&written[written.size() - kStep]);
    jpeg->dest->free_in_buffer = kStep;
    return TRUE;
  }

  jpeg_error_mgr errors{};
  jpeg_destination_mgr destination{};
  std::string bytes;
};

}  // namespace

std::string to_jpeg(Raster& raster, Encoding& encoding, Progress& progress) {
  Compressor jpeg;
  jpeg.image_width = static_cast<JDIMENSION>(raster.size.width);
  jpeg.image_height = static_cast<JDIMENSION>(raster.size.height);
  jpeg.input_components = raster.channels;
  jpeg.in_color_space = raster.grey() ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, encoding.quality, TRUE);
  jpeg.comp_info[0].h_samp_factor = raster.grey() ? 1 : encoding.chroma_step.width;
  jpeg.comp_info[0].v_samp_factor = raster.grey() ? 1 : encoding.chroma_step.height;
  if (const auto& resolution = encoding.resolution) {
    const auto whole = [](double dpi) {
      return static_cast<u16>(std::clamp(std::round(dpi), 1., 65535.));
    };
    jpeg.density_unit = 1;
    jpeg.X_density = whole(resolution->across);
    jpeg.Y_density = whole(resolution->down);
  }
  jpeg_start_compress(&jpeg, TRUE);
  while (jpeg.next_scanline < jpeg.image_height) {
    progress.report(jpeg.next_scanline, jpeg.image_height);
    JSAMPROW row = &raster.as<u8>()[jpeg.next_scanline * raster.row_bytes()];
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  if (encoding.has_tags()) encoding.embed_in(jpeg.bytes);
  return std::move(jpeg.bytes);
}

}  // namespace gridlens

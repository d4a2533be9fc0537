// JPEG through libjpeg-turbo itself: libvips would invent a resolution.
#include <cstdio>
// jpeglib.h needs that first.
#include <jpeglib.h>

#include <array>
#include <cmath>

#include <tbb/parallel_for.h>

#include "app/io/decoding/decoders.hpp"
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

/// A whole file of some rows. `restarts` is the MCUs between restart markers, or 0. A raster in
/// colour must be a view of RGBA pixels.
std::string encode_rows(Raster& raster, const Encoding& encoding, int first, int rows, int restarts,
                        const std::function<void()>& on_row) {
  Compressor jpeg;
  jpeg.image_width = static_cast<JDIMENSION>(raster.size.width);
  jpeg.image_height = static_cast<JDIMENSION>(rows);
  jpeg.input_components = raster.grey() ? 1 : 4;
  jpeg.in_color_space = raster.grey() ? JCS_GRAYSCALE : JCS_EXT_RGBA;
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
  jpeg.restart_interval = static_cast<unsigned>(restarts);
  jpeg_start_compress(&jpeg, TRUE);
  while (jpeg.next_scanline < jpeg.image_height) {
    on_row();
    const int y = first + static_cast<int>(jpeg.next_scanline);
    JSAMPROW row = raster.grey()
                       ? &raster.as<u8>()[static_cast<std::size_t>(y) * raster.row_bytes()]
                       : reinterpret_cast<u8*>(const_cast<Rgba*>(raster.pixels.row(y)));
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  return std::move(jpeg.bytes);
}

/// Where the segment with that marker begins.
std::size_t segment_in(const std::string& file, char marker) {
  std::size_t at = 2;
  while (file.at(at + 1) != marker) at += 2 + big_endian(file, at + 2, 2);
  return at;
}

}  // namespace

// Each band of rows is encoded on a core of its own. With restart markers between them, their data
// are those of one file.
std::string to_jpeg(Raster& raster, Encoding& encoding, Progress& progress) {
  constexpr int kMcusPerBand = 4096;
  constexpr char kFrame = '\xC0';
  constexpr char kScan = '\xDA';
  const Size step = raster.grey() ? Size{1, 1} : encoding.chroma_step;
  const auto [width, height] = raster.size;
  const int across = ceil_div(width, 8 * step.width);
  const int mcu_rows = ceil_div(kMcusPerBand, across);
  const int rows = mcu_rows * 8 * step.height;
  std::vector<std::string> bands(static_cast<std::size_t>(ceil_div(height, rows)));
  std::atomic<int> done = 0;
  tbb::parallel_for(0, static_cast<int>(bands.size()), [&, all = height](int i) {
    bands[static_cast<std::size_t>(i)] = encode_rows(
        raster, encoding, i * rows, std::min(rows, all - (i * rows)),
        bands.size() > 1 ? mcu_rows * across : 0, [&] { progress.report(++done, all); });
  });

  std::string file = std::move(bands.front());
  put_big_endian(file, segment_in(file, kFrame) + 5, 2, static_cast<u32>(height));
  for (std::size_t i = 1; i < bands.size(); ++i) {
    const std::size_t scan = segment_in(bands[i], kScan);
    file.back() = static_cast<char>(JPEG_RST0 + ((i - 1) % 8));  // It was the end's marker.
    file.append(bands[i], scan + 2 + big_endian(bands[i], scan + 2, 2));
  }
  if (encoding.has_tags()) encoding.embed_in(file);
  return file;
}

}  // namespace gridlens

// TIFF through libtiff itself: libvips would invent a resolution, which Exiv2 cannot take out.
#include <fcntl.h>
#include <tiffio.h>

#include <utility>

#include "app/io/saving/encoders.hpp"

namespace gridlens {
namespace {

void describe_samples(TIFF* tiff, const Raster& raster) {
  const int integers = raster.is_signed ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
  for (const auto& [tag, value] :
       {std::pair(TIFFTAG_IMAGEWIDTH, raster.size.width),
        {TIFFTAG_IMAGELENGTH, raster.size.height},
        {TIFFTAG_SAMPLESPERPIXEL, raster.channels},
        {TIFFTAG_BITSPERSAMPLE, raster.depth},
        {TIFFTAG_SAMPLEFORMAT, raster.floats ? SAMPLEFORMAT_IEEEFP : integers},
        {TIFFTAG_PHOTOMETRIC, raster.grey() ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB},
        {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
        {TIFFTAG_ROWSPERSTRIP, 128},
        {TIFFTAG_COMPRESSION, COMPRESSION_LZW},
        {TIFFTAG_PREDICTOR, raster.floats ? PREDICTOR_NONE : PREDICTOR_HORIZONTAL}}) {
    TIFFSetField(tiff, static_cast<u32>(tag), value);
  }
  constexpr u16 kAlpha = EXTRASAMPLE_UNASSALPHA;
  if (raster.alpha()) TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &kAlpha);
}

}  // namespace

std::string to_tiff(Raster& raster, Encoding& encoding, Progress& progress) {
  const Descriptor memory = Descriptor::holding({});
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> file(
      TIFFFdOpen(fcntl(memory.get(), F_DUPFD_CLOEXEC, 0), "TIFF", "w"), TIFFClose);
  TIFF* const tiff = file.get();
  if (tiff == nullptr) throw Error("it could not be encoded");
  describe_samples(tiff, raster);
  if (const auto& resolution = encoding.resolution) {
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, resolution->across);
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, resolution->down);
    TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
  }
  if (const std::string& profile = encoding.profile; !profile.empty()) {
    TIFFSetField(tiff, TIFFTAG_ICCPROFILE, static_cast<u32>(profile.size()), profile.data());
  }
  bool written = true;
  for (u32 y = 0; written && std::cmp_less(y, raster.size.height); ++y) {
    progress.report(y, raster.size.height);
    written = TIFFWriteScanline(tiff, &raster.samples[y * raster.row_bytes()], y, 0) > 0;
  }
  if (!written || TIFFFlush(tiff) == 0) {
    throw Error("it is past TIFF's limit of 4 GB, or of the size of a file");
  }
  std::string().swap(raster.samples);
  std::string bytes = InputFile(memory).all();
  if (!encoding.metadata.empty()) encoding.embed_in(bytes);
  return bytes;
}

}  // namespace gridlens

// libFuzzer's way into our code around stb_image, libjpeg, libtiff and giflib, and into the readers
// that we wrote.
#include <cstdlib>

#include "app/documents/nesting.hpp"
#include "app/io/decoding/decoders.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace gridlens;
  const std::string_view bytes(data, size);
  Decoder* decode = decode_tga;
  if (bytes.starts_with("GIF8")) decode = decode_gif;
  if (bytes.starts_with("BM")) decode = decode_bmp;
  if (bytes.starts_with("8BPS")) decode = decode_psd;
  if (bytes.starts_with("DDS ")) decode = decode_dds;
  if (bytes.starts_with('P') || bytes.starts_with(kByteOrderMark)) decode = decode_pnm;
  if (bytes.starts_with("\xFF\xD8")) decode = decode_jpeg;
  if (bytes.starts_with("II") || bytes.starts_with("MM")) decode = decode_tiff;
  Progress progress;
  progress.admit = [](Size picture, int /*depth*/) {
    if (picture.area() > 100'000) throw Error("it would only be slow");
  };
  try {
    if (bytes.starts_with('{')) require_modest_shape(bytes);
    if (decode(InputFile(Descriptor::holding(bytes)), progress).image.size().area() < 1) {
      std::abort();
    }
  } catch (const Error&) {
    return 0;
  }
  return 0;
}

// libFuzzer's way into the readers that we wrote, and into our code around libjpeg and libtiff.
#include <cstdlib>

#include "app/io/colour_tag.hpp"
#include "app/io/decoders.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace gridlens;
  const std::string_view bytes(data, size);
  Decoder* decode = decode_tga;
  if (bytes.starts_with("GIF8")) decode = decode_gif;
  if (bytes.starts_with("BM")) decode = decode_bmp;
  if (bytes.starts_with('P') || bytes.starts_with(kByteOrderMark)) decode = decode_pnm;
  if (bytes.starts_with("\xFF\xD8")) decode = decode_jpeg;
  if (bytes.starts_with("II") || bytes.starts_with("MM")) decode = decode_tiff;
  Progress progress;
  progress.admit = [](Size picture) {
    if (picture.area() > 100'000) throw Error("it would only be slow");
  };
  try {
    const InputFile file(Descriptor::holding(bytes));
    for (TagReader* const read_tag : {heif_colour_tag, png_colour_tag}) {
      if (const auto tag = read_tag(file); tag && tag->profile().empty()) std::abort();
    }
    if (decode(file, progress).image.size().area() < 1) std::abort();
  } catch (const Error&) {
    return 0;
  }
  return 0;
}

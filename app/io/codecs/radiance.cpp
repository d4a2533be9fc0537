// Radiance's HDR. libvips decodes the rows; the header's axes and colour space are read here.
#include <array>
#include <sstream>

#include "app/io/codecs/vips.hpp"
#include "app/io/colour/primaries.hpp"

namespace gridlens {
namespace {

/// The axes of the scan lines and of the pixels in them, in the order of EXIF's orientations
/// from 1.
constexpr std::array<std::string_view, 8> kAxes{"-Y+X", "-Y-X", "+Y-X", "+Y+X",
                                                "+X-Y", "-X-Y", "-X+Y", "+X+Y"};

Primaries primaries_in(std::string_view header) {
  if (header.find("FORMAT=32-bit_rle_xyze") != std::string_view::npos) return kXyz;
  constexpr std::string_view kKey = "\nPRIMARIES=";
  const std::size_t at = header.find(kKey);
  if (at == std::string_view::npos) return {};
  std::istringstream numbers{std::string(header.substr(at + kKey.size()))};
  Primaries stated;
  for (Primaries::Point* const point : {&stated.red, &stated.green, &stated.blue, &stated.white}) {
    numbers >> (*point)[0] >> (*point)[1];
  }
  return numbers && stated.white[1] > 0 ? stated : Primaries{};
}

}  // namespace

Decoded decode_hdr(const InputFile& file, Progress& progress) {
  const std::string start = file.first(kHeaderRoom);
  const std::size_t blank = std::min(start.find("\n\n"), start.find("\n\r\n"));
  const std::size_t end = blank == std::string::npos ? blank : start.find('\n', blank + 3);
  if (end == std::string::npos) throw Error(kCutShort);
  std::string slow_axis;
  std::string fast_axis;
  i64 lines = 0;
  i64 length = 0;
  std::istringstream(start.substr(blank, end - blank)) >> slow_axis >> lines >> fast_axis >> length;
  const auto* const axes = std::ranges::find(kAxes, slow_axis + fast_axis);
  if (axes == kAxes.end()) throw Error("the HDR header is damaged");
  checked_size(length, lines);

  const std::string plain =
      fmt::format("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n", lines, length) +
      file.part(end + 1, file.size());
  Decoded decoded =
      decode_with_vips(InputFile(Descriptor::holding(plain)), "radload_source", "HDR", progress);
  if (const Primaries primaries = primaries_in(std::string_view(start).substr(0, blank));
      !primaries.are_srgb()) {
    convert_primaries(decoded.image.floats(), primaries);
    round_to_bytes(decoded.image);
  }
  decoded.turn(static_cast<int>(axes - kAxes.begin()) + 1);
  return decoded;
}

}  // namespace gridlens

// OpenEXR in floats, premultiplied.
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>

#include "app/io/codecs/exr.hpp"
#include "app/io/saving/encoders.hpp"

namespace gridlens {
namespace {

/// Owner, comments, camera and the like, but not how the source's pixels were laid out.
void copy_attributes(const Imf::Header& source, bool with_location, Imf::Header& header) {
  constexpr auto kOfStorage = std::to_array<std::string_view>(
      {"tiles", "type", "name", "version", "chunkCount", "preview", "chromaticities",
       "adoptedNeutral", "acesImageContainerFlag", "colorInteropID", "oiio:ColorSpace", "multiView",
       "view", "maxSamplesPerPixel", "deepImageState", "originalDataWindow"});
  for (auto attribute = source.begin(); attribute != source.end(); ++attribute) {
    const std::string name = attribute.name();
    const bool kept = std::ranges::count(kOfStorage, name) == 0 &&
                      header.find(name) == header.end() && (with_location || !names_a_place(name));
    if (kept) header.insert(name, attribute.attribute());
  }
  header.pixelAspectRatio() = source.pixelAspectRatio();
}

}  // namespace

std::string to_exr(Raster& raster, Encoding& encoding, Progress& /*progress*/) {
  start_openexr();
  const auto channels = static_cast<std::size_t>(raster.channels);
  const std::span floats = raster.as<float>();
  for (std::size_t at = 0; raster.alpha() && at < floats.size(); at += channels) {
    const float alpha = floats[at + channels - 1];
    for (float& colour : floats.subspan(at, alpha < 1 ? channels - 1 : 0)) {
      colour = alpha > 0 ? colour * alpha : 0;
    }
  }
  Imf::Header header(raster.size.width, raster.size.height);
  if (const auto* const source = std::any_cast<Imf::Header>(&encoding.exr_header)) {
    copy_attributes(*source, encoding.keeps_location, header);
  }
  Imf::FrameBuffer frame;
  const auto add = [&](char name, const void* first, std::size_t step, std::size_t pitch) {
    header.channels().insert(std::string{name}, Imf::FLOAT);
    frame.insert(std::string{name},
                 Imf::Slice::Make(Imf::FLOAT, first, header.dataWindow(), step, pitch));
  };
  const std::string_view names = raster.grey() ? "YA" : "RGBA";
  for (std::size_t c = 0; c < channels; ++c) {
    add(names[c], &floats[c], channels * sizeof(float), raster.row_bytes());
  }
  if (const auto& matte = encoding.matte) {
    add('A', matte->floats().data, sizeof(Colour),
        padded_bytes({matte->width(), 1}, sizeof(Colour)));
  }
  Imf::StdOSStream stream;
  {
    Imf::OutputFile file(stream, header);
    file.setFrameBuffer(frame);
    file.writePixels(raster.size.height);
  }
  return stream.str();
}

}  // namespace gridlens

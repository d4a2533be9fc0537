// OpenEXR, in and out, through its own library: libvips reads only halves, and writes none.
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>
#include <ImfThreading.h>
#include <tbb/task_arena.h>

#include "app/io/decoders.hpp"
#include "app/io/encoders.hpp"

namespace gridlens {
namespace {

constexpr std::array kChannels{"R", "G", "B", "A"};
constexpr int kStripRows = 256;

void start_openexr() {
  [[maybe_unused]] static const bool started = [] {
    Imf::setGlobalThreadCount(tbb::this_task_arena::max_concurrency());
    Imf::Header::setMaxImageSize(kMaxSide, kMaxSide);
    Imf::Header::setMaxTileSize(kMaxSide, kMaxSide);
    return true;
  }();
}

template <class ReadRows>
void read_strips(const Imath::Box2i& window, Progress& progress, const ReadRows& read_rows) {
  const int height = window.max.y - window.min.y + 1;
  for (int top = 0; top < height; top += kStripRows) {
    progress.report(top, height);
    read_rows(window.min.y + top, window.min.y + std::min(top + kStripRows, height) - 1);
  }
}

/// R, G and B; or else Y, or the first layer's colours, or the only channel, as grey.
std::array<std::string, 4> names_in(const Imf::ChannelList& channels) {
  const auto has = [&](const std::string& name) { return channels.findChannel(name) != nullptr; };
  if (has("R") || has("G") || has("B")) return {"R", "G", "B", "A"};
  if (has("Y")) return {"Y", "", "", "A"};
  std::set<std::string> layers;
  channels.layers(layers);
  for (const std::string& layer : layers) {
    if (has(layer + ".R")) return {layer + ".R", layer + ".G", layer + ".B", layer + ".A"};
  }
  return {channels.begin().name(), "", "", ""};
}

void read_channels(Imf::InputFile& file, View<Colour> floats, Progress& progress) {
  const Imath::Box2i window = file.header().dataWindow();
  const std::array names = names_in(file.header().channels());
  Imf::FrameBuffer frame;
  for (std::size_t c = 0; c < names.size(); ++c) {
    const std::size_t pitch = padded_bytes({floats.width, 1}, sizeof(Colour));
    frame.insert(names[c].empty() ? fmt::format("none {}", c) : names[c],
                 Imf::Slice::Make(Imf::FLOAT, reinterpret_cast<float*>(floats.data) + c, window,
                                  sizeof(Colour), pitch, 1, 1, c == 3 ? 1 : 0));
  }
  file.setFrameBuffer(frame);
  read_strips(window, progress, [&](int first, int last) { file.readPixels(first, last); });
  for (int y = 0; names[1].empty() && y < floats.height; ++y) {
    for (int x = 0; x < floats.width; ++x) {
      floats(x, y) = with_alpha_of(all(floats(x, y)[0]), floats(x, y));
    }
  }
}

/// Luminance with colour differences, which only this interface turns into RGB.
void read_chroma(const std::string& path, View<Colour> floats, Progress& progress) {
  Imf::RgbaInputFile file(path.c_str());
  const Imath::Box2i window = file.dataWindow();
  std::vector<Imf::Rgba> row(static_cast<std::size_t>(floats.width));
  file.setFrameBuffer(row.data() - window.min.x, 1, 0);
  for (int y = 0; y < floats.height; ++y) {
    progress.report(y, floats.height);
    file.readPixels(window.min.y + y);
    std::ranges::transform(row, floats.row(y),
                           [](Imf::Rgba p) { return Colour{p.r, p.g, p.b, p.a}; });
  }
}

Decoded read(const std::string& path, Progress& progress) {
  Imf::InputFile file(path.c_str());
  const Imath::Box2i window = file.header().dataWindow();
  const Imath::V2i extent = window.max - window.min;
  const Size size = checked_size(extent.x + 1, extent.y + 1);
  admit(size, progress);
  if (!file.isComplete()) throw Error(kCutShort);
  Image image(size);
  image.deepen(Samples::kLight);
  const View<Colour> floats = image.floats();
  file.header().channels().findChannel("RY") != nullptr ? read_chroma(path, floats, progress)
                                                        : read_channels(file, floats, progress);
  for (int y = 0; y < size.height; ++y) {
    for (Colour& c : std::span(floats.row(y), image.row(y).size())) {
      // Light in a pixel with no alpha stays as it is.
      if (c[3] > 0 && c[3] < 1) c = with_alpha_of(c / c[3], c);
    }
  }
  round_to_bytes(image);
  return {std::move(image), 32};
}

}  // namespace

Decoded decode_exr(const InputFile& file, Progress& progress) {
  start_openexr();
  try {
    return read(file.neutral_path(), progress);
  } catch (const Iex::BaseExc& error) {
    const std::string_view cause = error.what();  // It begins with a name that is not the user's.
    const auto end = cause.find("\". ");
    throw Error(fmt::format("the EXR data is damaged, cut short or of a rare kind ({})",
                            end == std::string_view::npos ? cause : cause.substr(end + 3)));
  }
}

std::string to_exr(Raster& raster, const char* /*format*/, Progress& /*progress*/) {
  start_openexr();
  const auto channels = static_cast<std::size_t>(raster.channels);
  const std::span floats = raster.as<float>();
  for (std::size_t i = 0; channels == 4 && i < floats.size(); ++i) {
    const float alpha = floats[i | 3U];
    if (i % 4 != 3 && alpha < 1) floats[i] = alpha > 0 ? floats[i] * alpha : 0;
  }
  Imf::Header header(raster.size.width, raster.size.height);
  Imf::FrameBuffer frame;
  for (std::size_t c = 0; c < channels; ++c) {
    header.channels().insert(kChannels[c], Imf::FLOAT);
    frame.insert(kChannels[c], Imf::Slice::Make(Imf::FLOAT, &floats[c], header.dataWindow(),
                                                channels * sizeof(float)));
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

// OpenEXR, through its own library: libvips reads only halves. Each part's groups of channels are
// layers.
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfThreading.h>
#include <tbb/task_arena.h>

#include <map>

#include "app/io/codecs/exr.hpp"
#include "app/io/colour/primaries.hpp"
#include "app/io/decoding/decoders.hpp"
#include "gpu/core/support/parse.hpp"

namespace gridlens {
namespace {

/// Some channels of a part, which make one picture.
struct Layer {
  [[nodiscard]] bool grey() const { return !chroma && channels[1].empty() && channels[2].empty(); }

  int part = 0;
  std::string name;
  std::string prefix;  ///< Of its channels' names, without the dot.
  std::array<std::string, 4>
      channels;         ///< Red or grey, green, blue and alpha; empty where it has none.
  bool chroma = false;  ///< Luminance with colour differences.
  int rank = 0;         ///< The lowest is the file's main picture.
};

/// The channels that share a prefix, by the rest of their names in lower case.
using Group = std::map<std::string, std::string>;

/// Takes a channel out of its group. Empty if the group has none of those names.
std::string take(Group& group, std::initializer_list<const char*> names) {
  for (const char* const name : names) {
    if (auto node = group.extract(name)) return node.mapped();
  }
  return {};
}

/// The group's colour picture, if it has one, and then each other channel as a grey one.
void add_layers(Layer layer, Group group, std::vector<Layer>& layers) {
  const auto has = [&](const char* name) { return group.contains(name); };
  auto& [red, green, blue, alpha] = layer.channels;
  const bool vectors = has("x") && has("y");
  red = vectors ? take(group, {"x"}) : take(group, {"r", "red"});
  green = vectors ? take(group, {"y"}) : take(group, {"g", "green"});
  blue = vectors ? take(group, {"z"}) : take(group, {"b", "blue"});
  if (red.empty() && !layer.grey()) red = "no red";
  if (!red.empty() && layer.grey()) green = "no green";
  if (red.empty()) {
    layer.chroma = !(take(group, {"ry"}) + take(group, {"by"})).empty();
    red = take(group, {"y"});
  }
  const std::string title = normalised(layer.name);
  const bool main = layer.prefix.empty() || title.ends_with("combined") ||
                    title.ends_with("beauty") || title.ends_with("rgba");
  if (!red.empty()) {
    alpha = take(group, {"a", "alpha"});
    layer.rank = (main ? 0 : 1) + (vectors ? 1 : 0);
    if (layer.name.empty()) layer.name = layer.grey() ? "Y" : "RGB";
    layers.push_back(layer);
  }
  for (const auto& [suffix, channel] : group) {
    layers.push_back({layer.part, channel, {}, {channel}, false, 3});
  }
}

std::vector<Layer> layers_in(const Imf::MultiPartInputFile& file) {
  std::vector<Layer> layers;
  for (int part = 0; part < file.parts(); ++part) {
    const Imf::Header& header = file.header(part);
    std::map<std::string, Group> groups;
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
      const std::string name = channel.name();
      const std::size_t dot = name.rfind('.');
      Group& group = groups[dot == std::string::npos ? "" : name.substr(0, dot)];
      if (!group.emplace(normalised(name.substr(dot + 1)), name).second) {
        group.emplace('.' + name, name);
      }
    }
    for (const auto& [prefix, group] : groups) {
      const bool by_part = prefix.empty() && file.parts() > 1 && header.hasName();
      add_layers({part, by_part ? header.name() : prefix, prefix, {}}, group, layers);
    }
  }
  if (layers.empty()) throw Error("it has no channels");
  const auto main = std::ranges::min_element(layers, {}, &Layer::rank);
  std::rotate(layers.begin(), main, main + 1);
  return layers;
}

Size size_of(const Imath::Box2i& window) {
  return checked_size(i64{window.max.x} - window.min.x + 1, i64{window.max.y} - window.min.y + 1);
}

/// Calls read_rows(first, last, pixels) for strips of the data window, and copies what lies in the
/// display window. The rest of that is empty.
template <class ReadRows>
void read_window(const Imf::Header& header, Colour empty, Image& image, Progress& progress,
                 ReadRows read_rows) {
  constexpr int kStripRows = 256;
  const Imath::Box2i& data = header.dataWindow();
  const Imath::Box2i& shown = header.displayWindow();
  const View<Colour> floats = image.floats();
  for (int y = 0; y < floats.height; ++y) std::fill_n(floats.row(y), floats.width, empty);
  const int left = std::max(data.min.x, shown.min.x);
  const int right = std::min(data.max.x, shown.max.x);
  const int bottom = std::min(data.max.y, shown.max.y);
  const int width = size_of(data).width;
  std::vector<Colour> memory(static_cast<std::size_t>(width) * kStripRows);
  const View<Colour> strip{memory.data(), width, kStripRows, width};
  for (int top = std::max(data.min.y, shown.min.y); top <= bottom && left <= right;
       top += kStripRows) {
    progress.report(top - shown.min.y, floats.height);
    const int last = std::min(top + kStripRows - 1, bottom);
    read_rows(top, last, strip);
    for (int y = top; y <= last; ++y) {
      std::copy_n(&strip(left - data.min.x, y - top), right - left + 1,
                  &floats(left - shown.min.x, y - shown.min.y));
    }
  }
}

void read_channels(Imf::MultiPartInputFile& file, const Layer& layer, Image& image,
                   Progress& progress) {
  Imf::InputPart part(file, layer.part);
  const Imath::Box2i data = part.header().dataWindow();
  const Colour empty{0, 0, 0, layer.channels[3].empty() ? 1.F : 0.F};
  read_window(part.header(), empty, image, progress, [&](int first, int last, View<Colour> strip) {
    Imf::FrameBuffer frame;
    for (std::size_t c = 0; c < layer.channels.size(); ++c) {
      const std::string& name = layer.channels[c];
      frame.insert(
          name.empty() ? fmt::format("none {}", c) : name,
          Imf::Slice::Make(Imf::FLOAT, reinterpret_cast<float*>(strip.data) + c,
                           Imath::Box2i({data.min.x, first}, {data.max.x, last}), sizeof(Colour),
                           sizeof(Colour) * static_cast<std::size_t>(strip.pitch), 1, 1,
                           c == 3 ? 1 : 0));
    }
    part.setFrameBuffer(frame);
    part.readPixels(first, last);
    for (Colour& c : std::span(strip.data, strip.row(last - first + 1))) {
      if (layer.grey()) c = with_alpha_of(all(c[0]), c);
      if (layer.channels[3].empty()) c[3] = 1;
    }
  });
}

/// Only this interface turns luminance and colour differences into RGB, and only of the first part.
void read_chroma(const std::string& path, const Layer& layer, Image& image, Progress& progress) {
  if (layer.part > 0) throw Error("luminance and chroma are read only in a file's first part");
  Imf::RgbaInputFile file(path.c_str(), layer.prefix);
  std::vector<Imf::Rgba> row(static_cast<std::size_t>(size_of(file.dataWindow()).width));
  file.setFrameBuffer(row.data() - file.dataWindow().min.x, 1, 0);
  const Colour empty{0, 0, 0, layer.channels[3].empty() ? 1.F : 0.F};
  read_window(file.header(), empty, image, progress, [&](int first, int last, View<Colour> strip) {
    for (int y = first; y <= last; ++y) {
      file.readPixels(y);
      std::ranges::transform(row, strip.row(y - first),
                             [](Imf::Rgba p) { return Colour{p.r, p.g, p.b, p.a}; });
    }
  });
}

Primaries primaries_of(const Imf::Header& header) {
  if (!Imf::hasChromaticities(header)) return {};
  const auto point = [](const Imath::V2f& xy) { return Primaries::Point{xy.x, xy.y}; };
  const Imf::Chromaticities& stated = Imf::chromaticities(header);
  return {point(stated.red), point(stated.green), point(stated.blue), point(stated.white)};
}

Decoded read(const std::string& path, Progress& progress) {
  Imf::MultiPartInputFile file(path.c_str());
  const std::vector<Layer> layers = layers_in(file);
  const Layer& layer =
      layers[std::min(static_cast<std::size_t>(progress.layer), layers.size() - 1)];
  const Imf::Header& header = file.header(layer.part);
  const Size size = size_of(header.displayWindow());
  admit(size, 32, progress);
  if (!file.partComplete(layer.part)) throw Error(kCutShort);
  const bool deep = header.hasType() && Imf::isDeepData(header.type());
  if (deep && (header.type() == Imf::DEEPTILE || !layer.prefix.empty())) {
    throw Error("of deep pictures, only the main channels of those in scan lines are read");
  }

  Decoded decoded{image_for(size, Samples::kLight, progress), 32, static_cast<int>(layers.size())};
  Image& image = decoded.image;
  layer.chroma ? read_chroma(path, layer, image, progress)
               : read_channels(file, layer, image, progress);
  if (!layer.grey()) convert_primaries(image.floats(), primaries_of(header));
  for (int y = 0; y < size.height; ++y) {
    for (Colour& c : std::span(image.floats().row(y), image.row(y).size())) {
      if (c[3] > 0 && c[3] < 1) c = with_alpha_of(c / c[3], c);
    }
  }
  round_to_bytes(image);

  decoded.premultiplied = true;
  FileTraits& traits = decoded.traits;
  traits.grey = layer.grey();
  for (const Layer& each : layers) traits.layer_names.push_back(each.name);
  const Imath::Box2i& shown = header.displayWindow();
  if (!shown.intersects(header.dataWindow().min) || !shown.intersects(header.dataWindow().max)) {
    traits.extras.emplace_back("pixels outside the display window");
  }
  if (header.hasTileDescription() && header.tileDescription().mode != Imf::ONE_LEVEL) {
    traits.extras.emplace_back("mipmaps");
  }
  traits.exr_header = header;
  if (deep) traits.extras.emplace_back("several samples in a pixel");
  return decoded;
}

}  // namespace

void start_openexr() {
  [[maybe_unused]] static const bool started = [] {
    Imf::setGlobalThreadCount(tbb::this_task_arena::max_concurrency());
    Imf::Header::setMaxImageSize(kMaxSide, kMaxSide);
    Imf::Header::setMaxTileSize(kMaxSide, kMaxSide);
    return true;
  }();
}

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

}  // namespace gridlens

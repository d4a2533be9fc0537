// PNG. libvips decodes the pixels; its colour chunks, late EXIF and animation are read here.
#include "app/io/codecs/png_chunks.hpp"
#include "app/io/codecs/vips.hpp"
#include "app/io/colour/colour_tag.hpp"
#include "app/io/colour/primaries.hpp"
#include "app/io/decoding/orientation.hpp"

namespace gridlens {
namespace {

Decoded decode_still(const InputFile& file, Progress& progress) {
  return decode_with_vips(file, "pngload_source", "PNG", progress);
}

/// An animation's frame: where it goes, how, and its compressed rows.
struct Frame {
  enum Disposal : u8 { kStays, kIsCleared, kIsUndone };

  explicit Frame(std::string_view control)
      : size(checked_size(big_endian(control, 4, 4), big_endian(control, 8, 4))),
        corner{static_cast<int>(std::min<u32>(big_endian(control, 12, 4), kMaxSide)),
               static_cast<int>(std::min<u32>(big_endian(control, 16, 4), kMaxSide))},
        disposal(big_endian(control, 24, 1)),
        blends(big_endian(control, 25, 1) != 0) {
    const u32 parts = big_endian(control, 22, 2);
    delay_ms = static_cast<int>(1000 * big_endian(control, 20, 2) / (parts == 0 ? 100 : parts));
  }

  Size size;
  Index corner;
  u32 disposal;
  bool blends;
  int delay_ms = 0;
  std::vector<PngChunk> data;
};

Rgba over(Rgba top, Rgba below) {
  if (top.a == 255 || top.a == 0) return top.a == 0 ? below : top;
  const float shown = static_cast<float>(below.a * (255 - top.a)) / 255;
  const float alpha = static_cast<float>(top.a) + shown;
  const Colour mixed =
      ((unpacked(top) * static_cast<float>(top.a)) + (unpacked(below) * shown)) / alpha;
  return packed(with_alpha_of(mixed, all(alpha)) + 0.5F);
}

class PngReader {
 public:
  explicit PngReader(const InputFile& file) : file_(&file), chunks_(png_chunks(file)) {
    const bool animated = !data_of("acTL").empty();
    for (const PngChunk& chunk : chunks_) {
      if (animated && chunk.type == "fcTL") frames_.emplace_back(chunk.data(file));
      if (!frames_.empty() && (chunk.type == "IDAT" || chunk.type == "fdAT")) {
        frames_.back().data.push_back(chunk);
      }
    }
    std::erase_if(frames_, [](const Frame& frame) { return frame.data.empty(); });
  }

  [[nodiscard]] int next() const { return next_; }

  Image frame(int layer, Progress& progress) {
    Decoded decoded{compose(layer, progress)};
    interpret(decoded);
    return std::move(decoded.image);
  }

  Decoded read(Progress& progress) {
    Decoded decoded = decode_still(*file_, progress);
    if (!frames_.empty()) {
      decoded.layers = static_cast<int>(frames_.size());
      for (const Frame& frame : frames_) decoded.delays_ms.push_back(frame.delay_ms);
      const int layer = std::min(progress.layer, decoded.layers - 1);
      const bool still_is_first = frames_.front().data.front().type == "IDAT";
      if (layer > 0 || !still_is_first) decoded.image = compose(layer, progress);
      if (!still_is_first) decoded.traits.extras.emplace_back("a still picture beside the frames");
    }
    if (const std::string density = data_of("pHYs"); density.size() == 9 && density[8] == 1) {
      decoded.traits.resolution =
          resolution_per_metre(big_endian(density, 0, 4), big_endian(density, 4, 4));
    }
    interpret(decoded);
    for (const PngChunk& chunk : chunks_) {
      if (chunk.type == "tEXt" || chunk.type == "iTXt" || chunk.type == "zTXt") {
        keep_text(chunk, decoded.traits);
      }
    }
    return decoded;
  }

 private:
  /// Of the first chunk of a type; empty if there is none.
  [[nodiscard]] std::string data_of(std::string_view type) const {
    const auto found = std::ranges::find(chunks_, type, &PngChunk::type);
    return found == chunks_.end() ? "" : found->data(*file_);
  }

  /// Gives the picture its metadata, its colour space and its orientation.
  void interpret(Decoded& decoded) {
    if (!metadata_) {
      const std::string exif = data_of("eXIf");
      metadata_ = Metadata(*file_).or_exif(exif);
    }
    FileTraits& traits = decoded.traits;
    traits.metadata = *metadata_;
    if (!traits.resolution) traits.resolution = metadata_->resolution();
    // In the standard's order: cICP, iCCP, sRGB, and then gAMA with cHRM.
    if (const std::string numbers = data_of("cICP"); numbers.size() == 4) {
      const ColourTag tag{static_cast<u8>(numbers[0]), static_cast<u8>(numbers[1]),
                          numbers[3] == 0};
      decoded.tag(tag.apply_to(decoded.image, traits.grey));
    } else if (!traits.colour_space && data_of("sRGB").empty()) {
      decoded.tag(profile_by_numbers(traits.grey));
    }
    decoded.turn(metadata_->orientation());
  }

  [[nodiscard]] std::string profile_by_numbers(bool grey) const {
    constexpr double kUnit = 100'000;
    Primaries primaries;
    if (const std::string points = data_of("cHRM"); points.size() == 32) {
      const auto point = [&](std::size_t at) {
        return Primaries::Point{big_endian(points, at, 4) / kUnit,
                                big_endian(points, at + 4, 4) / kUnit};
      };
      primaries = {point(8), point(16), point(24), point(0)};
    }
    const std::string gamma = data_of("gAMA");
    return profile_unless_srgb(
        primaries, gamma.size() == 4 ? kUnit / big_endian(gamma, 0, 4) : kSrgbCurve, grey);
  }

  /// A keyword with a colon, like ImageMagick's "Raw profile", copies a tag or describes a
  /// thumbnail.
  void keep_text(const PngChunk& chunk, FileTraits& traits) const {
    const std::string data = chunk.data(*file_);
    const std::string_view keyword = std::string_view(data).substr(0, data.find('\0'));
    if (keyword.find(':') != std::string_view::npos || keyword.starts_with("Raw profile")) return;
    (names_a_place(keyword) ? traits.png_places : traits.png_texts) +=
        framed_chunk(chunk.type, data);
  }

  /// The frame's own pixels, by way of a still PNG that holds them.
  [[nodiscard]] Image pixels_of(const Frame& frame, const Progress& progress) const {
    std::string header = data_of("IHDR");
    put_big_endian(header, 0, 4, static_cast<u64>(frame.size.width));
    put_big_endian(header, 4, 4, static_cast<u64>(frame.size.height));
    std::string still = std::string(kPngSignature) + framed_chunk("IHDR", header);
    for (const char* const type : {"PLTE", "tRNS"}) {
      if (const std::string data = data_of(type); !data.empty()) still += framed_chunk(type, data);
    }
    for (const PngChunk& chunk : frame.data) {
      still += framed_chunk("IDAT", chunk.data(*file_).erase(0, chunk.type == "fdAT" ? 4 : 0));
    }
    progress.throw_if_stopped();
    Progress unwatched;
    return decode_still(InputFile(Descriptor::holding(still + framed_chunk("IEND", ""))), unwatched)
        .image;
  }

  Image compose(int layer, const Progress& progress) {
    if (next_ == 0) {
      const std::string header = data_of("IHDR");
      canvas_.reshape(checked_size(big_endian(header, 0, 4), big_endian(header, 4, 4)));
      for_each_pixel(canvas_, [](Rgba& pixel) { pixel = {}; });
    }
    Image shown;
    for (; next_ <= layer; ++next_) {
      const Frame& frame = frames_.at(static_cast<std::size_t>(next_));
      if (!canvas_.view().contains(frame.corner.x + frame.size.width - 1,
                                   frame.corner.y + frame.size.height - 1)) {
        throw Error("a frame lies outside the picture");
      }
      const Image pixels = pixels_of(frame, progress);
      shown = canvas_.clone();
      for (int y = 0; y < frame.size.height; ++y) {
        for (int x = 0; x < frame.size.width; ++x) {
          Rgba& below = canvas_(frame.corner.x + x, frame.corner.y + y);
          const Rgba drawn = frame.blends ? over(pixels(x, y), below) : pixels(x, y);
          shown(frame.corner.x + x, frame.corner.y + y) = drawn;
          if (frame.disposal != Frame::kIsUndone) {
            below = frame.disposal == Frame::kIsCleared ? Rgba{} : drawn;
          }
        }
      }
    }
    return shown;
  }

  const InputFile* file_;
  std::vector<PngChunk> chunks_;
  std::vector<Frame> frames_;
  std::optional<Metadata> metadata_;
  Image canvas_;  ///< What the next frame is drawn on.
  int next_ = 0;
};

}  // namespace

Decoded decode_png(const InputFile& file, Progress& progress) {
  return PngReader(file).read(progress);
}

FrameReader png_frames(std::shared_ptr<const InputFile> file) {
  return frames_in_order<PngReader>(std::move(file));
}

}  // namespace gridlens

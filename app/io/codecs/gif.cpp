// GIF: giflib's frames, laid on the canvas as browsers do. libvips would paint a frame's place in
// the background colour where it is to be cleared.
#include <gif_lib.h>

#include <utility>

#include "app/io/decoding/decoders.hpp"

namespace gridlens {
namespace {

/// Goes through a file's frames, from the first.
class GifReader {
 public:
  explicit GifReader(const InputFile& file) : file_(&file) {
    const auto read = [](GifFileType* gif, GifByteType* bytes, int length) {
      return static_cast<GifReader*>(gif->UserData)->read(bytes, static_cast<std::size_t>(length));
    };
    int error = 0;
    gif_.reset(DGifOpen(this, read, &error));
    if (!gif_) fail(error);
  }
  GifReader(const GifReader&) = delete;
  GifReader& operator=(const GifReader&) = delete;
  ~GifReader() = default;

  /// Reads up to the next frame's pixels. False if there is no more.
  bool find_frame() {
    control_ = {DISPOSAL_UNSPECIFIED, false, 0, NO_TRANSPARENT_COLOR};
    for (GifRecordType type = EXTENSION_RECORD_TYPE; type != TERMINATE_RECORD_TYPE;) {
      require(DGifGetRecordType(gif_.get(), &type));
      if (type == EXTENSION_RECORD_TYPE) read_extension();
      if (type != IMAGE_DESC_RECORD_TYPE) continue;
      require(DGifGetImageHeader(gif_.get()));
      return true;
    }
    return false;
  }

  [[nodiscard]] int delay_ms() const { return 10 * control_.DelayTime; }

  /// At the first frame, which some writers let reach past the screen.
  [[nodiscard]] Size canvas_size() const {
    const GifImageDesc& frame = gif_->Image;
    return checked_size(std::max(gif_->SWidth, frame.Left + frame.Width),
                        std::max(gif_->SHeight, frame.Top + frame.Height));
  }

  void skip_frame() {
    int bits = 0;
    GifByteType* block = nullptr;
    require(DGifGetCode(gif_.get(), &bits, &block));
    while (block != nullptr) require(DGifGetCodeNext(gif_.get(), &block));
  }

  /// The picture as it stands with a frame that has not been read yet.
  Image frame(int layer, Progress& progress) {
    while (true) {
      if (!find_frame()) throw Error(kCutShort);
      if (next_ == 0) {
        admit(canvas_size(), 8, progress);
        canvas_.reshape(canvas_size());
        clear({}, canvas_.size());
      }
      Image before = control_.DisposalMode >= DISPOSE_PREVIOUS ? canvas_.clone() : Image{};
      draw_frame(progress);
      const bool wanted = next_++ == layer;
      Image frame = wanted ? canvas_.clone() : Image{};
      if (control_.DisposalMode >= DISPOSE_PREVIOUS) canvas_ = std::move(before);
      const GifImageDesc& place = gif_->Image;
      if (control_.DisposalMode == DISPOSE_BACKGROUND) {
        clear({place.Left, place.Top}, {place.Width, place.Height});
      }
      if (wanted) return frame;
    }
  }

  [[nodiscard]] int next() const { return next_; }

 private:
  int read(GifByteType* bytes, std::size_t length) {
    if (taken_ + length > held_) {
      offset_ += std::exchange(taken_, 0);
      held_ = static_cast<std::size_t>(
          std::max<i64>(file_->read(offset_, buffer_.data(), buffer_.size()), 0));
    }
    length = std::min(length, held_ - taken_);
    std::copy_n(buffer_.data() + std::exchange(taken_, taken_ + length), length, bytes);
    return static_cast<int>(length);
  }

  [[noreturn]] static void fail(int error) {
    const char* const cause = GifErrorString(error);
    if (error == D_GIF_ERR_READ_FAILED || cause == nullptr) {
      throw Error("the GIF data is damaged or cut short");
    }
    throw Error(fmt::format("the GIF data is damaged or cut short ({})", cause));
  }

  void require(int status) const {
    if (status == GIF_ERROR) fail(gif_->Error);
  }

  void read_extension() {
    int code = 0;
    GifByteType* block = nullptr;
    require(DGifGetExtension(gif_.get(), &code, &block));
    if (code == GRAPHICS_EXT_FUNC_CODE && block != nullptr) {
      DGifExtensionToGCB(block[0], block + 1, &control_);
    }
    while (block != nullptr) require(DGifGetExtensionNext(gif_.get(), &block));
  }

  /// The part of a frame's row that is on the canvas.
  std::span<Rgba> row_at(Index first, int width) {
    if (first.y >= canvas_.height() || first.x >= canvas_.width()) return {};
    return {&canvas_(first.x, first.y),
            static_cast<std::size_t>(std::min(width, canvas_.width() - first.x))};
  }

  void clear(Index corner, Size size) {
    for (int y = 0; y < size.height; ++y) {
      std::ranges::fill(row_at({corner.x, corner.y + y}, size.width), Rgba{});
    }
  }

  /// With none in the file, it is black and white.
  [[nodiscard]] std::array<Rgba, 256> palette() const {
    std::array<Rgba, 256> colours{};
    colours.fill({0, 0, 0, 255});
    colours[1] = {255, 255, 255, 255};
    if (const ColorMapObject* const map =
            gif_->Image.ColorMap != nullptr ? gif_->Image.ColorMap : gif_->SColorMap) {
      std::transform(map->Colors, map->Colors + map->ColorCount, colours.begin(),
                     [](GifColorType c) { return Rgba{c.Red, c.Green, c.Blue, 255}; });
    }
    return colours;
  }

  void draw_frame(Progress& progress) {
    const GifImageDesc& frame = gif_->Image;
    if (frame.Width == 0 || frame.Height == 0) {
      skip_frame();
      return;
    }
    const std::array colours = palette();
    std::vector<GifPixelType> line(static_cast<std::size_t>(frame.Width));
    // The first row and the step of each pass.
    constexpr std::array<std::pair<int, int>, 5> kPasses{{{0, 1}, {0, 8}, {4, 8}, {2, 4}, {1, 2}}};
    int done = 0;
    for (const auto& [first, step] :
         frame.Interlace ? std::span(kPasses).subspan(1, 4) : std::span(kPasses).subspan(0, 1)) {
      for (int y = first; y < frame.Height; y += step) {
        progress.report(done++, frame.Height);
        require(DGifGetLine(gif_.get(), line.data(), frame.Width));
        for (std::size_t x = 0; Rgba& pixel : row_at({frame.Left, frame.Top + y}, frame.Width)) {
          const GifPixelType index = line[x++];
          if (std::cmp_not_equal(index, control_.TransparentColor)) pixel = colours[index];
        }
      }
    }
  }

  struct Closer {
    void operator()(GifFileType* gif) const { DGifCloseFile(gif, nullptr); }
  };

  const InputFile* file_;
  std::array<GifByteType, 16384> buffer_{};
  std::size_t offset_ = 0;  ///< Of the buffer in the file.
  std::size_t held_ = 0;
  std::size_t taken_ = 0;
  std::unique_ptr<GifFileType, Closer> gif_;
  GraphicsControlBlock control_{};
  Image canvas_;
  int next_ = 0;
};

/// Of each frame that is whole. Damage after the first only ends the animation.
std::vector<int> delays_in(const InputFile& file, Progress& progress) {
  std::vector<int> delays;
  GifReader reader(file);
  try {
    while (reader.find_frame()) {
      if (delays.empty()) std::ignore = reader.canvas_size();
      progress.report(0, 1);
      reader.skip_frame();
      delays.push_back(reader.delay_ms());
    }
  } catch (const Error&) {
    if (delays.empty()) throw;
  }
  if (delays.empty()) throw Error("the GIF has no picture in it");
  return delays;
}

/// An ICC profile is an application's extension, in blocks that each begin with their length.
std::string profile_in(std::string_view start) {
  constexpr std::string_view kExtension = "\x21\xFF\x0BICCRGBG1012";
  std::string profile;
  std::size_t at = start.find(kExtension);
  if (at == std::string_view::npos) return profile;
  for (at += kExtension.size(); at < start.size() && start[at] != 0;
       at += 1 + little_endian(start, at, 1)) {
    profile += start.substr(at + 1, little_endian(start, at, 1));
  }
  return profile;
}

}  // namespace

Decoded decode_gif(const InputFile& file, Progress& progress) {
  std::vector<int> delays = delays_in(file, progress);
  const auto layers = static_cast<int>(delays.size());
  if (layers == 1) delays.clear();
  Decoded decoded{GifReader(file).frame(std::min(progress.layer, layers - 1), progress), 8, layers,
                  std::move(delays)};
  decoded.tag(profile_in(file.first(kHeaderRoom)));
  return decoded;
}

FrameReader gif_frames(std::shared_ptr<const InputFile> file) {
  return frames_in_order<GifReader>(std::move(file));
}

}  // namespace gridlens

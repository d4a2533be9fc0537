// JPEG XL through libjxl. libvips 8.14 gives only an animation's last frame, and no CMYK.
#include <jxl/decode_cxx.h>
#include <jxl/version.h>
#include <tbb/parallel_for.h>

#include <cmath>
#include <cstring>

#include "app/io/colour/colour_tag.hpp"
#include "app/io/decoding/row_converter.hpp"

// Before 0.9 the functions that ask for the colour space take a pixel format, which they ignore.
#if JPEGXL_NUMERIC_VERSION < JPEGXL_COMPUTE_NUMERIC_VERSION(0, 9, 0)
#define GRIDLENS_JXL_COLOUR(function, decoder, ...) function(decoder, nullptr, __VA_ARGS__)
#else
#define GRIDLENS_JXL_COLOUR(function, decoder, ...) function(decoder, __VA_ARGS__)
#endif

// NOLINTBEGIN(bugprone-invalid-enum-default-initialization): libjxl fills its structs.
namespace gridlens {
namespace {

void require(JxlDecoderStatus status) {
  if (status == JXL_DEC_NEED_MORE_INPUT) throw Error(kCutShort);
  if (status == JXL_DEC_ERROR) {
    throw Error("the JPEG XL data is damaged, cut short or of a rare kind");
  }
}

JxlParallelRetCode run_in_parallel(void* /*runner*/, void* work, JxlParallelRunInit start,
                                   JxlParallelRunFunction run, u32 first, u32 end) {
  const JxlParallelRetCode status =
      start(work, static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()));
  if (status != 0) return status;
  tbb::parallel_for(first, end, [&](u32 index) {
    run(work, index, static_cast<std::size_t>(tbb::this_task_arena::current_thread_index()));
  });
  return 0;
}

JxlDecoderPtr start_decoder(std::string_view bytes, int events) {
  JxlDecoderPtr decoder = JxlDecoderMake(nullptr);
  require(JxlDecoderSubscribeEvents(decoder.get(), events));
  require(JxlDecoderSetParallelRunner(decoder.get(), run_in_parallel, nullptr));
  require(
      JxlDecoderSetInput(decoder.get(), reinterpret_cast<const u8*>(bytes.data()), bytes.size()));
  JxlDecoderCloseInput(decoder.get());
  return decoder;
}

/// Goes through a file's frames, from the first.
class JxlReader {
 public:
  explicit JxlReader(const InputFile& file)
      : bytes_(file.all()),
        decoder_(start_decoder(bytes_, JXL_DEC_COLOR_ENCODING | JXL_DEC_FULL_IMAGE)) {
    require(JxlDecoderProcessInput(get()));
    require(JxlDecoderGetBasicInfo(get(), &info_));
    size_ = checked_size(info_.xsize, info_.ysize);
    const auto colours = static_cast<int>(info_.num_color_channels);
    layout_ = RowLayout::plain(info_.bits_per_sample > 8 ? SampleType::kShort : SampleType::kByte,
                               colours + (info_.alpha_bits > 0 ? 1 : 0));
    if (info_.exponent_bits_per_sample > 0) layout_.sample = SampleType::kFloat;
    layout_.premultiplied = info_.alpha_premultiplied != 0;
    read_colour_space();
    read_extra_channels();
  }

  [[nodiscard]] int next() const { return next_; }
  Image frame(int layer, Progress& progress) { return pixels(layer, progress).image; }

  Decoded read(Progress& progress) {
    admit(size_, layout_.depth(), progress);
    std::vector<int> delays = frame_delays();
    const auto layers = static_cast<int>(std::max<std::size_t>(delays.size(), 1));
    Decoded decoded = pixels(std::min(progress.layer, layers - 1), progress);
    decoded.layers = layers;
    if (layers > 1) decoded.delays_ms = std::move(delays);
    decoded.traits.metadata = Metadata(box("Exif"), box("xml "));
    decoded.traits.resolution = decoded.traits.metadata.resolution();
    if (more_channels_) decoded.traits.extras.emplace_back("channels beside the colours");
    return decoded;
  }

 private:
  [[nodiscard]] JxlDecoder* get() const { return decoder_.get(); }

  [[nodiscard]] std::string profile(JxlColorProfileTarget target) const {
    std::size_t length = 0;
    GRIDLENS_JXL_COLOUR(JxlDecoderGetICCProfileSize, get(), target, &length);
    std::string bytes(length, '\0');
    GRIDLENS_JXL_COLOUR(JxlDecoderGetColorAsICCProfile, get(), target,
                        reinterpret_cast<u8*>(bytes.data()), length);
    return bytes;
  }

  void read_colour_space() {
    JxlColorEncoding named{};
    const bool is_named =
        GRIDLENS_JXL_COLOUR(JxlDecoderGetColorAsEncodedProfile, get(),
                            JXL_COLOR_PROFILE_TARGET_ORIGINAL, &named) == JXL_DEC_SUCCESS;
    const bool grey = layout_.colours == 1;
    if (is_named) tag_ = {named.primaries, named.transfer_function};  // Its numbers are H.273's.
    // libjxl cannot bring a lossy picture back to an ICC profile. It then comes as sRGB or, where
    // that would clip it, with BT.2020's primaries in 16 bits.
    if (!is_named && info_.uses_original_profile == 0) {
      const auto original = ColourSpace::of(profile(JXL_COLOR_PROFILE_TARGET_ORIGINAL), grey);
      const bool wide = !grey && original && !original->is_srgb();
      named = {};
      named.color_space = grey ? JXL_COLOR_SPACE_GRAY : JXL_COLOR_SPACE_RGB;
      named.white_point = JXL_WHITE_POINT_D65;
      named.primaries = wide ? JXL_PRIMARIES_2100 : JXL_PRIMARIES_SRGB;
      named.transfer_function = JXL_TRANSFER_FUNCTION_SRGB;
      require(JxlDecoderSetPreferredColorProfile(get(), &named));
      if (wide) layout_.sample = std::max(layout_.sample, SampleType::kShort);
    }
    if (tag_.hdr()) layout_.sample = SampleType::kShort;
    if (!tag_.hdr()) profile_ = profile(JXL_COLOR_PROFILE_TARGET_DATA);
  }

  /// CMYK is stored as three colours and an extra channel.
  void read_extra_channels() {
    for (u32 i = 0; i < info_.num_extra_channels; ++i) {
      JxlExtraChannelInfo channel{};
      require(JxlDecoderGetExtraChannelInfo(get(), i, &channel));
      const bool black = channel.type == JXL_CHANNEL_BLACK && layout_.colours == 3 &&
                         layout_.sample != SampleType::kFloat;
      if (black) black_ = i;
      more_channels_ |= !black && channel.type != JXL_CHANNEL_ALPHA;
    }
  }

  [[nodiscard]] std::vector<int> frame_delays() const {
    std::vector<int> delays;
    if (info_.have_animation == 0) return delays;
    const JxlDecoderPtr decoder = start_decoder(bytes_, JXL_DEC_FRAME);
    const double tick_ms =
        1000. * info_.animation.tps_denominator / std::max(info_.animation.tps_numerator, 1U);
    for (JxlFrameHeader header{}; JxlDecoderProcessInput(decoder.get()) == JXL_DEC_FRAME;) {
      require(JxlDecoderGetFrameHeader(decoder.get(), &header));
      delays.push_back(static_cast<int>(std::min(std::round(header.duration * tick_ms), 1e9)));
    }
    return delays;
  }

  /// The first of that type, unpacked; empty if there is none, or it is past a limit.
  [[nodiscard]] std::string box(std::string_view wanted) const {
    constexpr std::size_t kMostBytes = 4 << 20;
    const JxlDecoderPtr decoder = start_decoder(bytes_, JXL_DEC_BOX);
    JxlDecoderSetDecompressBoxes(decoder.get(), JXL_TRUE);
    for (std::array<char, 4> type{}; JxlDecoderProcessInput(decoder.get()) == JXL_DEC_BOX;) {
      JxlDecoderGetBoxType(decoder.get(), type.data(), JXL_TRUE);
      if (std::string_view(type.data(), type.size()) != wanted) continue;
      std::string contents(kMostBytes, '\0');
      JxlDecoderSetBoxBuffer(decoder.get(), reinterpret_cast<u8*>(contents.data()),
                             contents.size());
      if (JxlDecoderProcessInput(decoder.get()) == JXL_DEC_BOX_NEED_MORE_OUTPUT) break;
      return contents.substr(0, contents.size() - JxlDecoderReleaseBoxBuffer(decoder.get()));
    }
    return {};
  }

  Decoded pixels(int layer, Progress& progress) {
    constexpr std::array kTypes{JXL_TYPE_UINT8, JXL_TYPE_UINT16, JXL_TYPE_FLOAT};
    const JxlPixelFormat format{static_cast<u32>(layout_.bands),
                                kTypes.at(static_cast<std::size_t>(layout_.sample)),
                                JXL_NATIVE_ENDIAN, 0};
    const auto plane_bytes = static_cast<std::size_t>(size_.area() * layout_.depth() / 8);
    std::vector<u8> samples(plane_bytes * format.num_channels);
    std::vector<u8> black(black_ ? plane_bytes : 0);
    JxlDecoderSkipFrames(get(), static_cast<std::size_t>(layer - next_));
    next_ = layer + 1;
    progress.report(0, 1);
    for (JxlDecoderStatus status{};
         (status = JxlDecoderProcessInput(get())) != JXL_DEC_FULL_IMAGE;) {
      require(status);
      if (status != JXL_DEC_NEED_IMAGE_OUT_BUFFER) throw Error(kCutShort);
      require(JxlDecoderSetImageOutBuffer(get(), &format, samples.data(), samples.size()));
      if (black_) {
        require(
            JxlDecoderSetExtraChannelBuffer(get(), &format, black.data(), black.size(), *black_));
      }
    }

    RowLayout layout = layout_;
    if (black_) samples = with_black(samples, black, layout);
    Decoded decoded =
        RowConverter(layout, profile_)
            .convert_all(samples.data(), size_,
                         samples.size() / static_cast<std::size_t>(size_.height), progress);
    if (tag_.hdr()) decoded.tag(tag_.apply_to(decoded.image, decoded.traits.grey));
    return decoded;
  }

  /// Puts the black ink after the three others.
  static std::vector<u8> with_black(std::span<const u8> samples, std::span<const u8> black,
                                    RowLayout& layout) {
    const auto width = static_cast<std::size_t>(layout.depth() / 8);
    const std::size_t pixel = width * static_cast<std::size_t>(layout.bands);
    std::vector<u8> inks;
    inks.reserve(samples.size() + black.size());
    for (std::size_t i = 0; i < black.size() / width; ++i) {
      const std::span whole = samples.subspan(i * pixel, pixel);
      for (const std::span part :
           {whole.first(3 * width), black.subspan(i * width, width), whole.subspan(3 * width)}) {
        inks.insert(inks.end(), part.begin(), part.end());
      }
    }
    layout.colours = 4;
    layout.inverted = true;
    ++layout.bands;
    return inks;
  }

  std::string bytes_;
  JxlDecoderPtr decoder_;
  JxlBasicInfo info_{};
  Size size_;
  RowLayout layout_;
  ColourTag tag_;
  std::string profile_;
  std::optional<u32> black_;  ///< Its place among the extra channels.
  bool more_channels_ = false;
  int next_ = 0;
};

}  // namespace

Decoded decode_jxl(const InputFile& file, Progress& progress) {
  return JxlReader(file).read(progress);
}

FrameReader jxl_frames(std::shared_ptr<const InputFile> file) {
  return frames_in_order<JxlReader>(std::move(file));
}

}  // namespace gridlens
// NOLINTEND(bugprone-invalid-enum-default-initialization)

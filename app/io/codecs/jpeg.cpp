// JPEG through libjpeg-turbo itself, which writes the picture's rows with no copy between.
#include <cstdio>
// jpeglib.h needs that first.
#include <fmt/core.h>

#include <jpeglib.h>
// And jerror.h needs jpeglib.h.
#include <jerror.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "app/io/decoding/decoders.hpp"
#include "app/io/decoding/orientation.hpp"
#include "app/io/decoding/row_converter.hpp"

namespace gridlens {
namespace {

constexpr int kTallestBlock = 32;

/// libjpeg's callbacks. Its failures leave as exceptions.
struct Source : jpeg_source_mgr {
  Source(const InputFile& from, Progress& heard)
      : jpeg_source_mgr{}, file(&from), progress(&heard) {
    init_source = term_source = [](j_decompress_ptr) {};
    resync_to_restart = jpeg_resync_to_restart;
    fill_input_buffer = fill;
    skip_input_data = skip;
  }

  /// A file that ends there may lack only its end marker: `warn` hears if it lacks pixels too.
  static bool in_last_huffman_scan(j_decompress_ptr jpeg) {
    if (jpeg->output_height == 0 || jpeg->arith_code != 0) return false;
    if (jpeg->coef_bits == nullptr) return jpeg_has_multiple_scans(jpeg) == 0;
    const int* const missing_bits = jpeg->coef_bits[0];
    return std::count(missing_bits, missing_bits + (i64{jpeg->num_components} * DCTSIZE2), 0) ==
           i64{jpeg->num_components} * DCTSIZE2;
  }

  static boolean fill(j_decompress_ptr jpeg) {
    auto& source = *static_cast<Source*>(jpeg->src);
    i64 length = source.file->read(source.offset, source.buffer.data(), source.buffer.size());
    if (length <= 0) {
      if (jpeg->output_height == 0) throw Error(kCutShort);
      if (!in_last_huffman_scan(jpeg)) source.end_early(0);
      source.buffer[0] = 0xFF;
      source.buffer[1] = JPEG_EOI;
      length = 2;
    }
    source.next_input_byte = source.buffer.data();
    source.bytes_in_buffer = static_cast<std::size_t>(length);
    source.offset += source.bytes_in_buffer;
    // Several scans are all read before the first row comes.
    if (jpeg->output_height > 0 && jpeg_has_multiple_scans(jpeg) != 0) {
      source.progress->report(static_cast<i64>(source.offset), source.file->stamp().bytes);
    }
    return TRUE;
  }

  static void skip(j_decompress_ptr jpeg, long count) {
    auto& source = *static_cast<Source*>(jpeg->src);
    const auto bytes = static_cast<std::size_t>(std::max(count, 0L));
    const std::size_t buffered = std::min(bytes, source.bytes_in_buffer);
    source.next_input_byte += buffered;
    source.bytes_in_buffer -= buffered;
    source.offset += bytes - buffered;
  }

  static void fail(j_common_ptr jpeg) {
    if (jpeg->err->msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
    if (jpeg->err->msg_code == JERR_IMAGE_TOO_BIG) {
      const auto* const header = reinterpret_cast<j_decompress_ptr>(jpeg);
      checked_size(header->image_width, header->image_height);
    }
    std::array<char, JMSG_LENGTH_MAX> cause{};
    jpeg->err->format_message(jpeg, cause.data());
    throw Error(fmt::format("the JPEG data is damaged or of a rare kind ({})", cause.data()));
  }

  /// The data has ended with this share of the pixels. A file that lacks only its last few opens.
  void end_early(double share) {
    constexpr double kNearlyAll = 0.97;
    if (!cut_short && share < kNearlyAll && !progress->accepts_part) throw Error(kCutShort);
    cut_short = true;
  }

  /// Cameras' small faults pass.
  static void warn(j_common_ptr common, int level) {
    const int code = common->err->msg_code;
    auto* const jpeg = reinterpret_cast<j_decompress_ptr>(common);
    if (level < 0 && (code == JWRN_HIT_MARKER || code == JWRN_MUST_RESYNC) &&
        jpeg->unread_marker == JPEG_EOI) {
      static_cast<Source*>(jpeg->src)->end_early(
          in_last_huffman_scan(jpeg) ? (jpeg->input_iMCU_row + 1.) / jpeg->total_iMCU_rows : 0);
    }
  }

  const InputFile* file;
  Progress* progress;
  bool cut_short = false;
  std::size_t offset = 0;
  std::vector<u8> buffer = std::vector<u8>(1 << 16);
};

/// One pass through the file, which has read the header.
class JpegReader {
 public:
  JpegReader(const InputFile& file, Progress& progress) : source_(file, progress) {
    jpeg_.err = jpeg_std_error(&errors_);
    errors_.error_exit = Source::fail;
    errors_.emit_message = Source::warn;
    jpeg_create_decompress(&jpeg_);
    jpeg_.src = &source_;
    // Segment 2 holds the profile and the list of pictures. Of the others, the start says whose
    // they are.
    for (int number = 1; number <= 12; ++number) {
      jpeg_save_markers(&jpeg_, JPEG_APP0 + number, number == 2 ? 0xFFFF : 64);
    }
    jpeg_read_header(&jpeg_, TRUE);
    const Size whole = checked_size(jpeg_.image_width, jpeg_.image_height);
    // Huffman coding spends at least a bit on each block of 8×8.
    if (jpeg_.arith_code == 0 && file.stamp().bytes * 8 < whole.area() / DCTSIZE2) {
      throw Error(kCutShort);
    }
    const int spare = std::max(whole.width, whole.height) / progress.enough_side;
    jpeg_.scale_denom = std::bit_floor(static_cast<unsigned>(std::clamp(spare, 1, 8)));
    if (jpeg_.num_components == 3) jpeg_.out_color_space = JCS_EXT_RGBA;
    jpeg_calc_output_dimensions(&jpeg_);
    if (jpeg_.out_color_space == JCS_UNKNOWN) throw Error("its colours are not grey, RGB or CMYK");
  }

  [[nodiscard]] Size size() const {
    return {static_cast<int>(jpeg_.output_width), static_cast<int>(jpeg_.output_height)};
  }

  /// Whether rows can be skipped for less than they cost to decode.
  [[nodiscard]] bool skips() { return jpeg_has_multiple_scans(&jpeg_) == 0; }

  [[nodiscard]] bool cut_short() const { return source_.cut_short; }

  /// What the header says, beside the metadata.
  void describe(FileTraits& traits) const {
    traits.jpeg_quality = quality();
    traits.chroma_step = {std::min(jpeg_.max_h_samp_factor, 2),
                          std::min(jpeg_.max_v_samp_factor, 2)};
    traits.resolution = traits.metadata.resolution();
    const double per_inch = jpeg_.density_unit == 2 ? 2.54 : 1;
    if (!traits.resolution && jpeg_.density_unit > 0 && jpeg_.X_density > 0 &&
        jpeg_.Y_density > 0) {
      traits.resolution = {per_inch * jpeg_.X_density, per_inch * jpeg_.Y_density};
    }
  }

  /// What else the file holds, once the last row has been read. Empty for nothing.
  [[nodiscard]] std::string extra(const Metadata& metadata) const {
    constexpr std::size_t kLeastOfNote = 16 << 10;
    std::size_t unknown_bytes = 0;
    bool has_previews = false;
    for (const auto* marker = jpeg_.marker_list; marker != nullptr; marker = marker->next) {
      const std::string_view segment(reinterpret_cast<const char*>(marker->data),
                                     marker->data_length);
      if (segment.starts_with("FLIR")) return "thermal data";
      if (segment.starts_with("http://ns.adobe.com/xmp/extension")) {
        return "extended XMP, such as a depth map";
      }
      if (segment.starts_with("MPF")) {
        if (lists_more_pictures(segment)) return "a second picture, such as an HDR gain map";
        has_previews = true;
      }
      if (marker->marker > JPEG_APP0 + 2) unknown_bytes += marker->original_length;
    }
    if (metadata.has_attachments()) return "a video or a depth map";
    if (unknown_bytes > 4 * kLeastOfNote) return "a camera's own data";
    const std::string trailer =
        source_.file->part(source_.offset - source_.bytes_in_buffer, 4 * kLeastOfNote);
    const auto filled =
        std::ranges::count_if(trailer, [](u8 byte) { return byte != 0 && byte != 0xFF; });
    return !has_previews && std::cmp_greater(filled, kLeastOfNote)
               ? "data after the picture, such as a video"
               : "";
  }

  /// `otherwise` gives the profile where the file embeds none.
  RowConverter converter(const Metadata& otherwise) {
    JOCTET* profile = nullptr;
    unsigned length = 0;
    jpeg_read_icc_profile(&jpeg_, &profile, &length);
    const std::unique_ptr<JOCTET, decltype(&std::free)> owner(profile, std::free);
    return RowConverter({.colours = jpeg_.num_components,
                         .bands = jpeg_.output_components,
                         .inverted = jpeg_.num_components == 4 && jpeg_.saw_Adobe_marker != 0},
                        length > 0 ? std::string(reinterpret_cast<const char*>(profile), length)
                                   : otherwise.profile(jpeg_.num_components == 1));
  }

  /// Of the stored rows from `first` to `end`, into the upright picture.
  template <class OnRows>
  void read_rows(int first, int end, int turn, const RowConverter& convert, Image& image,
                 OnRows on_rows) {
    const bool direct = jpeg_.num_components == 3;
    std::vector<u8> samples(static_cast<std::size_t>(size().width) * 4);
    Image strip({size().width, kTallestBlock});
    jpeg_start_decompress(&jpeg_);
    if (first > 0) jpeg_skip_scanlines(&jpeg_, static_cast<JDIMENSION>(first));
    for (int top = first; top < end; top += kTallestBlock) {
      View<const Rgba> filled = std::as_const(strip).view();
      filled.height = std::min(kTallestBlock, end - top);
      for (int y = 0; y < filled.height; ++y) {
        const std::span<Rgba> pixels = turns(turn) ? strip.row(y) : image.row(top + y);
        JSAMPROW row = direct ? reinterpret_cast<u8*>(pixels.data()) : samples.data();
        jpeg_read_scanlines(&jpeg_, &row, 1);
        if (!direct) convert(row, pixels);
      }
      if (turns(turn)) put_upright(filled, top, turn, image.view());
      on_rows(filled.height);
    }
  }

 private:
  /// The setting at which libjpeg would quantise brightness about as coarsely.
  [[nodiscard]] int quality() const {
    constexpr double kSumAt50 = 3688;  // Of the standard's table.
    const int number = jpeg_.comp_info[0].quant_tbl_no;
    const JQUANT_TBL* const table =
        number >= 0 && number < NUM_QUANT_TBLS ? jpeg_.quant_tbl_ptrs[number] : nullptr;
    if (table == nullptr) return 0;
    const double percent =
        100 * std::accumulate(std::begin(table->quantval), std::end(table->quantval), 0.) /
        kSumAt50;
    if (percent < 2) return 100;
    return std::clamp(
        static_cast<int>(std::lround(percent > 100 ? 5000 / percent : 100 - (percent / 2))), 1,
        100);
  }

  struct Decompressor : jpeg_decompress_struct {
    Decompressor() : jpeg_decompress_struct{} {}
    Decompressor(const Decompressor&) = delete;
    Decompressor& operator=(const Decompressor&) = delete;
    ~Decompressor() { jpeg_destroy_decompress(this); }
  };

  Source source_;
  jpeg_error_mgr errors_{};
  Decompressor jpeg_;
};

/// Threads share the rows. Each must skip those above its band, at some three fifths of the cost of
/// decoding them, so each band is two fifths as high as the one before.
int band_top(int band, int bands, int height) {
  const double part = (1 - std::pow(0.4, band)) / (1 - std::pow(0.4, bands));
  return band == bands ? height : static_cast<int>(part * height) / kTallestBlock * kTallestBlock;
}

}  // namespace

Decoded decode_jpeg(const InputFile& file, Progress& progress) {
  JpegReader header(file, progress);
  const Size size = header.size();
  admit(size, 8, progress);
  const Metadata metadata(file);
  const int orientation = metadata.orientation();
  const RowConverter convert = header.converter(metadata);
  const bool one_scan = header.skips();
  const bool shared = one_scan && size.area() > 1'000'000;
  const int bands = shared ? std::min(tbb::this_task_arena::max_concurrency(), 3) : 1;

  Decoded decoded = convert.start(upright_size(size, orientation), progress);
  FileTraits& traits = decoded.traits;
  traits.metadata = metadata;
  header.describe(traits);
  if (transposes(orientation)) traits.transpose();
  std::atomic<int> rows = 0;
  std::atomic<bool> cut_short = false;
  tbb::parallel_for(0, bands, [&](int band) {
    JpegReader reader(file, progress);
    reader.read_rows(band_top(band, bands, size.height), band_top(band + 1, bands, size.height),
                     orientation, convert, decoded.image, [&](int more) {
                       progress.report(one_scan ? rows += more : size.height, size.height);
                     });
    if (reader.cut_short()) cut_short = true;
    if (band < bands - 1) return;
    if (std::string extra = reader.extra(metadata); !extra.empty()) {
      traits.extras.push_back(std::move(extra));
    }
  });
  traits.cut_short = cut_short;
  return decoded;
}

}  // namespace gridlens

// HEIC, and collections of AVIF pictures, through libheif.
#include "app/io/codecs/heif.hpp"

#include <libheif/heif.h>

#include "app/io/decoding/row_converter.hpp"
#include "gpu/core/support/owned.hpp"

namespace gridlens {
namespace {

class HeifReader {
 public:
  explicit HeifReader(const InputFile& file) : bytes_(file.all()) {
    [[maybe_unused]] static const heif_error started = heif_init(nullptr);
    require(heif_context_read_from_memory_without_copy(context_.get(), bytes_.data(), bytes_.size(),
                                                       nullptr));
  }

  [[nodiscard]] int pictures() const {
    return heif_context_get_number_of_top_level_images(context_.get());
  }

  Decoded read(Progress& progress) {
    open_picture(progress.layer);
    const heif_image_handle* const picture = picture_.get();
    const int bits = heif_image_handle_get_luma_bits_per_pixel(picture);
    const bool deep = bits > 8 && bits <= 16;
    admit(checked_size(heif_image_handle_get_width(picture), heif_image_handle_get_height(picture)),
          deep ? 16 : 8, progress);
    progress.report(0, 1);

    const bool alpha = heif_image_handle_has_alpha_channel(picture) != 0;
    const std::array chromas{heif_chroma_interleaved_RGB, heif_chroma_interleaved_RGBA,
                             heif_chroma_interleaved_RRGGBB_LE,
                             heif_chroma_interleaved_RRGGBBAA_LE};
    heif_image* made = nullptr;
    require(heif_decode_image(picture, &made, heif_colorspace_RGB,
                              chromas[(deep ? 2U : 0U) + (alpha ? 1U : 0U)], nullptr));
    const Owned<heif_image, heif_image_release> stored(made);
    const Size size = checked_size(heif_image_get_width(made, heif_channel_interleaved),
                                   heif_image_get_height(made, heif_channel_interleaved));
    int pitch = 0;
    u8* const samples = heif_image_get_plane(made, heif_channel_interleaved, &pitch);
    if (deep) {
      fill_16_bits(
          {reinterpret_cast<u16*>(samples), static_cast<std::size_t>(i64{pitch} / 2 * size.height)},
          bits);
    }

    RowLayout layout =
        RowLayout::plain(deep ? SampleType::kShort : SampleType::kByte, alpha ? 4 : 3);
    layout.premultiplied = heif_image_handle_is_premultiplied_alpha(picture) != 0;
    Decoded decoded =
        RowConverter(layout).convert_all(samples, size, static_cast<std::size_t>(pitch), progress);
    decoded.layers = pictures();
    decoded.traits.grey = heif_image_handle_get_chroma_bits_per_pixel(picture) <= 0;
    tag_heif(decoded, profile(), colour_tag());
    decoded.traits.metadata = Metadata(metadata_block("Exif"), metadata_block("mime"));
    decoded.traits.resolution = decoded.traits.metadata.resolution();
    decoded.traits.extras = extras();
    return decoded;
  }

 private:
  void require(const heif_error& error) const {
    constexpr u32 kFirstWithGainMaps = 0x01120000;  // 1.18
    if (error.code == heif_error_Ok) return;
    if (error.subcode == heif_suberror_End_of_data) throw Error(kCutShort);
    if (has_brand(bytes_, "tmap") && heif_get_version_number() < kFirstWithGainMaps) {
      throw Error(
          fmt::format("libheif {} is too old for it: a recent phone's gain map needs 1.18 or later",
                      heif_get_version()));
    }
    const bool no_decoder =
        error.subcode == heif_suberror_Unsupported_codec ||
        std::string_view(error.message).find("plugin") != std::string_view::npos;
    throw Error(no_decoder
                    ? "libheif has no decoder for it; that of HEIC is in the package "
                      "libheif-plugin-libde265"
                    : fmt::format("the HEIF data is damaged, cut short or of a rare kind ({})",
                                  error.message));
  }

  /// The primary picture is the first layer.
  void open_picture(int layer) {
    heif_item_id primary = 0;
    require(heif_context_get_primary_image_ID(context_.get(), &primary));
    std::vector<heif_item_id> items(static_cast<std::size_t>(pictures()));
    heif_context_get_list_of_top_level_image_IDs(context_.get(), items.data(), pictures());
    std::erase(items, primary);
    items.insert(items.begin(), primary);
    heif_image_handle* opened = nullptr;
    require(heif_context_get_image_handle(
        context_.get(), items[std::min(static_cast<std::size_t>(layer), items.size() - 1)],
        &opened));
    picture_.reset(opened);
  }

  static void fill_16_bits(std::span<u16> samples, int bits) {
    const u32 most = (1U << bits) - 1;
    for (u16& sample : samples) {
      sample = static_cast<u16>(((std::min<u32>(sample, most) * 65535) + (most / 2)) / most);
    }
  }

  [[nodiscard]] std::string profile() const {
    std::string bytes(heif_image_handle_get_raw_color_profile_size(picture_.get()), '\0');
    if (!bytes.empty()) {
      require(heif_image_handle_get_raw_color_profile(picture_.get(), bytes.data()));
    }
    return bytes;
  }

  [[nodiscard]] ColourTag colour_tag() const {
    heif_color_profile_nclx* stated = nullptr;
    heif_image_handle_get_nclx_color_profile(picture_.get(), &stated);
    const Owned<heif_color_profile_nclx, heif_nclx_color_profile_free> nclx(stated);
    return nclx ? ColourTag{nclx->color_primaries, nclx->transfer_characteristics} : ColourTag{};
  }

  [[nodiscard]] std::string metadata_block(const char* type) const {
    heif_item_id item = 0;
    if (heif_image_handle_get_list_of_metadata_block_IDs(picture_.get(), type, &item, 1) < 1) {
      return {};
    }
    std::string bytes(heif_image_handle_get_metadata_size(picture_.get(), item), '\0');
    return heif_image_handle_get_metadata(picture_.get(), item, bytes.data()).code == heif_error_Ok
               ? bytes
               : "";
  }

  [[nodiscard]] std::vector<std::string> extras() const {
    constexpr int kOthers =
        LIBHEIF_AUX_IMAGE_FILTER_OMIT_ALPHA | LIBHEIF_AUX_IMAGE_FILTER_OMIT_DEPTH;
    std::vector<std::string> names;
    if (heif_image_handle_has_depth_image(picture_.get()) != 0) names.emplace_back("a depth map");
    if (has_brand(bytes_, "tmap") ||
        heif_image_handle_get_number_of_auxiliary_images(picture_.get(), kOthers) > 0) {
      names.emplace_back("a gain map or a mask");
    }
    if (has_brand(bytes_, "msf1")) names.emplace_back("a sequence of frames");
    return names;
  }

  std::string bytes_;
  Owned<heif_context, heif_context_free> context_{heif_context_alloc()};
  Owned<heif_image_handle, heif_image_handle_release> picture_;
};

}  // namespace

bool has_brand(std::string_view start, std::string_view brand) {
  const std::string_view box = start.substr(0, big_endian(start, 0, 4));
  for (std::size_t at = 8; at < box.size(); at += 4) {
    if (box.substr(at, 4) == brand) return true;
  }
  return false;
}

void tag_heif(Decoded& decoded, std::string_view profile, ColourTag tag) {
  FileTraits& traits = decoded.traits;
  // A picture with no chroma may still have a profile for three channels.
  if (traits.grey && ColourSpace::of(profile, false)) traits.grey = false;
  if (!tag.hdr()) decoded.tag(profile);
  if (!traits.colour_space) decoded.tag(tag.apply_to(decoded.image, traits.grey));
}

bool is_plain_avif(const InputFile& file) {
  const std::string start = file.first(256);
  if (has_brand(start, "avis")) return true;
  try {
    return has_brand(start, "avif") && HeifReader(file).pictures() <= 1;
  } catch (const Error&) {
    return true;  // libavif reads much that libheif does not, and else gives the cause.
  }
}

Decoded decode_heif(const InputFile& file, Progress& progress) {
  return HeifReader(file).read(progress);
}

}  // namespace gridlens

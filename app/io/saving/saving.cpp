#include "app/io/saving/saving.hpp"

#include <fmt/format.h>

#include "app/io/colour/primaries.hpp"
#include "app/io/saving/fitting.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

bool keeps_integers(const SavedFormat& format, const SaveOptions& options) {
  return options.traits.integers && format.is(".tif");
}

Encoding encoding_for(const SavedFormat& format, const SaveOptions& options) {
  constexpr int kLeastWithFullChroma = 90;
  const FileTraits& traits = options.traits;
  Encoding encoding;
  encoding.quality = options.quality_in(format);
  if (encoding.quality < kLeastWithFullChroma) encoding.chroma_step = {2, 2};
  if (traits.jpeg_quality > 0) encoding.chroma_step = traits.chroma_step;
  encoding.keeps_location = options.metadata == KeptMetadata::kAll;
  encoding.matte = traits.matte;
  if (options.metadata != KeptMetadata::kNone) {
    encoding.metadata = traits.metadata;
    encoding.resolution = traits.resolution;
    encoding.png_texts = traits.png_texts + (encoding.keeps_location ? traits.png_places : "");
    encoding.exr_header = traits.exr_header;
  }
  return encoding;
}

/// Makes a picture fit a format, step by step, and encodes it.
class Fitting {
 public:
  Fitting(const Image& image, const SavedFormat& format, const SaveOptions& options)
      : image_(&image),
        format_(&format),
        options_(&options),
        encoding_(encoding_for(format, options)),
        integers_(keeps_integers(format, options) && image.deep()),
        floats_(format.depth_for(options.depth) == 32 && !integers_),
        converts_(floats_ || options.srgb || !format.has(SavedFormat::kTags)) {}

  EncodedImage encode(bool transparent, Progress& progress) {
    fit_size();
    fit_colours();
    const bool alpha = transparent && format_->has(SavedFormat::kAlpha);
    if (transparent && !alpha) flatten();
    const bool grey = format_->has(SavedFormat::kGrey) && (traits().grey || format_->is(".pgm")) &&
                      is_grey(*image_);
    if (format_->is(".pgm") && !grey) {
      throw Error("PGM holds only grey: turn the picture grey, or use .ppm");
    }
    if (encoding_.matte && (transparent || encoding_.matte->size() != image_->size())) {
      encoding_.matte = nullptr;
    }
    update_tags(grey);

    if (format_->is(".jpg") && !grey) return encode(Raster(image_->view()), progress);
    const int channels = (grey ? 1 : 3) + (alpha ? 1 : 0);
    Raster raster =
        integers_
            ? Raster(*image_, channels, traits().integers.value_or(WideIntegers{}),
                     options_->rounding)
            : Raster(*image_, channels, format_->depth_for(options_->depth), options_->rounding);
    changed_ = {};
    if (options_->release_image) options_->release_image();
    return encode(std::move(raster), progress);
  }

 private:
  EncodedImage encode(Raster raster, Progress& progress) {
    std::string bytes = format_->encode(raster, encoding_, progress);
    return {std::move(bytes), std::move(encoding_.left_out)};
  }

  [[nodiscard]] const FileTraits& traits() const { return options_->traits; }
  /// The file's, unless that is sRGB.
  [[nodiscard]] const ColourSpace* kept_colours() const {
    return converts_ ? nullptr : traits().own_colours();
  }
  void become(Image next) { image_ = &(changed_ = std::move(next)); }

  void fit_size() {
    // Programs heed two resolutions only in a TIFF.
    if (traits().pixel_height != 1 && !(format_->is(".tif") && encoding_.resolution)) {
      become(with_square_pixels(*image_, traits().pixel_height));
      if (auto& dpi = encoding_.resolution) {
        dpi->across = dpi->down = std::max(dpi->across, dpi->down);
      }
    }
    if (const int most = format_->most_side; std::max(image_->width(), image_->height()) > most) {
      throw Error(fmt::format("{} holds at most {},{:03} pixels a side", format_->name, most / 1000,
                              most % 1000));
    }
  }

  void fit_colours() {
    const ColourSpace* const own = traits().own_colours();
    if (own != nullptr && converts_) {
      become(floats_ ? own->in_light(*image_) : own->in_srgb(*image_));
    }
  }

  void flatten() {
    const ColourSpace* const kept = kept_colours();
    become(flattened(
        *image_, kept != nullptr ? kept->from_srgb(options_->background) : options_->background));
  }

  void update_tags(bool grey) {
    if (!format_->has(SavedFormat::kTags)) return;
    if (floats_) encoding_.profile = make_profile({}, 1, grey);
    if (traits().colour_space && !converts_) {
      encoding_.profile = traits().colour_space->profile(grey);
    }
    const SavedPicture saved{image_->size(), encoding_.resolution,
                             kept_colours() == nullptr && !floats_, encoding_.keeps_location,
                             traits().regions_moved};
    encoding_.metadata = options_->mark.empty() ? encoding_.metadata.for_saved(saved)
                                                : Metadata::marked(options_->mark);
  }

  const Image* image_;  ///< The one that was given, or `changed_`.
  Image changed_;
  const SavedFormat* format_;
  const SaveOptions* options_;
  Encoding encoding_;
  bool integers_;  ///< The source's wide ones are written.
  bool floats_;
  bool converts_;  ///< To sRGB, or to its linear form.
};

void add_lost_metadata(const SavedFormat& format, const SaveOptions& options,
                       std::vector<std::string>& names) {
  const FileTraits& traits = options.traits;
  const bool keeps_location = options.metadata == KeptMetadata::kAll;
  const Metadata kept =
      traits.metadata.for_saved({{}, {}, true, keeps_location, traits.regions_moved});
  if (format.has(SavedFormat::kTags)) {
    if (!keeps_location && traits.has_location()) names.emplace_back(kLocation);
    if (kept.has_comment() && !format.is(".jpg")) names.emplace_back("the comment");
    std::ranges::copy(kept.losses(), std::back_inserter(names));
    if (kept.has_iptc() && (format.is(".webp") || format.is(".avif"))) names.emplace_back("IPTC");
  } else if (!kept.empty() || traits.has_location()) {
    names.emplace_back("the metadata");
  }
  if (traits.resolution && !format.has(SavedFormat::kResolution)) {
    names.emplace_back("the resolution");
  }
  if (!traits.png_texts.empty() && !format.is(".png")) names.emplace_back("the PNG's texts");
}

}  // namespace

int SaveOptions::quality_in(const SavedFormat& format) const {
  constexpr int kUsualJpeg = 95;
  constexpr int kUsualAvif = 80;
  if (!format.has(SavedFormat::kQuality)) return 0;
  if (format.is(".jpg")) {
    return quality.value_or(traits.jpeg_quality > 0 ? traits.jpeg_quality : kUsualJpeg);
  }
  if (format.is(".avif")) return quality.value_or(traits.lossless_avif ? 100 : kUsualAvif);
  return quality.value_or(0);
}

bool can_save_as(const fs::path& path, std::optional<int> depth) {
  const SavedFormat* const format = saved_format(extension_of(path));
  return format != nullptr && (!depth || format->holds(*depth));
}

const SavedFormat& require_save_format(const fs::path& path, std::optional<int> depth) {
  if (can_save_as(path, depth)) return *saved_format(extension_of(path));
  std::vector<const char*> endings;
  for (const SavedFormat& format : kSavedFormats) {
    if (!depth || format.holds(*depth)) endings.push_back(format.ending);
  }
  throw UsageError(fmt::format("cannot save '{}'{}: the name must end in one of {}", path.string(),
                               depth ? fmt::format(" at {} bits", *depth) : "",
                               fmt::join(endings, ", ")));
}

std::vector<std::string> left_out(const SavedFormat& format, bool transparent,
                                  const SaveOptions& options) {
  const FileTraits& traits = options.traits;
  std::vector<std::string> names;
  if ((transparent && !format.has(SavedFormat::kAlpha)) || (traits.matte && !format.is(".exr"))) {
    names.emplace_back("the transparency");
  }
  const int depth = format.depth_for(options.depth);
  const int bits = format.is(".avif") && depth == 16 ? kDeepAvifBits : depth;
  if (traits.integers && !keeps_integers(format, options) && depth < 32) {
    names.push_back(fmt::format("integers that are negative or past {} bits", bits));
  } else if (bits < options.depth) {
    if (options.depth == 32) names.emplace_back("any values past white");
    names.push_back(fmt::format("the precision past {} bits", bits));
  }
  if (traits.own_colours() != nullptr && !format.has(SavedFormat::kTags) && depth < 32 &&
      !options.srgb) {
    names.emplace_back("the colour space (it is converted to sRGB)");
  }
  if (options.metadata != KeptMetadata::kNone) add_lost_metadata(format, options, names);
  names.insert(names.end(), traits.extras.begin(), traits.extras.end());
  return names;
}

EncodedImage encode_image(const Image& image, const SavedFormat& format, const SaveOptions& options,
                          Progress& progress) {
  const bool transparent = !describe(image).opaque;
  EncodedImage encoded;
  if (format.encode != nullptr) {
    encoded = Fitting(image, format, options).encode(transparent, progress);
  } else if (!options.blocks.empty()) {
    encoded.bytes = to_dds(image.size(), options.blocks);
  } else {
    throw Error("only a filtered picture can be saved as BC1");
  }
  const std::vector<std::string> foreseen = left_out(format, transparent, options);
  encoded.left_out.insert(encoded.left_out.begin(), foreseen.begin(), foreseen.end());
  return encoded;
}

std::vector<std::string> save_image(const Image& image, const fs::path& path,
                                    const SaveOptions& options, Progress& progress) {
  const SavedFormat* format = &require_save_format(path);
  if (extension_of(path) == ".pnm" && options.traits.grey && describe(image).opaque &&
      is_grey(image)) {
    format = saved_format(".pgm");
  }
  return naming("save", path, [&] {
    EncodedImage encoded = encode_image(image, *format, options, progress);
    write_file(path, encoded.bytes);
    return std::move(encoded.left_out);
  });
}

std::vector<std::string> save_image(const Image& image, const fs::path& path,
                                    const SaveOptions& options) {
  Progress unwatched;
  return save_image(image, path, options, unwatched);
}

std::string listed(std::span<const std::string> names) {
  if (names.size() < 2) return names.empty() ? "" : names.front();
  return fmt::format("{} and {}", fmt::join(names.first(names.size() - 1), ", "), names.back());
}

}  // namespace gridlens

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
  encoding.subsampled =
      traits.jpeg_quality > 0 ? traits.subsampled : encoding.quality < kLeastWithFullChroma;
  encoding.matte = traits.matte;
  if (options.metadata != KeptMetadata::kNone) {
    encoding.metadata = traits.metadata;
    encoding.resolution = traits.resolution;
    encoding.png_texts = traits.png_texts;
  }
  return encoding;
}

EncodedImage encode_samples(const Image& result, const SavedFormat& format, bool transparent,
                            const SaveOptions& options, Progress& progress) {
  const FileTraits& traits = options.traits;
  Encoding encoding = encoding_for(format, options);
  Image changed;
  const Image* image = &result;
  const auto become = [&](Image next) { image = &(changed = std::move(next)); };

  // Programs heed two resolutions only in a TIFF.
  if (traits.pixel_height != 1 && !(format.is(".tif") && encoding.resolution)) {
    become(with_square_pixels(*image, traits.pixel_height));
    if (auto& dpi = encoding.resolution) dpi->across = dpi->down = std::max(dpi->across, dpi->down);
  }
  if (std::max(image->width(), image->height()) > format.most_side) {
    throw Error(fmt::format("{} holds at most {},{:03} pixels a side", format.name,
                            format.most_side / 1000, format.most_side % 1000));
  }
  if (encoding.matte && (transparent || encoding.matte->size() != image->size()))
    encoding.matte = nullptr;

  const bool integers = keeps_integers(format, options) && image->deep();
  const int depth = format.depth_for(options.depth);
  const bool floats = depth == 32 && !integers;
  const bool converts = floats || options.srgb || !format.has(SavedFormat::kTags);
  const ColourSpace* const own = traits.own_colours();
  if (own != nullptr && converts) become(floats ? own->in_light(*image) : own->in_srgb(*image));
  const bool srgb = own == nullptr || converts;

  const bool alpha = transparent && format.has(SavedFormat::kAlpha);
  if (transparent && !alpha)
    become(flattened(*image, srgb ? options.background : own->from_srgb(options.background)));

  const bool grey =
      format.has(SavedFormat::kGrey) && (traits.grey || format.is(".pgm")) && is_grey(*image);
  if (format.is(".pgm") && !grey)
    throw Error("PGM holds only grey: turn the picture grey, or use .ppm");

  if (floats) encoding.profile = make_profile({}, 1, grey);
  if (traits.colour_space && !converts) encoding.profile = traits.colour_space->profile(grey);
  if (format.has(SavedFormat::kTags) && options.metadata != KeptMetadata::kNone) {
    encoding.metadata =
        encoding.metadata.for_saved({image->size(), encoding.resolution, srgb && !floats,
                                     options.metadata == KeptMetadata::kAll});
  }
  if (!options.mark.empty()) encoding.metadata = Metadata::marked(options.mark);

  const int channels = (grey ? 1 : 3) + (alpha ? 1 : 0);
  Raster raster = integers && traits.integers
                      ? Raster(*image, channels, *traits.integers, options.rounding)
                      : Raster(*image, channels, depth, options.rounding);
  changed = {};
  std::string bytes = format.encode(raster, encoding, progress);
  return {std::move(bytes), std::move(encoding.left_out)};
}

void add_lost_metadata(const SavedFormat& format, const SaveOptions& options,
                       std::vector<std::string>& names) {
  const Metadata& metadata = options.traits.metadata;
  if (!format.has(SavedFormat::kTags)) {
    if (!metadata.for_saved({{}, {}, true, true}).empty()) names.emplace_back("the metadata");
  } else if (options.metadata == KeptMetadata::kAllButLocation && metadata.has_location()) {
    names.emplace_back(kLocation);
  }
  if (options.traits.resolution && !format.has(SavedFormat::kResolution))
    names.emplace_back("the resolution");
  if (!options.traits.png_texts.empty() && !format.is(".png"))
    names.emplace_back("the PNG's texts");
}

}  // namespace

int SaveOptions::quality_in(const SavedFormat& format) const {
  constexpr int kUsualJpeg = 95;
  constexpr int kUsualAvif = 80;
  if (!format.has(SavedFormat::kQuality)) return 0;
  if (format.is(".jpg"))
    return quality.value_or(traits.jpeg_quality > 0 ? traits.jpeg_quality : kUsualJpeg);
  return quality.value_or(format.is(".avif") ? kUsualAvif : 0);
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
    encoded = encode_samples(image, format, transparent, options, progress);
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
      is_grey(image))
    format = saved_format(".pgm");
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

#include "app/io/pictures.hpp"

#include <algorithm>

#include "app/io/decoding/readers.hpp"
#include "app/io/pipes.hpp"
#include "app/io/samples/samples.hpp"
#include "app/io/scaling.hpp"

namespace gridlens {
namespace {

bool has_light_where_clear(const Image& image) {
  constexpr float kVisible = 1e-3F;
  for (int y = 0; y < image.height(); ++y) {
    const auto glows = [](Colour c) {
      return c[3] <= 0 && std::max({c[0], c[1], c[2]}) > kVisible;
    };
    if (std::any_of(image.floats().row(y), image.floats().row(y) + image.width(), glows)) {
      return true;
    }
  }
  return false;
}

/// Lays the picture over black, and returns its alpha as a grey picture.
Image take_matte(Image& image) {
  Image matte(image.size());
  matte.deepen(Samples::kLight);
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      Colour& c = image.floats()(x, y);
      matte.floats()(x, y) = with_alpha_of(alpha_of(c), all(1));
      c = with_alpha_of(c[3] > 0 && c[3] < 1 ? c * c[3] : c, all(1));
    }
  }
  round_to_bytes(image);
  round_to_bytes(matte);
  return matte;
}

/// Floats become linear sRGB, with all their light in sight.
void settle_light(Decoded& decoded) {
  if (const auto space = std::exchange(decoded.traits.colour_space, nullptr)) {
    space->convert_to_light(decoded.image);
  }
  if (decoded.premultiplied && has_light_where_clear(decoded.image)) {
    decoded.traits.matte = std::make_shared<const Image>(take_matte(decoded.image));
  }
}

/// `known` is the file's metadata, if another of its layers has been opened.
Picture decode(const std::string& name, const std::shared_ptr<const InputFile>& file,
               Progress& progress, const Metadata* known = nullptr) {
  const Reader& reader = reader_of(*file);
  Decoded decoded = reader.decode(*file, progress);
  if (decoded.image.samples() == Samples::kLight) settle_light(decoded);
  FileTraits& traits = decoded.traits;
  if (reader.metadata_is_unread && !progress.for_thumbnail()) {
    traits.metadata = known != nullptr ? *known : Metadata(*file);
    if (!traits.resolution) traits.resolution = traits.metadata.resolution();
  }
  std::vector<int>& delays = decoded.delays_ms;
  // As browsers do: files say 0 or 10 ms where they mean nothing by it.
  std::ranges::replace_if(delays, [](int ms) { return ms <= 10; }, 100);
  const bool timed = std::ssize(delays) == decoded.layers;
  return {name,
          std::make_shared<Image>(std::move(decoded.image)),
          reader.format,
          decoded.depth,
          decoded.layers,
          {},
          std::min(progress.layer, decoded.layers - 1),
          timed ? std::make_shared<const std::vector<int>>(std::move(delays)) : nullptr,
          decoded.layers > 1 ? file : nullptr,
          std::make_shared<const FileTraits>(std::move(traits))};
}

Picture paint(const std::string& name, int layer) {
  const Sample& sample = find_sample(name);
  Picture picture;
  picture.name = name;
  picture.format = "sample";
  if (sample.animate == nullptr) {
    picture.image = std::make_shared<Image>(sample.paint(sample.size));
    picture.depth = picture.image->deep() ? 32 : 8;
    return picture;
  }
  picture.layers = Sample::kFrames;
  picture.layer = std::min(layer, Sample::kFrames - 1);
  picture.delays_ms = std::make_shared<const std::vector<int>>(Sample::kFrames, Sample::kDelayMs);
  picture.image = std::make_shared<Image>(
      sample.animate(sample.size, static_cast<float>(picture.layer) / Sample::kFrames));
  return picture;
}

}  // namespace

Picture load_picture(const std::string& name, Progress& progress) {
  return naming("open", name, [&] {
    if (is_sample(name)) return paint(name, progress.layer);
    if (is_piped(name)) return decode(name, read_piped(name, progress), progress);
    const auto file = std::make_shared<const InputFile>(name);
    Picture picture = decode(name, file, progress);
    picture.stamp = file->stamp();
    return picture;
  });
}

Picture load_layer(const Picture& picture, int layer, Progress& progress) {
  progress.layer = layer;
  Picture other = naming("open", picture.name, [&] {
    return picture.file ? decode(picture.name, picture.file, progress, &picture.traits->metadata)
                        : paint(picture.name, layer);
  });
  other.stamp = picture.stamp;
  return other;
}

Picture load_picture(const std::string& name) {
  Progress unwatched;
  return load_picture(name, unwatched);
}

Picture decode_picture(const std::string& name, std::string_view bytes, Progress& progress) {
  return naming("open", name, [&] {
    return decode(name, std::make_shared<const InputFile>(Descriptor::holding(bytes)), progress);
  });
}

bool begins_as_picture(const std::filesystem::path& path) {
  try {
    return has_picture_signature(InputFile(path).first(32));
  } catch (const Error&) {
    return false;
  }
}

bool looks_like_picture(const std::filesystem::path& path) {
  const std::string ending = extension_of(path);
  const bool usual =
      ending.size() > 1 && ending.size() <= 5 && std::isalpha(static_cast<u8>(ending[1])) != 0;
  return is_picture_ending(ending) || (!usual && begins_as_picture(path));
}

Image take_image(Picture& picture) {
  const std::shared_ptr<const Image> image = std::move(picture.image);
  return image.use_count() == 1 ? std::move(const_cast<Image&>(*image)) : image->clone();
}

Picture resized(Picture picture, std::optional<Size> size) {
  if (!size || *size == picture.image->size()) return picture;
  const auto scaled = [&](const Image& image) {
    return naming("resize", picture.name,
                  [&] { return std::make_shared<Image>(scale_to_cover(image, *size)); });
  };
  picture.image = scaled(*picture.image);
  FileTraits traits = *picture.traits;
  traits.regions_moved = true;
  if (traits.matte) traits.matte = scaled(*traits.matte);
  picture.traits = std::make_shared<const FileTraits>(std::move(traits));
  return picture;
}

}  // namespace gridlens

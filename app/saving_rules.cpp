#include "app/saving_rules.hpp"

#include "app/backends.hpp"
#include "app/io/folders.hpp"
#include "app/io/saving/animation.hpp"
#include "gpu/filters/bc1/bc1.hpp"

namespace gridlens {

namespace fs = std::filesystem;

Settings for_saving(Settings settings, const SavedFormat& format) {
  if (format.is(".dds") && !settings.steps.end_in_codec()) {
    settings.steps.append(filter_of<filters::bc1::Values>().step());
  }
  return settings;
}

Picture source_for(Picture picture, const SavedFormat& format) {
  if (const ColourSpace* const own = picture.traits->own_colours();
      own != nullptr && format.is(".dds")) {
    picture.image = std::make_shared<Image>(own->in_srgb(*picture.image));
  }
  return picture;
}

SaveOptions save_options(const Picture& picture, const Settings& settings, const fs::path& path) {
  SaveOptions options{.depth = settings.own ? 8 : picture.saved_depth(),
                      .rounding = settings.rounding,
                      .traits = *picture.traits};
  const auto [size, placement] = settings.steps.geometry(picture.image->size());
  const Point end = placement.to_source({1. * size.width, 1. * size.height});
  const bool cropped =
      end.x + 0.5 < picture.image->width() || end.y + 0.5 < picture.image->height();
  if (placement.transposed) options.traits.transpose();
  if (placement.transposed || cropped || placement.shift != Placement().shift) {
    options.traits.regions_moved = true;
  }
  if (settings.own) options.traits.integers.reset();
  if (is_same_file(picture.name, path)) options.metadata = KeptMetadata::kAll;
  return options;
}

void filter_matte(FileTraits& traits, const Settings& settings) {
  if (!traits.matte) return;
  Settings geometry = settings.tuned();
  geometry.steps.edit_each([](Step& step) {
    step.on = (step.filter->kind == Filter::Kind::kStencil && !step.filter->keeps_alpha) ||
              step.filter->kind == Filter::Kind::kGeometry;
  });
  geometry.precision = Precision::kAuto;
  traits.matte = std::make_shared<const Image>(
      Filterer(BackendChoice::kCpu).filter(traits.matte, geometry).product.image);
}

std::string why_irreplaceable(const Picture& picture, const fs::path& path) {
  if (!is_same_file(picture.name, path)) return {};
  std::vector<std::string> more = picture.traits->extras;
  if (picture.layers > 1) more.insert(more.begin(), fmt::format("{} layers", picture.layers));
  if (picture.traits->matte && extension_of(path) != ".exr") {
    more.emplace_back("light where its alpha is 0");
  }
  if (const SavedFormat* const format = saved_format(extension_of(path))) {
    if (picture.saved_depth() == 32 && !format->holds(32)) {
      more.emplace_back("a high dynamic range");
    }
    if (!format->has(SavedFormat::kAlpha) && !describe(*picture.image).opaque) {
      more.emplace_back("transparency");
    }
  }
  return more.empty() ? "" : fmt::format("it has {}, which a result would not hold", listed(more));
}

void require_replaceable(const fs::path& path, const std::vector<std::string>& inputs,
                         bool overwrite) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored) || fs::is_empty(path, ignored)) return;
  const std::vector<std::string> pictures = with_folders_opened(inputs);
  const auto input = std::ranges::find_if(
      pictures, [&](const std::string& name) { return is_same_file(name, path); });
  naming("save over", path, [&] {
    if (input != pictures.end()) {
      if (!overwrite) throw Error("it is an input; --overwrite replaces it");
      if (const std::string why = why_irreplaceable(load_picture(*input), path); !why.empty()) {
        throw Error(why);
      }
    } else if (!overwrite && Metadata(InputFile(path)).mark().empty() &&
               !is_marked_gif(InputFile(path))) {
      throw Error(
          "it is not marked as a screenshot, a figure or a map of gridlens's; --overwrite replaces "
          "it");
    }
  });
}

}  // namespace gridlens

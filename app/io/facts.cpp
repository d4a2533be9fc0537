#include "app/io/facts.hpp"

#include <fmt/chrono.h>
#include <glib.h>
#include <sys/stat.h>

#include <map>
#include <mutex>

#include "app/io/folders.hpp"
#include "gpu/core/support/glib_text.hpp"

namespace gridlens {
namespace {

/// In the form of Capture::date; empty if there is no such file.
std::string written_at(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  return fmt::format("{:%Y-%m-%d %H:%M:%S}", fmt::localtime(status.st_mtime));
}

std::string colours_of(const Picture& picture) {
  const auto& space = picture.traits->colour_space;
  if (picture.image->samples() == Samples::kLight) return "linear light, as sRGB";
  if (!space) return "taken as sRGB";
  if (space->is_srgb()) return "sRGB";
  const std::string name = space->name();
  return name.empty() ? "a profile with no name" : name;
}

std::string taken_or_written(const std::string& path) {
  try {
    const std::string taken = Metadata(InputFile(path)).capture().date;
    return taken.empty() ? written_at(path) : taken;
  } catch (const Error&) {
    return written_at(path);
  }
}

/// A file's tags are read once, until it changes.
std::string date_of(const std::string& path) {
  static std::mutex mutex;
  static std::map<std::string, std::pair<std::optional<Stamp>, std::string>> known;
  const std::scoped_lock lock(mutex);
  auto& [stamp, date] = known[path];
  if (const auto now = stamp_of(path); std::exchange(stamp, now) != now) {
    date = taken_or_written(path);
  }
  return date;
}

}  // namespace

std::vector<std::pair<const char*, std::string>> facts_of(const Picture& picture) {
  const FileTraits& traits = *picture.traits;
  const Size size = picture.image->size();
  const Capture capture = traits.metadata.capture();
  const GlibText format(g_ascii_strup(picture.format.c_str(), -1));
  const auto& stamp = picture.stamp;
  const auto& dpi = traits.resolution;
  std::error_code ignored;
  std::vector<std::pair<const char*, std::string>> facts{
      {"Size", fmt::format("{} × {}, {:.3g} megapixels", size.width, size.height,
                           static_cast<double>(size.area()) / 1e6)},
      {"Format",
       fmt::format("{}, {}-bit {}", format.get(), picture.depth, traits.grey ? "grey" : "colour")},
      {"Colour space", colours_of(picture)},
      {"Layers", picture.layers > 1 ? std::to_string(picture.layers) : ""},
      {"Resolution", dpi ? fmt::format("{:.0f} × {:.0f} dpi", dpi->across, dpi->down) : ""},
      {"Taken", capture.date},
      {"Camera", capture.camera},
      {"Lens", capture.lens},
      {"Exposure", capture.exposure},
      {"Location", traits.has_location() ? "recorded in the file" : ""},
      {"File size", stamp ? GlibText(g_format_size(static_cast<u64>(stamp->bytes))).get() : ""},
      {"Modified", stamp ? written_at(picture.name) : ""},
      {"Folder",
       stamp ? std::filesystem::canonical(folder_of(picture.name), ignored).string() : ""}};
  std::erase_if(facts, [](const auto& fact) { return fact.second.empty(); });
  return facts;
}

void sort_by_date(std::vector<std::string>& paths, const std::stop_token& stop) {
  std::multimap<std::string, std::string> by_date;  // Those of one date keep their order.
  for (const std::string& path : paths) {
    if (stop.stop_requested()) return;
    by_date.emplace(date_of(path), path);
  }
  std::ranges::transform(by_date, paths.begin(), [](const auto& entry) { return entry.second; });
}

}  // namespace gridlens

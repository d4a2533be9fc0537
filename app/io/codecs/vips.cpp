#include "app/io/codecs/vips.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <mutex>
#include <shared_mutex>

#include "app/io/decoding/row_converter.hpp"
#include "gpu/core/support/error.hpp"

namespace gridlens {
namespace {

using vips::VImage;

void start_vips() {
  static const bool started = [] {
    const auto ignore = [](const gchar*, GLogLevelFlags, const gchar*, gpointer) {};
    g_log_set_handler("VIPS", G_LOG_LEVEL_WARNING, ignore, nullptr);
    if (VIPS_INIT("gridlens") != 0) return false;
    vips_cache_set_max(0);  // The cache would keep pointers into our buffers.
    return true;
  }();
  if (!started) throw Error("libvips did not start");
}

/// The first line of libvips' log, without the name of the function that wrote it.
std::string_view first_cause(std::string_view log) {
  log = log.substr(0, log.find('\n'));
  const auto colon = log.find(": ");
  return colon == std::string_view::npos ? log : log.substr(colon + 2);
}

RowConverter converter_for(const VImage& image) {
  SampleType sample = SampleType::kByte;
  if (image.format() == VIPS_FORMAT_USHORT) sample = SampleType::kShort;
  if (image.format() == VIPS_FORMAT_FLOAT) sample = SampleType::kFloat;
  if (sample == SampleType::kByte && image.format() != VIPS_FORMAT_UCHAR) {
    throw Error("its samples are signed or wider than 16 bits, which is read only of TIFF");
  }
  RowLayout layout = RowLayout::plain(sample, image.bands());
  if (image.interpretation() == VIPS_INTERPRETATION_CMYK && image.bands() >= 4) layout.colours = 4;
  layout.alpha = layout.bands > layout.colours;
  if (image.get_typeof(VIPS_META_ICC_NAME) == 0) return RowConverter(layout);
  std::size_t length = 0;
  const void* const profile = image.get_blob(VIPS_META_ICC_NAME, &length);
  return RowConverter(layout, {static_cast<const char*>(profile), length});
}

}  // namespace

// All threads share one log of failures, so work that fails is done again alone to learn why.
void with_vips(std::string_view failure, const std::function<void()>& work) {
  static std::shared_mutex log;
  start_vips();
  try {
    const std::shared_lock among_others(log);
    work();
  } catch (const vips::VError&) {
    const std::scoped_lock alone(log);
    vips_error_clear();
    try {
      work();
    } catch (const vips::VError& error) {
      const std::string_view cause = first_cause(error.what());
      throw Error(cause.empty() ? std::string(failure) : fmt::format("{} ({})", failure, cause));
    }
  }
}

// It pulls the rows on this thread, because libvips' own threads can lose a decoder's error and
// pass a truncated file as whole.
Decoded read_rows(VImage source, int first_row, int height, Progress& progress) {
  constexpr int kStripRows = 64;
  if (source.coding() == VIPS_CODING_RAD) source = source.rad2float();
  const RowConverter convert = converter_for(source);
  Decoded decoded = convert.start({source.width(), height}, progress);
  Image& image = decoded.image;
  const std::unique_ptr<VipsRegion, decltype(&g_object_unref)> region(
      vips_region_new(source.get_image()), g_object_unref);
  for (int top = 0; top < height; top += kStripRows) {
    progress.report(top, height);
    const VipsRect strip{0, first_row + top, image.width(), std::min(kStripRows, height - top)};
    if (vips_region_prepare(region.get(), &strip) != 0) throw vips::VError();
    tbb::parallel_for(top, top + strip.height, [&](int y) {
      const VipsPel* const first = VIPS_REGION_ADDR(region, 0, first_row + y);
      std::vector<VipsPel> samples(
          first, first + VIPS_REGION_SIZEOF_LINE(region));  // Those are libvips' own.
      convert(samples.data(), image, y);
    });
  }
  return decoded;
}

}  // namespace gridlens

#include "app/io/codecs/stb.hpp"

#include <stb_image.h>

#include <cstring>
#include <utility>

namespace gridlens {
namespace {

struct Stream {
  /// stb_image fills a buffer of its own ahead of need, where only an empty read is a lack.
  int read(char* into, int wanted) {
    if (buffer == nullptr) buffer = into;
    const std::size_t got =
        progress->stop.stop_requested() ? 0 : take(into, static_cast<std::size_t>(wanted));
    cut_short |= std::cmp_less(got, into == buffer ? 1 : wanted);
    progress->fraction.store(1 - (static_cast<float>(body.size()) / length),
                             std::memory_order_relaxed);
    return static_cast<int>(got);
  }

  /// With no buffer, it skips them.
  std::size_t take(char* into, std::size_t wanted) {
    std::size_t got = 0;
    for (std::string_view* const part : {&header, &body}) {
      const std::size_t more = std::min(wanted - got, part->size());
      if (into != nullptr) part->copy(into + got, more);
      part->remove_prefix(more);
      got += more;
    }
    return got;
  }

  std::string_view header;
  std::string_view body;
  Progress* progress;
  float length = static_cast<float>(body.size() + 1);
  const char* buffer = nullptr;
  bool cut_short = false;
};

Stream& stream_at(void* context) { return *static_cast<Stream*>(context); }

}  // namespace

Image decode_with_stb(std::string_view header, std::string_view body, Progress& progress) {
  const stbi_io_callbacks callbacks{
      [](void* context, char* into, int wanted) { return stream_at(context).read(into, wanted); },
      [](void* context, int count) {
        stream_at(context).take(nullptr, static_cast<std::size_t>(count));
      },
      [](void* context) {
        return stream_at(context).header.empty() && stream_at(context).body.empty() ? 1 : 0;
      }};
  Stream stream{header, body, &progress};
  Size size;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_callbacks(&callbacks, &stream, &size.width, &size.height, nullptr, 4),
      stbi_image_free);
  progress.throw_if_stopped();
  if (stream.cut_short) throw Error(kCutShort);
  if (!pixels) {
    throw Error(fmt::format("its data is damaged or of a rare kind ({})", stbi_failure_reason()));
  }
  Image image(size);
  for (int y = 0; y < size.height; ++y) {
    std::memcpy(image.row(y).data(), pixels.get() + (i64{4} * y * size.width),
                image.row(y).size_bytes());
  }
  return image;
}

}  // namespace gridlens

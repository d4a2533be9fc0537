#include "gpu/core/user_kernel/unwritten.hpp"

#include <fmt/format.h>

#include "gpu/core/pixels/drawn.hpp"

namespace gridlens {
namespace {

constexpr Rgba kWhole{1, 1, 1, 1};

}  // namespace

Unwritten Unwritten::in(std::span<const Rgba> written, Size size) {
  Unwritten found;
  for (const Rgba bytes : written) {
    if (bytes == kWhole) continue;
    if (bytes == Rgba{}) {
      ++found.wholly;
      continue;
    }
    ++found.partly;
    const std::array each{bytes.r, bytes.g, bytes.b, bytes.a};
    for (std::size_t c = 0; c < each.size(); ++c) found.channels[c] |= each[c] == 0;
  }
  if (found.wholly + found.partly == 0) return found;
  found.written = std::make_shared<const Image>(drawn(size, [&](int x, int y) {
    return written[static_cast<std::size_t>((i64{y} * size.width) + x)];
  }));
  return found;
}

std::string Unwritten::sentence() const {
  if (!written) return {};
  const auto pixels = [&](i64 count) {
    if (count == written->size().area()) return std::string("any pixel");
    return fmt::format("{} pixel{}", fmt::group_digits(count), count == 1 ? "" : "s");
  };
  std::vector<std::string> parts;
  if (wholly > 0) parts.push_back(pixels(wholly));
  std::vector<std::string> members;
  for (std::size_t c = 0; c < channels.size(); ++c) {
    if (channels[c]) members.push_back({'.', "xyzw"[c]});
  }
  if (partly > 0) {
    parts.push_back(fmt::format("{} of {}", fmt::join(members, " or "), pixels(partly)));
  }
  return fmt::format("no thread wrote {}", fmt::join(parts, ", or "));
}

Image Unwritten::marked(const Image& result) const {
  const int stripe = std::max(std::max(result.width(), result.height()) / 128, 1);
  return drawn(result.size(), [&](int x, int y) {
    Rgba pixel = result(x, y);
    if ((*written)(x, y) == kWhole) return pixel;
    pixel.a = 255;
    return (x + y) / stripe % 2 == 0 ? kUnwrittenColour : pixel;
  });
}

}  // namespace gridlens

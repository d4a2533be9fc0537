#include "app/io/saving/animation.hpp"

#include "app/io/codecs/vips.hpp"
#include "app/io/metadata/metadata.hpp"
#include "gpu/core/support/owned.hpp"

namespace gridlens {
namespace {

using namespace std::string_view_literals;
using vips::VImage;

/// A comment, and the byte that ends a GIF.
constexpr std::string_view kMarkedEnd = "\x21\xFE\x08gridlens\0;"sv;

/// libvips has an animation's frames one above another.
VImage stacked(std::span<const Image> frames, int delay_ms) {
  std::vector<VImage> pages;
  for (const Image& frame : frames) {
    const VImage padded(vips_image_new_from_memory(frame.view().data, padded_bytes(frame.size()),
                                                   frame.view().pitch, frame.height(), 4,
                                                   VIPS_FORMAT_UCHAR));
    pages.push_back(padded.crop(0, 0, frame.width(), frame.height())
                        .extract_band(0, VImage::option()->set("n", 3)));
  }
  VImage all = VImage::arrayjoin(pages, VImage::option()->set("across", 1))
                   .copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_sRGB));
  all.set("page-height", frames.front().height());
  all.set("delay", std::vector<int>(frames.size(), delay_ms));
  all.set("loop", 0);
  return all;
}

}  // namespace

bool can_animate(const std::filesystem::path& path) {
  return extension_of(path) == ".gif" || extension_of(path) == ".webp";
}

void save_animation(std::span<const Image> frames, int delay_ms, const std::filesystem::path& path,
                    std::string_view mark) {
  const bool gif = extension_of(path) == ".gif";
  naming("save", path, [&] {
    std::string file;
    with_vips("it could not be encoded", [&] {
      void* buffer = nullptr;
      std::size_t length = 0;
      stacked(frames, delay_ms)
          .write_to_buffer(gif ? ".gif[effort=3,dither=0.4]" : ".webp[Q=90,effort=2,strip]",
                           &buffer, &length);
      const Owned<void, g_free> owner(buffer);
      file.assign(static_cast<const char*>(buffer), length);
    });
    if (gif) {
      file.replace(file.size() - 1, 1, kMarkedEnd);
    } else {
      Metadata::marked(mark).embed_in(file, {});
    }
    write_file(path, file);
  });
}

bool is_marked_gif(const InputFile& file) {
  return file.size() > kMarkedEnd.size() && file.first(3) == "GIF" &&
         file.part(file.size() - kMarkedEnd.size(), kMarkedEnd.size()) == kMarkedEnd;
}

}  // namespace gridlens

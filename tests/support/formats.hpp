// What the tests that make their own files share.
#pragma once

#include <gmock/gmock.h>

#include <cstring>

#include "app/io/codecs/vips.hpp"
#include "app/io/pictures.hpp"
#include "app/io/saving/saving.hpp"
#include "tests/support/support.hpp"

namespace gridlens {

/// The bytes of some numbers, as they lie in memory.
template <class... Values>
std::string raw(Values... values) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
  return bytes;
}

/// As the screen shows it.
inline std::shared_ptr<const Image> in_srgb(const Picture& picture) {
  const ColourSpace* const own = picture.traits->own_colours();
  return own != nullptr ? std::make_shared<const Image>(own->in_srgb(*picture.image))
                        : picture.image;
}

class Formats : public testing::Test {
 protected:
  Picture from_bytes(const std::string& bytes) {
    write_text(path, bytes);
    return load_picture(path);
  }

  /// Empty if this libvips cannot write it.
  std::string by_vips(const Image& image, const char* format,
                      const std::function<void(vips::VImage&)>& change = {}) {
    save_image(image, folder / "source.png");
    std::string bytes;
    with_vips("libvips", [&] {
      vips::VImage source = vips::VImage::new_from_file((folder / "source.png").c_str()).copy();
      if (change) change(source);
      if (vips_foreign_find_save((std::string("made") + format).c_str()) == nullptr) return;
      source.write_to_file((folder / (std::string("made") + format)).c_str());
      bytes = read_text(folder / ("made" + std::string(format, std::strcspn(format, "["))));
    });
    return bytes;
  }

  void expect_refusal(const std::string& bytes, const char* cause) {
    EXPECT_THAT([&] { from_bytes(bytes); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(cause)));
  }

  ScratchFolder folder;
  std::string path = folder / "picture [1].txt";
};

}  // namespace gridlens

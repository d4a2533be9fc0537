// A file's EXIF, XMP and IPTC, read and written by Exiv2.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/io/files.hpp"

namespace gridlens {

/// In pixels an inch.
struct Resolution {
  double across = 0;
  double down = 0;
  bool operator==(const Resolution&) const = default;
};

/// What the metadata has to say of a saved picture, in place of what it said of the source.
struct SavedPicture {
  Size size;
  std::optional<Resolution> resolution;
  bool srgb = true;
  bool keeps_location = false;
  bool regions_moved = false;
};

/// What a photograph's tags say of how it was taken. A text is empty where they say nothing.
struct Capture {
  std::string camera;
  std::string lens;
  std::string exposure;  ///< "1/250 s · f/2.8 · ISO 100 · 35 mm"
  std::string date;      ///< "2024-07-31 18:05:09", by the camera's clock.
};

/// It never changes, so copies are cheap. Broken tags are no reason to refuse a picture.
class Metadata {
 public:
  Metadata();
  explicit Metadata(const InputFile& file);
  /// From what a decoder has found. `exif` may have a prefix before its TIFF header.
  Metadata(std::string_view exif, std::string_view xmp);

  /// With these EXIF tags, if it has none of its own.
  [[nodiscard]] Metadata or_exif(std::string_view exif) const;

  /// Holds only the name of the program's function that wrote a file, as in "screenshot".
  static Metadata marked(std::string_view function);
  /// That name, or nothing.
  [[nodiscard]] std::string mark() const;

  [[nodiscard]] bool empty() const;
  [[nodiscard]] bool has_iptc() const;
  [[nodiscard]] bool has_location() const;
  /// EXIF's, from 1 to 8.
  [[nodiscard]] int orientation() const;
  [[nodiscard]] std::optional<Resolution> resolution() const;
  /// The ICC profile that is among the tags, or else one for the colour space that they name.
  /// Empty for sRGB.
  [[nodiscard]] std::string profile(bool grey) const;
  /// Whether it holds or tells of a phone's video, depth map or unblurred original.
  [[nodiscard]] bool has_attachments() const;
  [[nodiscard]] bool has_comment() const;
  [[nodiscard]] Capture capture() const;
  /// What could not be read and, after for_saved, what was taken out that a user might miss.
  [[nodiscard]] std::vector<std::string> losses() const;

  /// Without thumbnails, previews and what described the source's own storage.
  [[nodiscard]] Metadata for_saved(const SavedPicture& picture) const;
  /// A TIFF structure; empty if there are no such tags.
  [[nodiscard]] std::string exif() const;
  [[nodiscard]] std::string xmp() const;
  /// Puts the tags and a profile into a JPEG, PNG, WebP or TIFF file. Returns the names of those
  /// that the format had no room for.
  std::vector<std::string> embed_in(std::string& file, std::string_view profile) const;

  struct Tags;

 private:
  explicit Metadata(Tags tags);
  std::shared_ptr<const Tags> tags_;
};

/// Whether a tag or a text of this name says where a picture was taken.
bool names_a_place(std::string_view name);

/// Whether a JPEG's multi-picture segment lists more than the main picture and previews of it.
bool lists_more_pictures(std::string_view mpf_segment);

}  // namespace gridlens

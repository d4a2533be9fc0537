#include <algorithm>
#include <cmath>
#include <exiv2/error.hpp>
#include <exiv2/tags.hpp>
#include <exiv2/version.hpp>

#include "app/io/decoding/decoders.hpp"
#include "app/io/metadata/tags.hpp"

namespace gridlens {
namespace {

using namespace std::string_view_literals;

/// A JPEG's segment holds so many bytes, less its own header.
constexpr std::size_t kSegmentRoom = 65'500;
constexpr std::string_view kJpegStart = "\xFF\xD8\xFF";

template <class Data, class Unwanted>
void erase_tags(Data& data, Unwanted unwanted) {
  for (auto tag = data.begin(); tag != data.end();) {
    tag = unwanted(*tag) ? data.erase(tag) : std::next(tag);
  }
}

bool in_maker_note(const Exiv2::Exifdatum& tag) {
  return Exiv2::ExifTags::isMakerGroup(tag.groupName()) || tag.groupName() == "MakerNote" ||
         tag.tagName() == "MakerNote";
}

bool is_preview(const Exiv2::Metadatum& tag) {
  return holds_any(tag.key(), {"Preview", "Thumb", "thumb"});
}

/// The main directory is mostly about how the source was stored. These tags are about its subject.
bool describes_subject(const Exiv2::Exifdatum& tag) {
  const std::string name = tag.tagName();
  return name.starts_with("XP") ||
         is_among(name,
                  {"ImageDescription", "Make", "Model", "Software", "HostComputer", "DateTime",
                   "DateTimeOriginal", "Artist", "Copyright", "DocumentName", "PageName", "Rating",
                   "RatingPercent", "Orientation", "YCbCrPositioning", "CameraSerialNumber"});
}

bool is_kept(const Exiv2::Exifdatum& tag) {
  const std::string group = tag.groupName();
  if (is_preview(tag)) return false;
  if (group == "Image") return describes_subject(tag);
  if (is_among(tag.tagName(),
               {"Gamma", "SubjectArea", "SubjectLocation", "InteroperabilityIndex"})) {
    return false;
  }
  return is_among(group, {"Photo", "GPSInfo"}) || in_maker_note(tag);
}

/// Phones keep the unblurred picture, depth and gain maps, and the places of those, in XMP.
bool is_kept(const Exiv2::Xmpdatum& tag) {
  if (is_preview(tag) || (tag.key() == kMarkKey && tag.toString().starts_with(kMarkPrefix))) {
    return false;
  }
  if (is_among(tag.groupName(), {"GImage", "GDepth", "GAudio", "GContainer", "Container", "Device",
                                 "hdrgm", "xmpNote", "xmpGImg"})) {
    return false;
  }
  return !holds_any(tag.tagName(), {"MotionPhoto", "MicroVideo", "Directory", "ICCProfile",
                                    "ColorSpace", "XResolution", "YResolution", "ResolutionUnit"});
}

template <class Data>
void update_tags(Data& data, const SavedPicture& picture) {
  for (auto& tag : data) {
    const std::string name = tag.tagName();
    if (!is_among(tag.groupName(), {"Image", "Photo", "tiff", "exif"})) continue;
    if (name == "Orientation") tag = u16{1};
    if (is_among(name, {"PixelXDimension", "ImageWidth"})) {
      tag = static_cast<u32>(picture.size.width);
    }
    if (is_among(name, {"PixelYDimension", "ImageLength"})) {
      tag = static_cast<u32>(picture.size.height);
    }
    if (name == "ColorSpace") tag = picture.srgb ? u16{1} : u16{0xFFFF};
  }
}

void set_resolution(Exiv2::ExifData& exif, Resolution resolution) {
  const auto fraction = [](double dpi) {
    const u32 steps = dpi == std::round(dpi) || dpi > 1e6 ? 1 : 1000;
    return Exiv2::URational(static_cast<u32>(std::llround(std::min(dpi, 4e9) * steps)), steps);
  };
  exif["Exif.Image.XResolution"] = fraction(resolution.across);
  exif["Exif.Image.YResolution"] = fraction(resolution.down);
  exif["Exif.Image.ResolutionUnit"] = u16{2};
}

std::string encoded(const Exiv2::ExifData& tags) {
  if (tags.empty()) return {};
  Exiv2::ExifData exif;  // Exiv2 0.28 changes what it encodes.
  for (const Exiv2::Exifdatum& tag : tags) exif.add(tag);
  Exiv2::Blob blob;
  Exiv2::ExifParser::encode(blob, Exiv2::littleEndian, exif);
  return {blob.begin(), blob.end()};
}

/// Canon's note ends in a TIFF header that says where the camera put it. If an editor has moved it
/// since, Exiv2 reads its values from the wrong places.
bool was_moved(std::string_view note, const Exiv2::Exifdatum& offset) {
  const std::string_view end = note.substr(std::max<std::size_t>(note.size(), 8) - 8);
  if (end.size() < 8 || !(end.starts_with("II*\0"sv) || end.starts_with("MM\0*"sv))) return false;
  const u32 first_offset = end[0] == 'I' ? little_endian(end, 4, 4) : big_endian(end, 4, 4);
  return std::to_string(first_offset) != offset.toString();
}

/// A maker's note is in the maker's own format. A preview may be anywhere in it, and its offsets
/// survive a move only where Exiv2 knows all of them or, as Apple's, they count from the note.
bool maker_note_is_safe(const Exiv2::ExifData& exif) {
  const auto note = exif.findKey(Exiv2::ExifKey("Exif.Photo.MakerNote"));
  if (note == exif.end()) return true;
  std::string contents(static_cast<std::size_t>(note->size()), '\0');
  note->copy(reinterpret_cast<Exiv2::byte*>(contents.data()), Exiv2::littleEndian);
  const auto offset = exif.findKey(Exiv2::ExifKey("Exif.MakerNote.Offset"));
  const bool parsed = offset != exif.end();
  if (parsed ? was_moved(contents, *offset) : !contents.starts_with("Apple iOS")) return false;
  if (contents.starts_with("OLYMP\0"sv)) return false;
  try {
    const std::string bytes = encoded(exif);
    return bytes.size() <= kSegmentRoom && bytes.find(kJpegStart) == std::string::npos;
  } catch (const std::exception&) {
    return false;
  }
}

/// Takes out what would be untrue of the result, and notes it.
void erase_untrue(Metadata::Tags& tags, bool regions_moved) {
  const auto erase_as = [&](const char* name, auto& data, auto unwanted) {
    if (std::ranges::any_of(data, unwanted)) tags.losses.emplace_back(name);
    erase_tags(data, unwanted);
  };
  erase_as("the description of the stack", tags.exif, [](const Exiv2::Metadatum& tag) {
    return tag.tagName() == "ImageDescription" &&
           holds_any(tag.toString(), {"\nimages=", "{\"shape\"", "<OME"});
  });
  // Unless they are marked as made, an editor would make them on the result.
  const auto applied = tags.xmp.findKey(Exiv2::XmpKey("Xmp.crs.AlreadyApplied"));
  if (applied == tags.xmp.end() || applied->toString() != "True") {
    erase_as("Camera Raw's settings", tags.xmp,
             [](const Exiv2::Metadatum& tag) { return tag.groupName() == "crs"; });
  }
  if (regions_moved) {
    erase_as("the places of faces", tags.xmp, [](const Exiv2::Metadatum& tag) {
      return is_among(tag.groupName(), {"mwg-rs", "MP"});
    });
  }
  if (!maker_note_is_safe(tags.exif)) erase_as("the maker's note", tags.exif, in_maker_note);
}

std::string written(std::string_view file, const Metadata::Tags& tags) {
  const auto image = Exiv2::ImageFactory::open(as_exiv2_bytes(file), exiv2_size(file));
  const bool tiff = image->mimeType() == "image/tiff";
  if (tiff) image->readMetadata();  // Its storage is described among its tags.
  // In a PNG it would go into a text chunk, and not eXIf.
  if (image->mimeType() != "image/png") {
    Exiv2::ExifData& exif = image->exifData();
    for (const Exiv2::Exifdatum& tag : tags.exif) {
      if (!tiff || exif.findKey(Exiv2::ExifKey(tag.key())) == exif.end()) exif.add(tag);
    }
  }
  image->setXmpData(tags.xmp);
  const bool webp = image->mimeType() == "image/webp";
  if (!webp) image->setIptcData(tags.iptc);
  if (file.starts_with(kJpegStart)) image->setComment(tags.comment);
  if (!tags.profile.empty()) {
    Exiv2::DataBuf profile(as_exiv2_bytes(tags.profile), exiv2_size(tags.profile));
#if EXIV2_TEST_VERSION(0, 28, 0)
    image->setIccProfile(std::move(profile), false);
#else
    image->setIccProfile(profile, false);
#endif
  }
  image->writeMetadata();
  Exiv2::BasicIo& io = image->io();
  return {reinterpret_cast<const char*>(io.mmap()), io.size()};
}

}  // namespace

Metadata Metadata::marked(std::string_view function) {
  start_exiv2();
  Tags tags;
  tags.xmp[kMarkKey] = std::string(kMarkPrefix).append(function);
  return Metadata(std::move(tags));
}

Metadata Metadata::for_saved(const SavedPicture& picture) const {
  start_exiv2();
  Tags tags = tags_ ? *tags_ : Tags{};
  const auto hidden = [&](const Exiv2::Metadatum& tag) {
    return !picture.keeps_location && is_location(tag);
  };
  erase_tags(tags.exif, [&](const auto& tag) { return hidden(tag) || !is_kept(tag); });
  erase_tags(tags.xmp, [&](const auto& tag) { return hidden(tag) || !is_kept(tag); });
  erase_tags(tags.iptc, [&](const auto& tag) { return hidden(tag) || is_preview(tag); });
  if (std::ranges::all_of(tags.exif,
                          [](const auto& tag) { return tag.tagName() == "Orientation"; })) {
    tags.exif.clear();
  }
  erase_untrue(tags, picture.regions_moved || orientation() != 1);
  update_tags(tags.exif, picture);
  update_tags(tags.xmp, picture);
  if (picture.resolution) set_resolution(tags.exif, *picture.resolution);
  return Metadata(std::move(tags));
}

std::string Metadata::exif() const { return tags_ ? encoded(tags_->exif) : ""; }

std::string Metadata::xmp() const {
  std::string packet;
  if (tags_) Exiv2::XmpParser::encode(packet, tags_->xmp, Exiv2::XmpParser::useCompactFormat);
  return packet;
}

std::vector<std::string> Metadata::embed_in(std::string& file, std::string_view profile) const {
  start_exiv2();
  Tags tags = tags_ ? *tags_ : Tags{};
  tags.profile = profile;
  std::vector<std::string> left_out;
  if (file.starts_with(kJpegStart) && xmp().size() > kSegmentRoom) {
    // An editor's history is what makes a packet so large.
    erase_tags(tags.xmp, [](const Exiv2::Xmpdatum& tag) {
      return holds_any(tag.tagName(), {"History", "DocumentAncestors", "Pantry", "Ingredients"});
    });
    const bool fits = Metadata(tags).xmp().size() <= kSegmentRoom;
    if (!fits) tags.xmp.clear();
    left_out.emplace_back(fits ? "the XMP history" : "XMP");
  }
  try {
    file = written(file, tags);
  } catch (const std::exception& error) {
    throw Error(fmt::format("its metadata cannot be written ({}); --metadata none leaves it out",
                            error.what()));
  }
  return left_out;
}

}  // namespace gridlens

#include <algorithm>
#include <exiv2/bmffimage.hpp>
#include <exiv2/error.hpp>
#include <exiv2/version.hpp>
#include <mutex>

#include "app/io/colour/primaries.hpp"
#include "app/io/metadata/tags.hpp"
#include "gpu/core/support/parse.hpp"

namespace gridlens {
namespace {

using namespace std::string_view_literals;

const Exiv2::Exifdatum* find(const Exiv2::ExifData& exif, const char* key) {
  const auto found = exif.findKey(Exiv2::ExifKey(key));
  return found == exif.end() ? nullptr : &*found;
}

/// 0 if there is none.
double number(const Exiv2::ExifData& exif, const char* key, u16 index = 0) {
  const Exiv2::Exifdatum* const tag = find(exif, key);
  if (tag == nullptr || tag->count() <= index) return 0;
  const auto [numerator, denominator] = tag->toRational(index);
  return denominator == 0 ? 0 : 1. * numerator / denominator;
}

/// Empty if there is none.
std::string text(const Exiv2::ExifData& exif, const char* key) {
  const Exiv2::Exifdatum* const tag = find(exif, key);
  const std::string stated = tag == nullptr ? "" : tag->toString();
  return std::string(trimmed(std::string_view(stated).substr(0, stated.find('\0'))));
}

/// Many models repeat their maker's name.
std::string camera_of(const Exiv2::ExifData& exif) {
  const std::string maker = text(exif, "Exif.Image.Make");
  std::string model = text(exif, "Exif.Image.Model");
  if (normalised(model).starts_with(split(normalised(maker), " ").front())) return model;
  return std::string(trimmed(maker + ' ' + model));
}

std::string exposure_of(const Exiv2::ExifData& exif) {
  std::vector<std::string> parts;
  if (const double time = number(exif, "Exif.Photo.ExposureTime"); time > 0) {
    parts.push_back(time < 0.3 ? fmt::format("1/{:.0f} s", 1 / time)
                               : fmt::format("{:.3g} s", time));
  }
  for (const auto& [key, before, after] : {std::tuple("Exif.Photo.FNumber", "f/", ""),
                                           {"Exif.Photo.ISOSpeedRatings", "ISO ", ""},
                                           {"Exif.Photo.FocalLength", "", " mm"}}) {
    const double value = std::round(10 * number(exif, key)) / 10;
    if (value > 0) parts.push_back(fmt::format("{}{}{}", before, value, after));
  }
  return fmt::format("{}", fmt::join(parts, " · "));
}

/// From EXIF's form or XMP's. A camera whose clock was never set writes zeros or spaces.
std::string tidy_date(std::string stated) {
  if (stated.size() < 10 || stated[0] < '1' || stated[0] > '9') return {};
  stated.resize(std::min<std::size_t>(stated.size(), 19));
  stated[4] = stated[7] = '-';
  std::ranges::replace(stated, 'T', ' ');
  return stated;
}

std::string date_of(const Metadata::Tags& tags) {
  std::string date;
  for (const char* const key : {"Exif.Photo.DateTimeOriginal", "Exif.Image.DateTimeOriginal",
                                "Exif.Photo.DateTimeDigitized"}) {
    if (date.empty()) date = tidy_date(text(tags.exif, key));
  }
  for (const char* const key : {"Xmp.exif.DateTimeOriginal", "Xmp.photoshop.DateCreated"}) {
    const auto found = tags.xmp.findKey(Exiv2::XmpKey(key));
    if (date.empty() && found != tags.xmp.end()) date = tidy_date(found->toString());
  }
  return date;
}

std::string profile_in(Exiv2::Image& image) {
  if (!image.iccProfileDefined()) return {};
#if EXIV2_TEST_VERSION(0, 28, 0)
  return {image.iccProfile().c_str(), image.iccProfile().size()};
#else
  const Exiv2::DataBuf& profile = *image.iccProfile();
  return {reinterpret_cast<const char*>(profile.pData_), static_cast<std::size_t>(profile.size_)};
#endif
}

void read_xmp(const std::string& packet, Metadata::Tags& tags) {
  if (!packet.empty() && Exiv2::XmpParser::decode(tags.xmp, packet) != 0) {
    tags.losses.emplace_back("the XMP, which is damaged");
  }
}

Metadata::Tags tags_in(const InputFile& file) {
  // Exiv2 would map a TIFF, and another program that cut it short would then end this one.
  constexpr std::size_t kMostCopied = 64 << 20;
  const std::string start = file.first(2);
  if (start == "\xFF\x4F") return {};  // A bare JPEG 2000 codestream has none.
  const bool copies = (start == "II" || start == "MM") && file.size() <= kMostCopied;
  const std::string bytes = copies ? file.all() : "";
  const auto image = copies ? Exiv2::ImageFactory::open(as_exiv2_bytes(bytes), exiv2_size(bytes))
                            : Exiv2::ImageFactory::open(file.neutral_path());
  image->readMetadata();
  Metadata::Tags tags{image->exifData(), image->xmpData(),   image->iptcData(),
                      image->comment(),  profile_in(*image), {}};
  if (tags.xmp.empty()) read_xmp(image->xmpPacket(), tags);
  return tags;
}

/// Exiv2 throws the standard library's exceptions beside its own.
template <class Read>
Metadata::Tags unless_broken(Read read) {
  start_exiv2();
  try {
    return read();
  } catch (const std::exception&) {
    Metadata::Tags none;
    none.losses.emplace_back("any metadata, as Exiv2 cannot read it");
    return none;
  }
}

Exiv2::ExifData parse_exif(std::string_view bytes) {
  Exiv2::ExifData exif;
  bytes.remove_prefix(std::min({bytes.find("II*\0"sv), bytes.find("MM\0*"sv), bytes.size()}));
  if (!bytes.empty()) Exiv2::ExifParser::decode(exif, as_exiv2_bytes(bytes), exiv2_size(bytes));
  return exif;
}

}  // namespace

void start_exiv2() {
  [[maybe_unused]] static const bool started = [] {
    static std::mutex xmp_toolkit;
    Exiv2::LogMsg::setLevel(Exiv2::LogMsg::mute);
#if !EXIV2_TEST_VERSION(0, 28, 3)
    Exiv2::enableBMFF();
#endif
    return Exiv2::XmpParser::initialize(
        [](void* /*data*/, bool lock) { lock ? xmp_toolkit.lock() : xmp_toolkit.unlock(); });
  }();
}

bool names_a_place(std::string_view name) {
  const std::string lower = normalised(name);
  // These are a place in the picture, the camera's clock, and the photographer's address.
  if (holds_any(lower, {"subject", "focus", "timezone", "hometown", "destination", "creator",
                        "capacity", "opacity", "velocity", "allocation", "gpsversionid"})) {
    return false;
  }
  return lower == "state" ||
         holds_any(lower, {"gps", "latitude", "longitude", "longtitude", "altitude", "location",
                           "city", "province", "country", "landmark"});
}

bool is_location(const Exiv2::Metadatum& tag) {
  if (tag.groupName() == "Pentax") return false;  // Its "Location" is the clock's.
  return tag.groupName() == "NikonLocation" || names_a_place(tag.tagName()) ||
         (tag.groupName() == "GPSInfo" && tag.tagName() != "GPSVersionID");
}

Metadata::Metadata() = default;
Metadata::Metadata(Tags tags) : tags_(std::make_shared<const Tags>(std::move(tags))) {}
Metadata::Metadata(const InputFile& file)
    : Metadata(unless_broken([&] { return tags_in(file); })) {}

Metadata::Metadata(std::string_view exif, std::string_view xmp)
    : Metadata(unless_broken([&] {
        Tags tags;
        tags.exif = parse_exif(exif);
        read_xmp(std::string(xmp), tags);
        return tags;
      })) {}

Metadata Metadata::or_exif(std::string_view exif) const {
  if (exif.empty() || (tags_ && !tags_->exif.empty())) return *this;
  Tags tags = tags_ ? *tags_ : Tags{};
  tags.exif = Metadata(exif, {}).tags_->exif;
  return Metadata(std::move(tags));
}

std::string Metadata::mark() const {
  if (!tags_) return {};
  const auto found = tags_->xmp.findKey(Exiv2::XmpKey(kMarkKey));
  const std::string tool = found == tags_->xmp.end() ? "" : found->toString();
  return tool.starts_with(kMarkPrefix) ? tool.substr(kMarkPrefix.size()) : "";
}

bool Metadata::empty() const {
  return !tags_ || (tags_->exif.empty() && tags_->xmp.empty() && tags_->iptc.empty());
}

bool Metadata::has_iptc() const { return tags_ && !tags_->iptc.empty(); }

bool Metadata::has_location() const {
  const auto states_one = [](const Exiv2::Metadatum& tag) {
    return is_location(tag) && tag.key() != "Exif.Image.GPSTag" &&
           tag.toString().find_first_not_of(" 0/"sv) != std::string::npos;
  };
  return tags_ && (std::ranges::any_of(tags_->exif, states_one) ||
                   std::ranges::any_of(tags_->xmp, states_one) ||
                   std::ranges::any_of(tags_->iptc, states_one));
}

int Metadata::orientation() const {
  const double stated = tags_ ? number(tags_->exif, "Exif.Image.Orientation") : 1;
  return stated >= 1 && stated <= 8 ? static_cast<int>(stated) : 1;
}

std::optional<Resolution> Metadata::resolution() const {
  if (!tags_) return std::nullopt;
  const double unit = number(tags_->exif, "Exif.Image.ResolutionUnit");
  const double per_inch = unit == 3 ? 2.54 : 1;
  const Resolution stated{per_inch * number(tags_->exif, "Exif.Image.XResolution"),
                          per_inch * number(tags_->exif, "Exif.Image.YResolution")};
  return unit != 1 && stated.across > 0 && stated.down > 0 ? std::optional(stated) : std::nullopt;
}

std::string Metadata::profile(bool grey) const {
  if (!tags_) return {};
  if (!tags_->profile.empty()) return tags_->profile;
  const Exiv2::ExifData& exif = tags_->exif;
  const double space = number(exif, "Exif.Photo.ColorSpace");
  if (space == 1) return {};
  const Exiv2::Exifdatum* const rule = find(exif, "Exif.Iop.InteroperabilityIndex");
  if (space == 2 || (rule != nullptr && rule->toString() == "R03")) {
    return make_profile(kAdobeRgb, kAdobeGamma, grey);
  }
  const auto point = [&](const char* key, u16 first) {
    return Primaries::Point{number(exif, key, first), number(exif, key, first + 1)};
  };
  constexpr const char* kCorners = "Exif.Image.PrimaryChromaticities";
  Primaries stated{point(kCorners, 0), point(kCorners, 2), point(kCorners, 4)};
  if (stated.green[1] <= 0) return {};
  if (const auto white = point("Exif.Image.WhitePoint", 0); white[1] > 0) stated.white = white;
  return profile_unless_srgb(stated, number(exif, "Exif.Photo.Gamma"), grey);
}

bool Metadata::has_attachments() const {
  return tags_ && std::ranges::any_of(tags_->xmp, [](const Exiv2::Xmpdatum& tag) {
           return is_among(tag.groupName(), {"GImage", "GDepth", "GAudio"}) ||
                  (is_among(tag.tagName(), {"MotionPhoto", "MicroVideo"}) && tag.toString() == "1");
         });
}

Capture Metadata::capture() const {
  if (!tags_) return {};
  return {camera_of(tags_->exif), text(tags_->exif, "Exif.Photo.LensModel"),
          exposure_of(tags_->exif), date_of(*tags_)};
}

bool Metadata::has_comment() const { return tags_ && !tags_->comment.empty(); }

std::vector<std::string> Metadata::losses() const {
  return tags_ ? tags_->losses : std::vector<std::string>();
}

// The segment is a TIFF structure, whose tag B002 has 16 bytes for each picture.
bool lists_more_pictures(std::string_view mpf_segment) {
  constexpr u16 kEntries = 0xB002;
  constexpr int kPreviewClass = 1;
  const Metadata::Tags tags =
      unless_broken([&] { return Metadata::Tags{parse_exif(mpf_segment), {}, {}, {}, {}, {}}; });
  const auto list = std::ranges::find(tags.exif, kEntries, &Exiv2::Exifdatum::tag);
  if (list == tags.exif.end()) return false;
  std::vector<u8> entries(static_cast<std::size_t>(list->size()));
  list->copy(entries.data(), Exiv2::bigEndian);
  const std::size_t class_byte = mpf_segment.substr(4).starts_with("II") ? 2 : 1;
  for (std::size_t at = 16; at + 16 <= entries.size(); at += 16) {
    if (entries[at + class_byte] != kPreviewClass) return true;
  }
  return false;
}

}  // namespace gridlens

#include "app/io/colour_tag.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <vector>

#include "app/io/decoders.hpp"
#include "app/io/lcms.hpp"

namespace gridlens {
namespace {

constexpr int kGamma22 = 4;
constexpr int kGamma28 = 5;
constexpr int kLinear = 8;
constexpr int kPq = 16;
constexpr int kHlg = 18;

cmsCIExyYTRIPLE chromaticities(int primaries) {
  switch (primaries) {
    case 5: return {{0.640, 0.330, 1}, {0.290, 0.600, 1}, {0.150, 0.060, 1}};  // PAL
    case 6:
    case 7: return {{0.630, 0.340, 1}, {0.310, 0.595, 1}, {0.155, 0.070, 1}};  // NTSC
    case 9: return {{0.708, 0.292, 1}, {0.170, 0.797, 1}, {0.131, 0.046, 1}};  // BT.2020
    case 11:
    case 12: return {{0.680, 0.320, 1}, {0.265, 0.690, 1}, {0.150, 0.060, 1}};  // P3
    default: return {{0.640, 0.330, 1}, {0.300, 0.600, 1}, {0.150, 0.060, 1}};
  }
}

cmsToneCurve* new_curve(int curve) {
  if (curve == kGamma22) return cmsBuildGamma(nullptr, 2.2);
  if (curve == kGamma28) return cmsBuildGamma(nullptr, 2.8);
  if (curve == kLinear) return cmsBuildGamma(nullptr, 1);
  constexpr std::array kSrgb{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
  return cmsBuildParametricToneCurve(nullptr, 4, kSrgb.data());
}

double pq_nits(double code) {
  const double root = std::pow(code, 1 / 78.84375);
  return 10'000 * std::pow(std::max(root - 0.8359375, 0.) / (18.8515625 - (18.6875 * root)),
                           1 / 0.1593017578125);
}

double hlg_scene_light(double code) {
  return code <= 0.5 ? code * code / 3
                     : (std::exp((code - 0.55991073) / 0.17883277) + 0.28466892) / 12;
}

/// Takes pieces off the front of some bytes. Past their end, all is empty or 0.
struct Cursor {
  std::string_view take(u64 length) {
    const std::string_view taken = rest.substr(0, length);
    rest.remove_prefix(taken.size());
    return taken;
  }

  /// Big-endian.
  u64 number(u64 length) {
    u64 value = 0;
    for (const char byte : take(length)) value = (value << 8) | static_cast<u8>(byte);
    return value;
  }

  std::string_view rest;
};

struct Box {
  std::string_view type;
  Cursor body;
  u64 length = 0;  ///< With its header.
};

Box take_box(Cursor& cursor) {
  const u64 before = cursor.rest.size();
  u64 length = cursor.number(4);
  const std::string_view type = cursor.take(4);
  if (length == 1) length = cursor.number(8);
  const u64 header = before - cursor.rest.size();
  if (length < header) length = ~u64{0};  // It reaches to the end.
  return {type, {cursor.take(length - header)}, length};
}

Cursor child(Cursor parent, std::string_view type) {
  while (!parent.rest.empty()) {
    if (const Box box = take_box(parent); box.type == type) return box.body;
  }
  return {};
}

/// The places of an item's properties in their list, from 1.
std::vector<u64> properties_of(u64 item, Cursor associations) {
  const u64 item_bytes = associations.number(1) == 0 ? 2 : 4;
  const bool wide = associations.number(3) % 2 == 1;
  associations.take(4);
  while (!associations.rest.empty()) {
    const u64 owner = associations.number(item_bytes);
    std::vector<u64> places(associations.number(1));
    for (u64& place : places) {
      place = wide ? associations.number(2) & 0x7FFF : associations.number(1) & 0x7F;
    }
    if (owner == item) return places;
  }
  return {};
}

/// Thumbnails and gain maps have tags of their own.
std::optional<ColourTag> tag_in_meta(Cursor meta) {
  meta.take(4);
  Cursor primary = child(meta, "pitm");
  const u64 item_bytes = primary.number(4) >> 24 == 0 ? 2 : 4;
  const Cursor properties = child(meta, "iprp");
  const std::vector<u64> places =
      properties_of(primary.number(item_bytes), child(properties, "ipma"));
  Cursor list = child(properties, "ipco");
  for (u64 place = 1; !list.rest.empty(); ++place) {
    Box box = take_box(list);
    if (box.type == "colr" && box.body.take(4) == "nclx" && std::ranges::count(places, place) > 0) {
      return ColourTag{static_cast<int>(box.body.number(2)), static_cast<int>(box.body.number(2))};
    }
  }
  return std::nullopt;
}

/// A tag comes early, so a file of countless empty parts is not read to its end.
constexpr int kMostParts = 1000;

}  // namespace

bool ColourTag::hdr() const { return curve == kPq || curve == kHlg; }

float ColourTag::light(double code) const {
  return static_cast<float>(curve == kPq ? pq_nits(code) / 203
                                         : hlg_scene_light(code) / hlg_scene_light(0.75));
}

std::string ColourTag::profile(bool grey) const {
  const cmsCIExyY white =
      primaries == 11 ? cmsCIExyY{0.314, 0.351, 1} : cmsCIExyY{0.3127, 0.3290, 1};
  const cmsCIExyYTRIPLE corners = chromaticities(primaries);
  const ToneCurve tones(new_curve(curve), cmsFreeToneCurve);
  const std::array each{tones.get(), tones.get(), tones.get()};
  const Profile made(grey ? cmsCreateGrayProfile(&white, tones.get())
                          : cmsCreateRGBProfile(&white, &corners, each.data()),
                     cmsCloseProfile);
  u32 length = 0;
  cmsSaveProfileToMem(made.get(), nullptr, &length);
  std::string bytes(length, '\0');
  cmsSaveProfileToMem(made.get(), bytes.data(), &length);
  return bytes;
}

std::optional<ColourTag> heif_colour_tag(const InputFile& file) {
  u64 offset = 0;
  for (int i = 0; i < kMostParts && offset < file.size(); ++i) {
    const std::string header = file.part(offset, 16);
    Cursor cursor{header};
    const Box box = take_box(cursor);
    const u64 length = std::min<u64>(box.length, file.size() - offset);
    if (box.type == "meta") {
      const std::string whole = file.part(offset, std::min<u64>(length, kHeaderRoom));
      return tag_in_meta(child({whole}, "meta"));
    }
    offset += length;
  }
  return std::nullopt;
}

std::optional<ColourTag> png_colour_tag(const InputFile& file) {
  u64 offset = 8;
  for (int i = 0; i < kMostParts && offset < file.size(); ++i) {
    const std::string start = file.part(offset, 12);
    Cursor chunk{start};
    offset += chunk.number(4) + 12;
    const std::string_view type = chunk.take(4);
    if (type == "IDAT") break;
    if (type == "cICP") {
      return ColourTag{static_cast<int>(chunk.number(1)), static_cast<int>(chunk.number(1)),
                       chunk.number(2) % 2 == 0};
    }
  }
  return std::nullopt;
}

}  // namespace gridlens

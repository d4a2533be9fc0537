// Owners of Little CMS's handles.
#pragma once

#include <lcms2.h>

#include <memory>
#include <string>
#include <string_view>

namespace gridlens {

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
using ToneCurve = std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)>;
using ColourTransform = std::shared_ptr<void>;

/// Null if it is broken.
inline Profile open_profile(std::string_view bytes) {
  return {cmsOpenProfileFromMem(bytes.data(), static_cast<cmsUInt32Number>(bytes.size())),
          cmsCloseProfile};
}

inline std::string bytes_of(const Profile& profile) {
  cmsUInt32Number length = 0;
  cmsSaveProfileToMem(profile.get(), nullptr, &length);
  std::string bytes(length, '\0');
  cmsSaveProfileToMem(profile.get(), bytes.data(), &length);
  return bytes;
}

inline Profile srgb_profile() { return {cmsCreate_sRGBProfile(), cmsCloseProfile}; }

/// sRGB's primaries, with another curve.
inline Profile srgb_profile_with(const ToneCurve& curve) {
  Profile profile = srgb_profile();
  for (const cmsTagSignature tag : {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag}) {
    cmsWriteTag(profile.get(), tag, curve.get());
  }
  return profile;
}

inline Profile linear_srgb_profile() {
  return srgb_profile_with({cmsBuildGamma(nullptr, 1), cmsFreeToneCurve});
}

/// Relative colorimetric, with no black point compensation. Null if a profile does not fit its
/// format.
inline ColourTransform make_transform(const Profile& from, cmsUInt32Number from_format,
                                      const Profile& to, cmsUInt32Number to_format,
                                      cmsUInt32Number flags = 0) {
  void* const transform = from ? cmsCreateTransform(from.get(), from_format, to.get(), to_format,
                                                    INTENT_RELATIVE_COLORIMETRIC, flags)
                               : nullptr;
  return transform != nullptr ? ColourTransform(transform, cmsDeleteTransform) : nullptr;
}

}  // namespace gridlens

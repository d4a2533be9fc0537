// Owners of Little CMS's handles.
#pragma once

#include <lcms2.h>

#include <memory>

namespace gridlens {

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
using ToneCurve = std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)>;

}  // namespace gridlens

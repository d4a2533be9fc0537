#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <string>

#include "gpu/core/pixels/view.hpp"
#include "gpu/core/support/statistics.hpp"

namespace gridlens {

using Json = nlohmann::ordered_json;

/// A float as the decimal that it stands for, without a double's spurious digits.
inline double tidy(double value) { return std::round(value * 1e6) / 1e6; }

inline Json to_json(Size size) { return {size.width, size.height}; }
inline Json to_json(const Summary& time) {
  return {{"median_ms", tidy(time.median)}, {"spread_ms", tidy(time.spread)}};
}

/// A file's name need not be UTF-8, so bytes that are not become U+FFFD.
inline std::string to_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace gridlens

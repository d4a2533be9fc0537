#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace gridlens {

using Json = nlohmann::ordered_json;

/// A file's name need not be UTF-8, so bytes that are not become U+FFFD.
inline std::string to_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace gridlens

// What a person would want to know of a picture's file.
#pragma once

#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "app/io/pictures.hpp"

namespace gridlens {

/// Names and values, such as "Camera" and "Canon EOS 40D". What is not known is left out.
std::vector<std::pair<const char*, std::string>> facts_of(const Picture& picture);

/// Oldest first: by when each was taken or, if its file does not say, last written. Once a stop is
/// requested it soon returns, with any order.
void sort_by_date(std::vector<std::string>& paths, const std::stop_token& stop);

}  // namespace gridlens

#include "gpu/core/support/parse.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>

#include "gpu/core/gpus.hpp"
#include "gpu/core/pixels/image.hpp"
#include "gpu/core/support/error.hpp"

namespace gridlens {
namespace {

template <class Number>
std::optional<Number> number_from(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const char* const last = std::to_address(text.end());
  const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, value);
  if (error != std::errc{} || end != last) return std::nullopt;
  return value;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::string normalised(std::string_view text) {
  std::string result(text);
  using Pair = std::pair<std::string_view, std::string_view>;
  for (const auto& [typed, plain] :
       {Pair{"×", "x"}, Pair{"−", "-"}, Pair{"\u00a0", " "}, Pair{"°", ""}}) {
    for (auto at = result.find(typed); at != std::string::npos; at = result.find(typed, at)) {
      result.replace(at, typed.size(), plain);
    }
  }
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return std::string(trimmed(result));
}

std::string natural_key(std::string_view name) {
  constexpr std::string_view kDigits = "0123456789";
  std::string key;
  for (std::string_view rest = name; !rest.empty();) {
    std::string_view number = rest.substr(0, rest.find_first_not_of(kDigits));
    if (number.empty()) {
      // A name goes before those that only add to it: a.png, then a-2.png.
      key += rest.front() == '.' ? '\1'
                                 : static_cast<char>(std::tolower(static_cast<u8>(rest.front())));
      rest.remove_prefix(1);
      continue;
    }
    rest.remove_prefix(number.size());
    number.remove_prefix(std::min(number.find_first_not_of('0'), number.size()));
    key += fmt::format("{:03}{}", number.size(), number);
  }
  return key.append(1, '\0').append(name);
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces;
  while (true) {
    const auto end = text.find_first_of(separators);
    pieces.emplace_back(trimmed(text.substr(0, end)));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

int parse_integer(std::string_view text, int least, int most) {
  const std::string typed = normalised(text);
  std::string_view plain = typed;
  // 5.0 is 5. With three zeros, the mark may be one of thousands.
  for (const std::string_view zeros : {".0", ",0", ".00", ",00"}) {
    if (plain.ends_with(zeros)) plain.remove_suffix(zeros.size());
  }
  const auto value = number_from<int>(plain);
  if (!value || *value < least || *value > most) {
    throw UsageError(fmt::format("'{}' is not a whole number from {} to {}", text, least, most));
  }
  return *value;
}

template <class Real>
Real parse_decimal(std::string_view text, Real least, Real most) {
  std::string plain = normalised(text);
  std::ranges::replace(plain, ',', '.');
  const auto value = number_from<Real>(plain);
  const bool in_range = value && *value >= least && *value <= most;  // false for NaN
  if (!in_range) {
    throw UsageError(fmt::format("'{}' is not a number from {} to {}", text, least, most));
  }
  return *value;
}

template float parse_decimal(std::string_view, float, float);
template double parse_decimal(std::string_view, double, double);

std::vector<std::string> split_numbers(std::string_view text) {
  // Semicolons leave the comma free to be a decimal mark.
  return split(normalised(text), text.find(';') != std::string_view::npos ? ";" : ",");
}

int parse_layer(std::string_view text) {
  constexpr double kFar = std::numeric_limits<double>::max();
  try {
    return static_cast<int>(std::clamp(std::nearbyint(parse_decimal(text, -kFar, kFar)), 0., 1e9));
  } catch (const UsageError&) {
    throw UsageError(fmt::format("'{}' is not a number: layers are counted from 0", text));
  }
}

Size parse_size(std::string_view text) {
  const auto sides = split(normalised(text), "x*");
  if (sides.size() == 2) {
    const auto width = number_from<int>(sides[0]);
    const auto height = number_from<int>(sides[1]);
    if (width && height) return {*width, *height};
  }
  throw UsageError(fmt::format("'{}' is not a size: give width x height, such as 32x8", text));
}

Size parse_picture_size(std::string_view text) {
  const Size size = parse_size(text);
  try {
    return checked_size(size.width, size.height);
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
}

Region parse_region(std::string_view text) {
  const auto parts = split(normalised(text), "+");
  if ((parts.size() != 1 && parts.size() != 3) || split(parts[0], "x*").size() != 2 ||
      parts[0].find('-') != std::string::npos) {
    throw UsageError(fmt::format(
        "'{}' is not WxH+X+Y, such as 200x100+40+30: a size, and its top left corner", text));
  }
  const auto at = [&](std::size_t i) {
    return i < parts.size() ? parse_integer(parts[i], 0, kMaxSide) : 0;
  };
  // It may reach far past the picture, so only each side has a limit.
  const Size size = parse_size(parts[0]);
  const bool sides_fit =
      std::min(size.width, size.height) > 0 && std::max(size.width, size.height) <= kMaxSide;
  return {{at(1), at(2)}, sides_fit ? size : parse_picture_size(parts[0])};
}

std::string region_text(const Region& region) {
  return fmt::format("{}x{}+{}+{}", region.size.width, region.size.height, region.corner.x,
                     region.corner.y);
}

Index parse_index(std::string_view text) {
  std::string plain = normalised(text);
  std::erase_if(plain, [](char c) { return c == '(' || c == ')'; });
  const auto parts = split(plain, ",x");
  if (parts.size() != 2) throw UsageError(fmt::format("'{}' is not X,Y, such as 4,3", text));
  return {parse_integer(parts[0], 0, kMaxSide), parse_integer(parts[1], 0, kMaxSide)};
}

std::size_t parse_gpu(std::string_view text) {
  std::string name(text);
  std::erase_if(name, [](char c) { return c == ' ' || c == '-' || c == '_'; });
  return parse_choice(name, kGpuNames);
}

std::size_t parse_choice(std::string_view text, std::span<const char* const> names) {
  const auto found = std::ranges::find(names, normalised(text));
  if (found == names.end()) {
    throw UsageError(fmt::format("'{}' is not one of {}", text, fmt::join(names, ", ")));
  }
  return static_cast<std::size_t>(found - names.begin());
}

}  // namespace gridlens

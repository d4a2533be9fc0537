#pragma once

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "gpu/core/pixels/view.hpp"

namespace gridlens::ui {

/// Formatted text on the stack, so that drawing a frame allocates nothing. It is cut if too long.
class Text {
 public:
  template <class... Arguments>
  explicit Text(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    write(format, fmt::make_format_args(arguments...));
  }
  [[nodiscard]] const char* c_str() const { return letters_.data(); }
  operator const char*() const { return c_str(); }

 private:
  void write(fmt::string_view format, fmt::format_args arguments);

  std::array<char, 400> letters_{};
};

/// 1,234,567
inline Text grouped(i64 count) {
  i64 unit = 1;
  while (count / unit >= 1000) unit *= 1000;
  Text text("{}", count / unit);
  for (unit /= 1000; unit > 0; unit /= 1000) {
    text = Text("{},{:03}", text.c_str(), count / unit % 1000);
  }
  return text;
}

/// To three digits or so: 0.0471, 1.80, 27.4, 1,410.
inline Text figure(double value) {
  if (!std::isfinite(value)) return Text("–");
  if (value >= 100) return grouped(std::llround(value));
  const int decimals = 1 + (value < 10 ? 1 : 0) + (value < 1 ? 1 : 0) + (value < 0.1 ? 1 : 0);
  return Text("{:.{}f}", value, decimals);
}

/// Three digits of a number of any size and sign: 0.250, −0.498, 1.19e-07.
inline Text small_figure(double value) {
  if (value == 0) return Text("0");
  const double size = std::abs(value);
  return Text("{}{}", value < 0 ? "−" : "",
              (size >= 0.01 && size < 1e6 ? figure(size) : Text("{:.2e}", size)).c_str());
}

/// A count or, if it is scaled up from a sample, about three digits of it: ≈ 8.30 million.
inline Text counted(i64 count, bool sampled) {
  constexpr std::array kNames{"thousand", "million", "billion", "trillion"};
  if (!sampled || count < 1000) return grouped(count);
  double value = static_cast<double>(count) / 1000;
  std::size_t name = 0;
  for (; value >= 1000 && name + 1 < kNames.size(); ++name) value /= 1000;
  return Text("≈ {} {}", figure(value).c_str(), kNames[name]);
}

/// 1 block, 1,024 blocks
inline Text number_of(i64 count, const char* noun) {
  return Text("{} {}{}", grouped(count).c_str(), noun, count == 1 ? "" : "s");
}

/// It is never broken over two lines.
inline Text by(Size size) { return Text("{}\u00A0×\u00A0{}", size.width, size.height); }

}  // namespace gridlens::ui

template <>
struct fmt::formatter<gridlens::ui::Text> : fmt::formatter<fmt::string_view> {
  auto format(const gridlens::ui::Text& text, format_context& context) const {
    return formatter<string_view>::format(text.c_str(), context);
  }
};

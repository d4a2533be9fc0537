#include <fmt/core.h>

#include <cmath>

#include "app/bench/benchmark.hpp"
#include "gpu/filters/blur/blur.hpp"
#include "gpu/filters/grey/grey.hpp"

namespace gridlens {
namespace {

constexpr double kLeft = 60;
constexpr double kRight = 740;
constexpr double kTop = 70;
constexpr double kBottom = 370;

struct Series {
  bool grey;
  bool opaque;
  const char* title;
  const char* colour;
};

constexpr std::array kSeries{
    Series{false, true, "blur", "#0072B2"},
    Series{false, false, "blur, alpha", "#56B4E9"},
    Series{true, true, "grey + blur + transpose", "#D55E00"},
    Series{true, false, "the same, alpha", "#E69F00"},
};

std::string label(double x, double y, std::string_view anchor, std::string_view text,
                  std::string_view colour = "#333") {
  return fmt::format("<text x='{:.0f}' y='{:.0f}' text-anchor='{}' fill='{}'>{}</text>\n", x, y,
                     anchor, colour, text);
}

}  // namespace

std::string plot_radii(std::span<const Measurement> rows, const Device& device) {
  int most = 1;
  for (const Measurement& row : rows) {
    most = std::max(most, static_cast<int>(std::ceil(row.copy_multiple())));
  }
  const auto x_of = [](int radius) {
    return std::lerp(kLeft, kRight, radius / double{filters::blur::kMaxRadius});
  };
  const auto y_of = [&](double multiple) { return std::lerp(kBottom, kTop, multiple / most); };

  std::string svg =
      "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 760 420' font-family='sans-serif' "
      "font-size='13'>\n<rect width='760' height='420' fill='white'/>\n";
  const Size size = rows.front().image.size;
  svg += label(kLeft, 24, "start",
               fmt::format("Time as a multiple of a copy: {}×{}, {} ({})", size.width, size.height,
                           device.backend, device.name));
  for (int multiple = 0; multiple <= most; multiple += ceil_div(most, 10)) {
    svg += fmt::format("<path d='M{} {:.1f}H{}' stroke='#ddd'/>\n", kLeft, y_of(multiple), kRight);
    svg += label(kLeft - 8, y_of(multiple) + 4, "end", fmt::format("{}×", multiple));
  }
  for (const int radius : {0, 16, 32, 64, 96, 128, 160, 192, 224, 255}) {
    svg += label(x_of(radius), kBottom + 18, "middle", std::to_string(radius));
  }
  svg += label((kLeft + kRight) / 2, kBottom + 40, "middle", "blur radius, pixels");

  double legend = kLeft;
  for (const Series& series : kSeries) {
    std::string points;
    for (const Measurement& row : rows) {
      const Steps& steps = row.settings.steps;
      if ((steps.find<filters::grey::Values>() != nullptr) != series.grey ||
          row.image.opaque != series.opaque) {
        continue;
      }
      points += fmt::format("{:.1f},{:.1f} ", x_of(steps.find<filters::blur::Values>()->radius),
                            y_of(row.copy_multiple()));
    }
    if (points.empty()) continue;
    svg += fmt::format("<polyline fill='none' stroke='{}' stroke-width='2' points='{}'/>\n",
                       series.colour, points);
    svg += label(legend, 50, "start", fmt::format("— {}", series.title), series.colour);
    legend += 45 + (7 * static_cast<double>(std::string_view(series.title).size()));
  }
  return svg + "</svg>\n";
}

}  // namespace gridlens

#include <fmt/format.h>
#include <cmath>
#include "app/bench/benchmark.hpp"
#include "gpu/core/parameters.hpp"

namespace gridlens {
namespace {

constexpr Size kPanel{380, 250};
constexpr int kHeading = 56;

struct Line {
  bool opaque;
  const char* title;
  const char* colour;
};
constexpr std::array kLines{Line{true, "opaque", "#0072B2"}, Line{false, "with alpha", "#D55E00"}};

std::string label(double x, double y, std::string_view anchor, std::string_view text,
                  std::string_view colour = "#333") {
  return fmt::format("<text x='{:.0f}' y='{:.0f}' text-anchor='{}' fill='{}'>{}</text>\n", x, y,
                     anchor, colour, text);
}

/// Each of a series' numbers that was measured, and the multiple of a copy that it took.
std::vector<Point> points_of(const Series& series, std::span<const Measurement> rows, bool opaque) {
  std::vector<Point> points;
  for (const double number : series.numbers) {
    const Steps steps = from_flags(series.flags(number)).steps;
    const auto row = std::ranges::find_if(rows, [&](const Measurement& m) {
      return m.settings.steps == steps && m.image.opaque == opaque;
    });
    if (row != rows.end()) points.push_back({number, row->copy_multiple()});
  }
  return points;
}

std::string panel(const Series& series, std::span<const Measurement> rows) {
  constexpr double kLeft = 50;
  constexpr double kRight = kPanel.width - 20;
  constexpr double kBottom = kPanel.height - 55;
  int most = 1;
  for (const Line& line : kLines) {
    for (const Point& point : points_of(series, rows, line.opaque)) {
      most = std::max(most, static_cast<int>(std::ceil(point.y)));
    }
  }
  const auto along = [&](double number) {
    return series.logarithmic ? std::log(number / series.numbers.front())
                              : number - series.numbers.front();
  };
  const auto x_of = [&](double number) {
    return std::lerp(kLeft, kRight, along(number) / along(series.numbers.back()));
  };
  const auto y_of = [&](double multiple) { return std::lerp(kBottom, 10., multiple / most); };
  std::string svg = label((kLeft + kRight) / 2, kBottom + 38, "middle", series.title);
  for (int multiple = 0; multiple <= most; multiple += ceil_div(most, 7)) {
    svg += fmt::format("<path d='M{} {:.1f}H{}' stroke='#ddd'/>\n", kLeft, y_of(multiple), kRight);
    svg += label(kLeft - 8, y_of(multiple) + 4, "end", fmt::format("{}×", multiple));
  }
  for (double free = 0; const double number : series.numbers) {
    if (x_of(number) < free) continue;
    svg += label(x_of(number), kBottom + 18, "middle", fmt::format("{}", number));
    free = x_of(number) + 38;
  }
  for (const Line& line : kLines) {
    svg += fmt::format("<polyline fill='none' stroke='{}' stroke-width='2' points='", line.colour);
    for (const Point& point : points_of(series, rows, line.opaque)) {
      svg += fmt::format("{:.1f},{:.1f} ", x_of(point.x), y_of(point.y));
    }
    svg += "'/>\n";
  }
  return svg;
}

}  // namespace

std::string plot_series(std::span<const Series> all, std::span<const Measurement> rows,
                        const Device& device) {
  std::string svg = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {0} {1}' font-family='sans-serif' "
      "font-size='13'>\n<rect width='{0}' height='{1}' fill='white'/>\n",
      2 * kPanel.width, kHeading + (ceil_div(static_cast<int>(all.size()), 2) * kPanel.height));
  const Size size = rows.front().image.size;
  svg += label(50, 22, "start",
               fmt::format("Time as a multiple of a copy: {}×{}, {} ({})", size.width, size.height,
                           device.backend, device.name));
  for (const Line& line : kLines) {
    svg += label(line.opaque ? 50 : 140, 42, "start", fmt::format("— {}", line.title), line.colour);
  }
  for (int i = 0; const Series& series : all) {
    svg += fmt::format("<g transform='translate({} {})'>\n{}</g>\n", i % 2 * kPanel.width,
                       kHeading + (i / 2 * kPanel.height), panel(series, rows));
    ++i;
  }
  return svg + "</svg>\n";
}

}  // namespace gridlens

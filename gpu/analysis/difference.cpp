#include "gpu/analysis/difference.hpp"

#include <tbb/parallel_for.h>

#include <mutex>

#include "gpu/analysis/accuracy.hpp"

namespace gridlens {
namespace {

int distance(Rgba p, Rgba q) {
  if (p.a == 0 && q.a == 0) return 0;
  return std::max(
      {std::abs(p.r - q.r), std::abs(p.g - q.g), std::abs(p.b - q.b), std::abs(p.a - q.a)});
}

}  // namespace

Difference measure_difference(const Image& a, const Image& b) {
  Difference all{psnr(a, b)};
  std::mutex mutex;
  tbb::parallel_for(0, a.height(), [&](int y) {
    Difference row;
    for (int x = 0; x < a.width(); ++x) {
      const int codes = distance(a(x, y), b(x, y));
      row.pixels += codes > 0 ? 1 : 0;
      row.largest = std::max(row.largest, codes);
    }
    const std::scoped_lock lock(mutex);
    all.pixels += row.pixels;
    all.largest = std::max(all.largest, row.largest);
  });
  return all;
}

Image difference_heat_map(const Image& a, const Image& b, int largest) {
  // By the square root, so that one outlier does not leave all the rest black.
  std::array<Rgba, 256> colours{};
  for (int codes = 0; Rgba& colour : colours) {
    colour = heat(std::sqrt(std::min(1. * codes++ / std::max(largest, 1), 1.)));
  }
  Image map(a.size());
  tbb::parallel_for(0, a.height(), [&](int y) {
    for (int x = 0; x < a.width(); ++x) {
      map(x, y) = colours[static_cast<std::size_t>(distance(a(x, y), b(x, y)))];
    }
  });
  return map;
}

}  // namespace gridlens

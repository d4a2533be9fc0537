#include <tbb/combinable.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "gpu/backends/cpu/cpu.hpp"

namespace gridlens {

Histogram count_codes(const Image& image) {
  tbb::combinable<Histogram> shares([] { return Histogram{}; });
  tbb::parallel_for(0, image.height(), [&](int y) {
    auto& [red, green, blue] = shares.local();
    for (const Rgba pixel : image.row(y)) {
      if (pixel.a == 0) continue;
      ++red[pixel.r];
      ++green[pixel.g];
      ++blue[pixel.b];
    }
  });
  Histogram all{};
  shares.combine_each([&](const Histogram& share) {
    for (std::size_t c = 0; c < all.size(); ++c) {
      std::ranges::transform(all[c], share[c], all[c].begin(), std::plus());
    }
  });
  return all;
}

}  // namespace gridlens

#pragma once

#include <algorithm>
#include <span>

namespace gridlens {

struct Summary {
  float median = 0;
  float spread = 0;  ///< The interquartile range.
};

/// Sorts the samples.
inline Summary summarise(std::span<float> samples) {
  if (samples.empty()) return {};
  std::ranges::sort(samples);
  const std::size_t last = samples.size() - 1;
  return {(samples[last / 2] + samples[(last + 1) / 2]) / 2,
          samples[last - (last / 4)] - samples[last / 4]};
}

}  // namespace gridlens

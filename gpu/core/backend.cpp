#include "gpu/core/backend.hpp"

#include <algorithm>

#include "gpu/core/support/statistics.hpp"

namespace gridlens {

std::size_t rotation_length(std::size_t image_bytes, std::size_t cache_bytes) {
  return std::min<std::size_t>(1 + (4 * cache_bytes / image_bytes), 64);
}

std::size_t sample_count(float one_run_ms) {
  return static_cast<std::size_t>(std::clamp(500 / std::max(one_run_ms, 0.001F), 5.F, 101.F));
}

float median_of_a_few(const std::function<float()>& time_one) {
  time_one();
  std::vector<float> times;
  float spent = 0;
  while (times.size() < 9 && spent < 50) spent += times.emplace_back(time_one());
  return summarise(times).median;
}

}  // namespace gridlens

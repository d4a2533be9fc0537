#pragma once

#include <chrono>

namespace gridlens {

class Stopwatch {
 public:
  [[nodiscard]] float milliseconds() const {
    return std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - start_)
        .count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace gridlens

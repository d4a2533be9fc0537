#pragma once

namespace gridlens::filters::sharpen {

constexpr double kMaxAmount = 5;

struct Values {
  double amount = 1;
  double sigma = 1;

  bool operator==(const Values&) const = default;
};

}  // namespace gridlens::filters::sharpen

#pragma once

#include <optional>
#include <string>

#include "gpu/core/stopwatch.hpp"

namespace gridlens::ui {

/// The latest error, which stays until it is dismissed, and the latest remark, which fades.
class Notices {
 public:
  void error(std::string text) { error_ = std::move(text); }
  void dismiss_error() { error_.clear(); }
  void remark(std::string text) {
    remark_ = std::move(text);
    since_remark_ = {};
  }

  [[nodiscard]] const std::string& current_error() const { return error_; }
  [[nodiscard]] const std::string& current_remark() const { return remark_; }

  void expire() {
    if (since_remark_.milliseconds() >= kRemarkMs) remark_.clear();
  }
  /// In seconds.
  [[nodiscard]] std::optional<double> until_next_expiry() const {
    if (remark_.empty()) return std::nullopt;
    return (kRemarkMs - since_remark_.milliseconds()) / 1000.;
  }

 private:
  static constexpr float kRemarkMs = 5000;
  std::string error_;
  std::string remark_;
  Stopwatch since_remark_;
};

}  // namespace gridlens::ui
